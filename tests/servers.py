"""Servers on loopback, for the tests' own use."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from explorer.compiling import NOTICE

SERVE = ("explorer", "serve", "--no-browser")


@contextmanager
def file_server(files, cut_off=False):
    """Serve bytes by path. As a proxy, it refuses all, like a room without internet."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            if self.path not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(files[self.path]) + 100 * cut_off))
            self.end_headers()
            self.wfile.write(files[self.path])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@contextmanager
def running(arguments, log, cwd=None, python=sys.executable, **environment):
    """Run `python -m ...` with a free `--port`, and yield its address. None unsets a variable."""
    port = free_port()
    with file_server({}) as (proxy, _), log.open("w") as output:
        variables = os.environ | {"https_proxy": proxy, "no_proxy": "127.0.0.1"} | environment
        process = subprocess.Popen(
            [python, "-m", *map(str, arguments), "--port", str(port)],
            stdout=output,
            stderr=output,
            cwd=cwd,
            env={name: str(value) for name, value in variables.items() if value is not None},
        )
        try:
            wait_for_port(port, process, log)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            process.wait(30)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def nginx(program, folder, port, location):
    """Run nginx on loopback with one `location` block, and all its files in `folder`."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    log = folder / "nginx.log"
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", log])
    try:
        wait_for_port(port, process, log)
        yield
    finally:
        process.terminate()
        process.wait(30)


def wait_for_port(port, process, log):
    for _ in range(1200):
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError(log.read_text())


def without_notice(said):
    """Whether a process has to compile depends on the tests that ran before it."""
    return said.replace(f"{NOTICE}\n", "")

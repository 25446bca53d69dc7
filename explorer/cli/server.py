"""Serving the app."""

import re
import secrets
import socket
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

import panel as pn

from explorer.cli.login import login_options
from explorer.cli.origins import allowed_origins
from explorer.cli.passwords import Passwords
from explorer.cli.tuning import tune
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_whole
from explorer.main import build_page
from explorer.ui.common.jobs import stop_all_jobs

_USUAL_PORT = 5006
_GRACE_MILLISECONDS = 60_000  # when a class arrives at once, a tab may take this long to connect


def run_server(
    datasets: Sequence[Dataset],
    address: str,
    port: int | None,
    origins: list[str],
    password: str | None,
    browser: bool,
    prefix: str = "",
) -> None:
    """Serve until interrupted."""
    passwords = None if password is None else Passwords(password)
    prefix = _checked_prefix(prefix)
    wanted = _USUAL_PORT if port is None else require_whole("port", port, 0, 65535)
    try:
        port = _free_port(address, wanted)
    except OSError as error:
        if port is not None:
            raise ExplorerError(f"Cannot serve on {address}:{port}: {error.strerror}.") from None
        port = _free_port(address, 0)
    host = "localhost" if address == "0.0.0.0" else address
    names = [f"{name}:{port}" for name in (host, "localhost", "127.0.0.1") if name] + origins
    server = pn.serve(
        {"/": lambda: build_page(datasets)},
        title="Hierarchy Explorer",
        address=address,
        port=port,
        prefix=prefix,
        websocket_origin=[origin for name in names for origin in allowed_origins(name, port)],
        cookie_secret=secrets.token_hex(),
        unused_session_lifetime_milliseconds=_GRACE_MILLISECONDS,
        check_unused_sessions_milliseconds=1_000,
        location=False,
        show=False,
        start=False,
        verbose=False,
        **(login_options(passwords, prefix) if passwords else {}),
    )
    tune(server)
    server.start()
    url = f"http://{host}:{port}{prefix}/"
    print(f"Hierarchy Explorer is at {url} (Ctrl-C stops it).", file=sys.stderr, flush=True)
    if passwords:
        print(passwords.notice, file=sys.stderr, flush=True)
    if browser:
        server.io_loop.run_in_executor(None, webbrowser.open, url)
    with suppress(KeyboardInterrupt):
        server.io_loop.start()
    stop_all_jobs()


def _checked_prefix(given: str) -> str:
    prefix = f"/{given.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise ExplorerError(f"--prefix takes a path such as /explorer, not {given!r}.")
    return prefix


def _free_port(address: str, port: int) -> int:
    with socket.create_server((address, port)) as probe:
        return int(probe.getsockname()[1])

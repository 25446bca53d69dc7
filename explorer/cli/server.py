"""Serving the app."""

import secrets
import socket
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

import panel as pn

from explorer.cli.tuning import tune
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_whole
from explorer.main import build_page

_USUAL_PORT = 5006
_GRACE_MILLISECONDS = 60_000  # when a class arrives at once, a tab may take this long to connect


def run_server(
    datasets: Sequence[Dataset],
    address: str,
    port: int | None,
    origins: list[str],
    password: str | None,
    browser: bool,
) -> None:
    """Serve until interrupted."""
    if password == "":  # as from a variable that is not set
        raise ExplorerError("--basic-auth needs a password.")
    wanted = _USUAL_PORT if port is None else require_whole("port", port, 0, 65535)
    try:
        port = _free_port(address, wanted)
    except OSError as error:
        if port is not None:
            raise ExplorerError(f"Cannot serve on {address}:{port}: {error.strerror}.") from None
        port = _free_port(address, 0)
    host = "localhost" if address == "0.0.0.0" else address
    server = pn.serve(
        {"/": lambda: build_page(datasets)},
        title="Hierarchy Explorer",
        address=address,
        port=port,
        websocket_origin=[f"{name}:{port}" for name in (host, "localhost", "127.0.0.1")] + origins,
        basic_auth=password,
        cookie_secret=secrets.token_hex(),
        unused_session_lifetime_milliseconds=_GRACE_MILLISECONDS,
        check_unused_sessions_milliseconds=1_000,
        location=False,
        show=False,
        start=False,
        verbose=False,
    )
    tune(server)
    server.start()
    url = f"http://{host}:{port}/"
    print(f"Hierarchy Explorer is at {url} (Ctrl-C stops it).", file=sys.stderr, flush=True)
    if browser:
        server.io_loop.run_in_executor(None, webbrowser.open, url)
    with suppress(KeyboardInterrupt):
        server.io_loop.start()


def _free_port(address: str, port: int) -> int:
    with socket.create_server((address, port)) as probe:
        return int(probe.getsockname()[1])

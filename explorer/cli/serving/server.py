"""Serving the app."""

import re
import secrets
import socket
import sys
import webbrowser
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import panel as pn
from bokeh.application.handlers import Handler
from panel.io.application import build_applications
from tornado.ioloop import PeriodicCallback

from explorer.cli.serving.login_page import LoginProvider
from explorer.cli.serving.logins import Logins
from explorer.cli.serving.origins import allowed_origins
from explorer.cli.serving.passwords import Passwords
from explorer.cli.serving.tuning import tune
from explorer.cli.signals import on_interrupt
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_whole
from explorer.main import build_page
from explorer.ui.jobs.jobs import stop_all_jobs
from explorer.ui.shell.identity import browser_payload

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
    provider = LoginProvider(Logins(passwords), prefix, port) if passwords else None
    apps = build_applications(
        {"/": lambda: build_page(datasets)}, title="Hierarchy Explorer", location=False
    )
    apps["/"].add(_Identify(provider.payload if provider else partial(browser_payload, port=port)))
    server = pn.serve(
        apps,
        address=address,
        port=port,
        prefix=prefix,
        websocket_origin=[origin for name in names for origin in allowed_origins(name, port)],
        sign_sessions=True,
        secret_key=secrets.token_hex().encode(),
        unused_session_lifetime_milliseconds=_GRACE_MILLISECONDS,
        check_unused_sessions_milliseconds=1_000,
        show=False,
        start=False,
        verbose=False,
        **(provider.server_options() if provider else {}),
    )
    tune(server)
    server.start()
    loop = server.io_loop.asyncio_loop
    on_interrupt(partial(loop.call_soon_threadsafe, loop.stop))
    if provider:
        PeriodicCallback(provider.logins.review, 1_000).start()
    url = f"http://{host}:{port}{prefix}/"
    print(f"Hierarchy Explorer is at {url} (Ctrl-C stops it).", file=sys.stderr, flush=True)
    if passwords:
        print(passwords.notice, file=sys.stderr, flush=True)
    if browser:
        server.io_loop.run_in_executor(None, webbrowser.open, url)
    try:
        server.io_loop.start()
    finally:
        stop_all_jobs()


class _Identify(Handler):
    """Says in each page's token whose visit it is."""

    def __init__(self, payload: Callable[[Any], dict[str, Any]]) -> None:
        super().__init__()
        self._payload = payload

    def modify_document(self, doc: object) -> None:
        pass

    def process_request(self, request: Any) -> dict[str, Any]:
        return self._payload(request)


def _checked_prefix(given: str) -> str:
    prefix = f"/{given.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise ExplorerError(f"--prefix takes a path such as /explorer, not {given!r}.")
    return prefix


def _free_port(address: str, port: int) -> int:
    with socket.create_server((address, port)) as probe:
        return int(probe.getsockname()[1])

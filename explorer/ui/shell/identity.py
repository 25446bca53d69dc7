"""Whose visit a request belongs to.

The answer travels in the page's signed token, in place of the cookies and headers that Bokeh would
copy into it.
"""

import re
import secrets
import socket
from typing import Any
from zlib import crc32

from tornado.httputil import HTTPServerRequest
from tornado.web import HTTPError


def cookie_name(kind: str, request: HTTPServerRequest, port: int | None = None) -> str:
    """Browsers send a cookie to every port of a host, so each server has names of its own.

    A restart keeps the name, or old cookies would pile up.
    """
    server = f"{request.host} {socket.gethostname()} {port}"
    return f"hierarchy-explorer-{kind}-{crc32(server.encode()):08x}"


def refuse_named_session(request: HTTPServerRequest) -> None:
    """A signature is not enough: a visitor could send a link that names her own session."""
    is_named = {"bokeh-session-id", "bokeh-token"} & request.arguments.keys()
    if is_named or "Bokeh-Session-Id" in request.headers:
        raise HTTPError(403, reason="An address cannot name a session")


def token_payload(visit: str, cookie: str = "") -> dict[str, Any]:
    """`visit` is a key of the store, and `cookie` is for the page to set."""
    return {"cookies": {}, "headers": {}, "visit": visit, "visit_cookie": cookie}


def browser_payload(
    request: HTTPServerRequest, port: int | None = None, user: str = ""
) -> dict[str, Any]:
    """The visit of a browser, by a secret in its cookie. Each `user` of it has another."""
    refuse_named_session(request)
    name = cookie_name("visit", request, port)
    secret = request.cookies[name].value if name in request.cookies else ""
    if not re.fullmatch(r"[0-9a-f]{64}", secret):
        secret = secrets.token_hex(32)
    return token_payload(secret + user, f"{name}={secret}")

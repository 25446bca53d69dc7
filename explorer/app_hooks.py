"""What keeps visits apart under `panel serve explorer`, which looks for a file of this name."""

from typing import Any

import panel as pn
from tornado.httputil import HTTPServerRequest
from tornado.web import decode_signed_value

from explorer.ui.private import sign_sessions
from explorer.ui.shell.identity import browser_payload


def process_request(request: HTTPServerRequest) -> dict[str, Any]:
    payload = browser_payload(request, user=_user(request))
    if pn.config.authorize_callback:  # it reads the login from these
        del payload["cookies"], payload["headers"]
    return payload


def _user(request: HTTPServerRequest) -> str:
    """The name under which Panel's own login, if there is one, has let the visitor in."""
    secret, cookie = pn.config.cookie_secret, request.cookies.get("user")
    if not secret or not cookie:
        return ""
    # Whether the login has expired is for Panel to say.
    name = decode_signed_value(secret, "user", cookie.value, max_age_days=36_500)
    return name.decode() if name else ""


if __name__.startswith("bokeh_app"):
    sign_sessions()

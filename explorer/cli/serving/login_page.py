"""The login page.

Panel's own fetches its logo from the internet, and its redirects lose a proxy's path. Here every
redirect is relative, and the query of the visitor's link travels in the page's own address.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bokeh.server.auth_provider import AuthProvider
from tornado.httputil import HTTPServerRequest
from tornado.web import HTTPError, RequestHandler
from tornado.websocket import WebSocketHandler

from explorer.cli.serving.logins import Logins
from explorer.ui.shell.identity import cookie_name, refuse_named_session, token_payload


class LoginProvider(AuthProvider):
    """Lets in the requests whose cookie names a login."""

    def __init__(self, logins: Logins, prefix: str, port: int) -> None:
        self.logins, self._prefix, self._port = logins, prefix, port
        super().__init__()

    def server_options(self) -> dict[str, Any]:
        """The keywords that make `panel.serve` ask for a password."""
        given = {"provider": self}
        pages = [("/login", _LoginPage, given), ("/logout", _LogoutPage, given)]
        return {"auth_provider": self, "extra_patterns": pages}

    def cookie_name(self, request: HTTPServerRequest) -> str:
        return cookie_name("login", request, self._port)

    def secret_in(self, request: HTTPServerRequest) -> str:
        cookie = request.cookies.get(self.cookie_name(request))
        return cookie.value if cookie else ""

    def payload(self, request: HTTPServerRequest) -> dict[str, Any]:
        login = self.logins.find(self.secret_in(request))
        if login is None:
            raise HTTPError(403)
        return token_payload(login.visit)

    @property
    def get_user(self) -> Callable[[Any], Any]:
        return self._user

    @property
    def get_login_url(self) -> Callable[[Any], str]:
        return self._login_url

    def _user(self, handler: RequestHandler) -> str | None:
        """Panel lets only the user who began a session connect to it. Here each login is a user."""
        refuse_named_session(handler.request)
        login = self.logins.find(self.secret_in(handler.request))
        if login is None:
            return None
        if isinstance(handler, WebSocketHandler):
            login.sockets.add(handler)
        return login.visit

    def _login_url(self, handler: RequestHandler) -> str:
        """Panel puts a dot in front, which makes it relative to the page that was asked for."""
        lacks_last_slash = handler.request.path == self._prefix
        folder = f"/{self._prefix.rpartition('/')[2]}" if lacks_last_slash else ""
        return f"{folder}/login?{handler.request.query}"


class _LoginPage(RequestHandler):
    def initialize(self, provider: LoginProvider) -> None:
        self._provider = provider
        self._needs_name = provider.logins.passwords.needs_name

    def get_template_path(self) -> str:
        return str(Path(__file__).parent)

    def get(self) -> None:
        self._show(name="", was_wrong=False)

    def post(self) -> None:
        provider, request = self._provider, self.request
        name = self.get_body_argument("username", "") if self._needs_name else ""
        password = self.get_body_argument("password", "", strip=False)
        login = provider.logins.begin(name, password, provider.secret_in(request))
        if login is None:
            self._show(name, was_wrong=True)
            return
        self.set_cookie(
            provider.cookie_name(request),
            login.secret,
            path="",  # the browser takes the app's own, which a proxy may hide from the server
            httponly=True,
            samesite="Lax",
            secure=request.headers.get("Origin", "").startswith("https:"),
        )
        self.redirect(f"./?{request.query}" if request.query else "./", status=303)

    def _show(self, name: str, was_wrong: bool) -> None:
        self.render("login.html", name=name, needs_name=self._needs_name, was_wrong=was_wrong)


class _LogoutPage(RequestHandler):
    def initialize(self, provider: LoginProvider) -> None:
        self._provider = provider

    def get(self) -> None:
        self._provider.logins.end(self._provider.secret_in(self.request))
        self.clear_cookie(self._provider.cookie_name(self.request), path="")
        self.redirect("login")

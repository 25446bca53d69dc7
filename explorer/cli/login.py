"""The login page.

Panel's own fetches its logo from the internet, and its redirects lose a proxy's path. Here every
redirect is relative, and the query of the visitor's link travels in the page's own address.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bokeh.server.auth_provider import AuthProvider
from tornado.web import RequestHandler

from explorer.cli.passwords import Passwords

_COOKIE = "user"  # Panel reads the visitor's name from it
_DAYS = 1


def login_options(passwords: Passwords, prefix: str) -> dict[str, Any]:
    """The keywords that make `panel.serve` ask for a password."""
    return {
        "auth_provider": _Provider(prefix),
        "extra_patterns": [("/login", _Login, {"passwords": passwords}), ("/logout", _Logout)],
    }


class _Provider(AuthProvider):
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        super().__init__()

    @property
    def get_user(self) -> Callable[[Any], Any]:
        return self._user

    @property
    def get_login_url(self) -> Callable[[Any], str]:
        return self._login_url

    def _user(self, handler: RequestHandler) -> str | None:
        name = handler.get_signed_cookie(_COOKIE, max_age_days=_DAYS)
        return name.decode() if name else None

    def _login_url(self, handler: RequestHandler) -> str:
        """Panel puts a dot in front, which makes it relative to the page that was asked for."""
        lacks_last_slash = handler.request.path == self._prefix
        folder = f"/{self._prefix.rpartition('/')[2]}" if lacks_last_slash else ""
        return f"{folder}/login?{handler.request.query}"


class _Login(RequestHandler):
    def initialize(self, passwords: Passwords) -> None:
        self._passwords = passwords

    def get_template_path(self) -> str:
        return str(Path(__file__).parent)

    def get(self) -> None:
        self._show(name="", was_wrong=False)

    def post(self) -> None:
        name = self.get_body_argument("username", "")
        if not self._passwords.admit(name, self.get_body_argument("password", "", strip=False)):
            self._show(name, was_wrong=True)
            return
        self.set_signed_cookie(_COOKIE, name or "visitor", _DAYS, httponly=True, samesite="Lax")
        query = self.request.query
        self.redirect(f"./?{query}" if query else "./", status=303)

    def _show(self, name: str, was_wrong: bool) -> None:
        needs_name = self._passwords.needs_name
        self.render("login.html", name=name, needs_name=needs_name, was_wrong=was_wrong)


class _Logout(RequestHandler):
    def get(self) -> None:
        self.clear_cookie(_COOKIE)
        self.redirect("login")

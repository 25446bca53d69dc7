"""Who is logged in. A login owns its visit, and the two end together."""

import secrets
from dataclasses import dataclass, field
from time import monotonic
from weakref import WeakSet

from tornado.websocket import WebSocketHandler

from explorer.cli.serving.passwords import Passwords
from explorer.ui.shell.store import STORE

IDLE_SECONDS = 24 * 3600


@dataclass(eq=False)
class Login:
    """Only the browser's cookie holds `secret`. Pages know `visit`, which lets nobody in."""

    name: str
    password: str = field(repr=False)
    secret: str = field(default_factory=secrets.token_hex, repr=False)
    visit: str = field(default_factory=secrets.token_hex)
    sockets: WeakSet[WebSocketHandler] = field(default_factory=WeakSet)
    used_at: float = field(default_factory=monotonic)
    was_missing: bool = False


class Logins:
    def __init__(self, passwords: Passwords) -> None:
        self.passwords = passwords
        self._by_secret: dict[str, Login] = {}

    def begin(self, name: str, password: str, earlier_secret: str) -> Login | None:
        """None for a wrong password. The browser's earlier login ends, unless it is the same."""
        if not self.passwords.admit(name, password):
            return None
        earlier = self._by_secret.get(earlier_secret)
        if earlier and (earlier.name, earlier.password) == (name, password):
            return earlier
        self.end(earlier_secret)
        login = Login(name, password)
        self._by_secret[login.secret] = login
        return login

    def find(self, secret: str) -> Login | None:
        login = self._by_secret.get(secret)
        if login is None or not self.passwords.admit(login.name, login.password):
            return None
        login.used_at = monotonic()
        return login

    def end(self, secret: str) -> None:
        if login := self._by_secret.pop(secret, None):
            for socket in list(login.sockets):
                socket.close()
            STORE.end(login.visit)

    def review(self) -> None:
        """End the logins that lie idle, or whose name or password has left the file."""
        valid = self.passwords.current()
        for login in list(self._by_secret.values()):
            if any(socket.ws_connection for socket in login.sockets):
                login.used_at = monotonic()
            # It takes two reviews, since a file is gone or empty for a moment while it is saved.
            is_missing = valid.get(login.name) != login.password
            if (is_missing and login.was_missing) or login.used_at + IDLE_SECONDS < monotonic():
                self.end(login.secret)
            login.was_missing = is_missing

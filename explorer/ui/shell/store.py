"""The belongings of all browsers, each under a secret that only its own cookie holds."""

import gc
import re
import secrets
import sys
import threading
from collections import Counter
from collections.abc import Iterable
from time import monotonic
from types import FunctionType, ModuleType
from typing import NamedTuple

import numpy as np

from explorer.ui.common.belongings import Belongings

COOKIE = "hierarchy-explorer-visit"
KEPT_SECONDS = 4 * 3600
MAX_BYTES = 2**30  # for all browsers that are away


class _Away(NamedTuple):
    since: float
    size: int


def secret_from(cookie: str | None) -> str:
    """A browser's secret, or a new one."""
    return cookie if cookie and re.fullmatch(r"[0-9a-f]{64}", cookie) else secrets.token_hex(32)


class Store:
    """A browser is away once its last tab has gone. Those longest away are forgotten first."""

    def __init__(self) -> None:
        self._belongings: dict[str, Belongings] = {}
        self._tabs: Counter[str] = Counter()
        self._away: dict[str, _Away] = {}
        self._lock = threading.Lock()

    def enter(self, secret: str) -> Belongings:
        with self._lock:
            self._forget_old()
            self._tabs[secret] += 1
            self._away.pop(secret, None)
            return self._belongings.setdefault(secret, Belongings())

    def leave(self, secret: str, shared: Iterable[object] = ()) -> None:
        """`shared` is what the process holds anyway. Measuring the rest may take a second."""
        size = bytes_held(self._belongings[secret], shared)
        with self._lock:
            self._tabs[secret] -= 1
            if not self._tabs[secret]:
                del self._tabs[secret]
                self._away[secret] = _Away(monotonic(), size)
            self._forget_old()

    def _forget_old(self) -> None:
        total = sum(away.size for away in self._away.values())
        for secret, away in list(self._away.items()):
            is_expired = away.since < monotonic() - KEPT_SECONDS
            # The last to leave stays whatever its size: it may only be reloading.
            is_crowded = total > MAX_BYTES and len(self._away) > 1
            if is_expired or is_crowded:
                total -= away.size
                del self._away[secret], self._belongings[secret]


def bytes_held(value: object, shared: Iterable[object]) -> int:
    """The memory of all that can be reached from a value, except through `shared` or code."""
    seen = {id(one): one for one in shared}
    size, pending = 0, [value]
    while pending:
        one = pending.pop()
        if id(one) not in seen and not isinstance(one, type | ModuleType | FunctionType):
            seen[id(one)] = one
            size += sys.getsizeof(one)
            if isinstance(one, np.ndarray):
                # An array that numba made, like a view, does not count its own buffer.
                is_foreign = one.base is not None and not isinstance(one.base, np.ndarray)
                size += one.nbytes if is_foreign else 0
                pending.append(None if is_foreign else one.base)
            else:
                pending += gc.get_referents(one)
    return size


STORE = Store()

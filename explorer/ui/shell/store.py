"""The belongings of all visitors, each under a key that only a login or a cookie leads to."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.memory import GIGABYTE
from explorer.ui.jobs.pool import BUDGET, Budget
from explorer.ui.shell.pages import PAGES
from explorer.ui.shell.sizes import bytes_held
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.data import shared_datasets
from explorer.ui.state.tab import Tab

KEPT_SECONDS = 4 * 3600
SAFE_SECONDS = 10 * 60  # so long, a visitor who is away keeps everything, whatever its size
_VIEWS_OF_A_TAB = 10 * 2**20
_REST = 20  # the pause after measuring is so many times as long as it took


@dataclass(eq=False)
class _Kept:
    """What is kept for one visitor."""

    belongings: Belongings = field(default_factory=Belongings)
    tabs: list[Tab] = field(default_factory=list)
    left_at: float = 0.0
    size: int = 0
    has_changed: bool = False
    was_dropped: bool = False

    def note_change(self, _event: object = None) -> None:
        self.has_changed = True

    def is_away_for(self, seconds: float) -> bool:
        return not self.tabs and self.left_at + seconds < monotonic()


class Store:
    """A visitor may begin long work while keeping less than is still free in the budget.

    So one alone gets half of it, and those who keep little are the last to be refused.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._kept: dict[str, _Kept] = {}
        self._given: set[Dataset] = set()
        self._lock = threading.Lock()
        self._measuring = threading.Thread(target=self._keep_measuring, daemon=True)

    def enter(self, key: str, datasets: Sequence[Dataset] = ()) -> Tab:
        """Open a tab. `datasets` are the server's own."""
        with self._lock:
            self._forget_old()
            self._given.update(datasets)
            kept = self._kept.setdefault(key, _Kept())
            tab = Tab(PAGES, kept.belongings, datasets)
            kept.tabs.append(tab)
            kept.note_change()
            if self._measuring.ident is None:
                self._measuring.start()
        tab.jobs.admit = partial(self._admit, key)
        tab.jobs.param.watch(kept.note_change, "busy")
        return tab

    def leave(self, key: str, tab: Tab) -> None:
        tab.close()
        with self._lock:
            if kept := self._kept.get(key):
                kept.tabs = [other for other in kept.tabs if other is not tab]
                kept.left_at = monotonic()
                kept.note_change()

    def end(self, key: str) -> None:
        """Stop a visitor's work, and forget all that was kept."""
        with self._lock:
            kept = self._kept.pop(key, None)
            self._add_up()
        for tab in kept.tabs if kept else ():
            tab.jobs.close()

    def take_loss(self, key: str) -> bool:
        """Whether this visitor's belongings were dropped to make room. It says so once."""
        with self._lock:
            kept = self._kept.get(key, _Kept())
            was_dropped, kept.was_dropped = kept.was_dropped, False
        return was_dropped

    def measure(self) -> None:
        """Bring the sizes up to date. Data that all visitors share counts for none."""
        with self._lock:
            self._forget_old()
            changed = [kept for kept in self._kept.values() if kept.has_changed]
            given = [*self._given, *shared_datasets()]
        shared: dict[int, object] = {id(self): self}
        if changed:
            bytes_held(given, shared)
        for kept in changed:
            tabs = list(kept.tabs)
            kept.has_changed = any(tab.jobs.busy for tab in tabs)
            held = bytes_held([kept.belongings, *tabs], shared.copy())
            kept.size = held + _VIEWS_OF_A_TAB * len(tabs)
        with self._lock:
            self._add_up()

    def _keep_measuring(self) -> None:
        pause = 1.0
        while True:
            time.sleep(pause)
            begun = time.thread_time()
            try:
                self.measure()
            except Exception:  # the limit must outlive one odd value
                logging.getLogger(__name__).exception("Measuring what visitors keep failed")
            pause = max(1.0, _REST * (time.thread_time() - begun))

    def _admit(self, key: str, memory: int) -> None:
        with self._lock:
            size = self._kept[key].size if key in self._kept else 0
            self._make_room(max(size, memory))
            if size < self._budget.unkept:
                return
        raise ExplorerError(
            f"Your uploads and results take {size / GIGABYTE:.2f} GB, and the app has no memory "
            "for more of them. Nothing is lost. Export what you need, and then start afresh: "
            "log out, or close the browser."
        )

    def _make_room(self, wanted: int) -> None:
        """Only visitors who are away and over their own limit lose anything, the largest first."""
        away = [kept for kept in self._kept.values() if kept.is_away_for(SAFE_SECONDS)]
        for kept in sorted(away, key=lambda kept: kept.size, reverse=True):
            if self._budget.unkept <= min(wanted, kept.size) and kept.size:
                kept.belongings, kept.size, kept.was_dropped = Belongings(), 0, True
                self._add_up()

    def _forget_old(self) -> None:
        self._kept = {
            key: kept for key, kept in self._kept.items() if not kept.is_away_for(KEPT_SECONDS)
        }

    def _add_up(self) -> None:
        self._budget.keep(sum(kept.size for kept in self._kept.values()))


STORE = Store(BUDGET)

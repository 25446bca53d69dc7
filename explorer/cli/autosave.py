"""Keeping a command's run on disk while it is under way, so that `resume` can finish it."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from explorer.cli.telling import as_typed
from explorer.errors import ExplorerError
from explorer.exports.saved.run_folder import RunFolder
from explorer.regions.hierarchy import Hierarchy
from explorer.stopping import Stop, Stopped, interruptibly
from explorer.trees.run import Run

PAUSE_SECONDS = 15.0
_QUICK_SECONDS = 0.5

Maker = Callable[[], Run | Hierarchy]


class Autosave:
    """Saves the latest step at intervals and on Ctrl-C.

    It has a thread of its own, since the next step may be minutes away.
    """

    def __init__(self, folder: RunFolder) -> None:
        self._folder, self._stop, self._ended = folder, Stop(), threading.Event()
        self._latest: Maker | None = None
        self._saved: Maker | None = None
        self._is_worth_waiting_for = True
        self._thread = threading.Thread(target=self._save_at_intervals, daemon=True)

    def offer(self, make: Maker) -> None:
        """Note a step. Its result is only made if it comes to be saved."""
        self._latest = make

    def save_now(self, result: Run | Hierarchy) -> None:
        self._latest, self._is_worth_waiting_for = lambda: result, True
        self._save()

    def __enter__(self) -> "Autosave":
        self._thread.start()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._ended.set()
        self._stop.request()
        self._thread.join()
        if not isinstance(error, KeyboardInterrupt):
            return
        if self._is_worth_waiting_for:
            interruptibly(self._save)  # a second Ctrl-C leaves the last save as it is
        if not self._folder.holds_the_run:
            raise KeyboardInterrupt("Nothing was saved.") from None
        folder = str(self._folder.path)
        command = as_typed(["hierarchy-explorer", "resume", folder, "--out", folder])
        raise KeyboardInterrupt(f"The run is saved. To finish it: {command}") from None

    def _save_at_intervals(self) -> None:
        with suppress(Stopped):
            while not self._ended.wait(PAUSE_SECONDS):
                self._stop.run(self._save)

    def _save(self) -> None:
        make, started = self._latest, time.monotonic()
        if make is None or make is self._saved:
            return
        try:
            self._folder.save(result := make())
        except (ExplorerError, OSError, MemoryError) as error:  # the work itself can go on
            print(f"The run so far was not saved. {error}", file=sys.stderr)
            return
        self._saved = make
        # A stopped search is made again from its seed, so a later stage would spare no work.
        is_stage = isinstance(result, Hierarchy) and not result.is_final
        self._is_worth_waiting_for = not is_stage or time.monotonic() < started + _QUICK_SECONDS

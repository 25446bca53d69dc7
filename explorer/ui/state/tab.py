"""One tab of a browser, or one view in a notebook: the only place where the state changes.

action -> state -> the page's scene, from cached results -> listeners, which draw it
"""

import secrets
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.player import Player
from explorer.ui.state.results import Results
from explorer.ui.state.state import History, State

Action = Callable[[State], State]
Errand = Callable[[State, Results], State | None]  # an action that gives None until it has results
_UNNOTICED_SECONDS = 0.3
_SEEKING = "seeking"


class Tab:
    """A refused action makes no state. Work that is refused or cancelled leads back to the last
    state that had a picture, unless it has made enough to show.

    Attributes
    ----------
    key : str
        Names this tab's history among the browser's belongings, for after a reload.
    scene : Scene or None
        What the page has to show for the present state.
    is_waiting : bool
        Whether there has been no scene for long enough to notice.
    theme : frozenset of str
        The switches of the look that are on. Neither Undo nor Back changes them.
    """

    def __init__(
        self,
        pages: Sequence[Page[Any]],
        belongings: Belongings | None = None,
        given: Sequence[Dataset] = (),
    ) -> None:
        self.pages = {page.name: page for page in pages}
        self.belongings, self.key = belongings or Belongings(), secrets.token_hex(8)
        self.jobs = Jobs()
        self.results = Results(self.jobs, self.belongings, given)
        self.player = Player({page.name: page.speed for page in pages})
        state = State(pages[0].name, dict(self.belongings.work))
        for page in pages:
            state = page.started(state, given)
        self.history = History(state)
        self.scene: Any = None
        self.is_waiting = False
        self.theme: frozenset[str] = frozenset()
        self._errands: list[Errand] = []
        self._last_shown, self._shown_at = state, time.monotonic()
        self._listeners: list[Callable[[], object]] = []
        self.jobs.on_poll(self._tick)

    @property
    def state(self) -> State:
        return self.history.present

    @property
    def page(self) -> Page[Any]:
        return self.pages[self.state.page]

    @property
    def subject(self) -> tuple[str, Hashable]:
        return self.state.page, self.page.subject(self.state)

    @property
    def speed(self) -> float:
        return self.player.speeds[self.state.page]

    @property
    def is_playing(self) -> bool:
        timeline = self.scene and self.scene.timeline
        return self.player.is_playing or bool(timeline and timeline.is_live)

    def on_change(self, listener: Callable[[], object]) -> None:
        self._listeners.append(listener)

    def begin(self, action: Action, has_fallback: bool = True) -> None:
        """Take the first action, which cannot be undone. Its fallback is the page's usual state."""
        usual = self.state
        try:
            self.history = History(action(usual))
        except ExplorerError as error:
            self.jobs.error = str(error)
        self.belongings.work.update(self.state.work_since(usual))
        self._last_shown = usual.on(self.state.page) if has_fallback else self.state
        self.refresh()

    def act(self, action: Action, gesture: str = "") -> None:
        """Actions in a row with one `gesture` are one step for Undo."""
        self.results.tell()
        self._take_over_work()
        try:
            history = self.history.after(action(self.state), gesture)
        except ExplorerError as error:
            self.jobs.error, history = str(error), self.history
        self._move_to(history)
        self.refresh(interrupts=not gesture)

    def attempt(self, errand: Errand) -> None:
        """Take an action once it has its results, as for a file. Errands wait for one another."""
        self.results.tell()
        self._errands.append(errand)
        self.refresh()

    def turn_to(self, name: str) -> None:
        if name != self.state.page:
            self.act(lambda state: self.pages[name].entered(state.on(name)))

    def undo(self) -> None:
        self._travel(History.undone)

    def redo(self) -> None:
        self._travel(History.redone)

    def take_over(self, key: str) -> None:
        """After a reload, go on with the other pages, the history and the errands of before."""
        if key not in self.belongings.tabs:
            return
        page, results = self.page, self.results
        address = page.address(self.state, results)
        self.history, errands = self.belongings.tabs[key]
        self._errands[:0] = errands
        self._take_over_work()
        state = self.state.on(page.name)
        if page.address(state, results) != address:
            state = page.opened(state, {name: str(own) for name, own in address.items()}, results)
        self.history, self._last_shown = self.history.after(state), state
        self.refresh()

    def cancel(self) -> None:
        self.results.cancel()
        self.jobs.cancel()
        self._errands.clear()
        self.player.is_playing = False
        self._move_to(self.history.amended(self.page.cancelled(self.state, self.results)))
        self.refresh()

    def carry_on(self) -> None:
        """Take up the work that was stopped."""
        self.results.stopped.clear()
        self.act(lambda state: state)

    def seek(self, frame: int) -> None:
        self.player.is_playing = False
        self.results.stopped.clear()
        self.act(lambda state: self.page.at_frame(state, max(frame, 0)), _SEEKING)

    def step(self, frames: int = 1) -> None:
        """Steps add up, even if they come faster than their pictures."""
        frame, timeline = self.page.frame(self.state), self.scene and self.scene.timeline
        if timeline and timeline.at_end and frames > 0:
            return
        if timeline and (frame is None or frames < 0):
            frame = timeline.shown
        if frame is not None:
            self.seek(frame + frames)

    def play_or_pause(self) -> None:
        """At the end, play from the start."""
        timeline = self.scene and self.scene.timeline
        if self.is_playing and timeline:
            self.seek(timeline.shown)
            return
        was_playing, at_end = self.player.is_playing, bool(timeline and timeline.at_end)
        if at_end:
            self.seek(0)
        self.player.is_playing = False
        if not was_playing and (timeline or self.scene is None):
            self.results.stopped.clear()
            self.player.play(after=1 / self.speed if at_end else 0)
        self.refresh()

    def close(self) -> None:
        """The tab has gone, and its views are already taken apart."""
        self._listeners.clear()
        self.jobs.close()

    def refresh(self, interrupts: bool = False) -> None:
        """Bring the scene, the jobs and the listeners up to date with the state."""
        self._work_out_scene(interrupts)
        self._tell_listeners()

    def _work_out_scene(self, interrupts: bool = False) -> None:
        results, player = self.results, self.player
        results.forget_needs()
        results.ahead = 2 * player.stride + player.stride // 2 if player.is_playing else 0
        self._run_errands()
        if self.scene:
            self._shown_at = time.monotonic()
        self.scene = scene = self._settled_scene()
        results.start_work(self.state.page, player.is_playing, interrupts)
        if scene:
            scene.keep_in(self.belongings)
        before = self._last_shown
        if scene and scene.is_final:
            self._last_shown = self.state
        elif results.is_stuck and before.page == self.state.page and before != self.state:
            self._move_to(self.history.back_at(before))
            self._work_out_scene(interrupts=True)
        if results.is_stuck and not (scene and scene.timeline and scene.timeline.at_hand):
            player.is_playing = False
        self.belongings.keep_tab(self.key, self.history, tuple(self._errands))
        self.jobs.busy = self.jobs.busy or player.is_playing

    def _settled_scene(self) -> Scene | None:
        while scene := self.page.scene(self.state, self.results):
            settled = self.page.settled(self.state, scene)
            if settled == self.state:
                return scene
            self._move_to(self.history.amended(settled))
        return None

    def _run_errands(self) -> None:
        while self._errands:
            self._take_over_work()
            try:
                state = self._errands[0](self.state, self.results)
            except ExplorerError as error:
                self.jobs.error, state = str(error), self.state
            if state is None and not self.results.has_failed:
                return
            del self._errands[0]
            self.results.forget_needs()
            self._move_to(self.history.after(state or self.state))

    def _travel(self, move: Callable[[History], History]) -> None:
        self.results.tell()
        self.results.stopped.clear()
        self.player.is_playing = False
        self._take_over_work()
        self._move_to(move(self.history))
        self.refresh(interrupts=True)

    def _move_to(self, history: History) -> None:
        before, subject = self.state, self.subject
        self.history = history
        self.belongings.work.update(self.state.work_since(before))
        if self.subject != subject:
            self.player.is_playing = False

    def _take_over_work(self) -> None:
        """Other tabs of the browser may have added to it."""
        work = self.belongings.work
        if news := {key: part for key, part in work.items() if part != self.state.of(*key)}:
            self.history = self.history.with_parts(news)
            self._last_shown = self._last_shown.with_parts(news)

    def _tick(self) -> bool:
        player = self.player
        has_changed = self.results.collect(at_once=player.is_playing)
        if has_changed:
            self._work_out_scene()
        timeline = self.scene and self.scene.is_final and self.scene.timeline
        if player.is_playing and timeline:
            player.is_playing = not timeline.at_end
            if frames := player.frames_due(self.speed, timeline.at_hand):
                state = self.page.at_frame(self.state, timeline.shown + frames)
                self._move_to(self.history.after(state, _SEEKING))
            if frames or timeline.at_end:
                self._work_out_scene()
                has_changed = True
        if has_changed or self.is_waiting != self._has_waited:
            self._tell_listeners()
        return player.is_playing

    @property
    def _has_waited(self) -> bool:
        return self.scene is None and time.monotonic() > self._shown_at + _UNNOTICED_SECONDS

    def _tell_listeners(self) -> None:
        self.is_waiting = self._has_waited
        for listener in self._listeners:
            listener()

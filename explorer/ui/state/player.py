"""A cursor that plays through frames as they arrive."""

import time
from typing import Any

import param

_PATIENCE_SECONDS = 1.0  # a hidden tab never says that it has drawn


class Timeline(param.Parameterized):
    """`wanted` is the frame asked for; `shown` follows it once that frame is ready.

    The owner makes frames, calls `arrive`, and sets `last` when it learns where they end.
    """

    playing = param.Boolean(False)
    speed = param.Number(10, bounds=(0.1, 60), doc="Frames a second.")
    wanted = param.Integer(0)
    shown = param.Integer(-1)
    furthest = param.Integer(0)
    horizon = param.Integer(1, doc="The highest that `last` can be.")
    last = param.Integer(None, allow_None=True)

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._due = self._sent_at = 0.0
        self.unpainted = 0  # frames sent to a browser that it has not drawn yet

    @property
    def at_end(self) -> bool:
        return self.shown == self.last

    def rewind(self, horizon: int) -> None:
        """Forget all frames."""
        self.param.update(playing=False, wanted=0, shown=-1, furthest=0, last=None, horizon=horizon)

    def play(self) -> None:
        """Play on, or from the start if at the end."""
        self._due = time.monotonic() + (1 / self.speed if self.at_end else 0)
        self.param.update(playing=True, wanted=0 if self.at_end else self.wanted)

    def pause(self) -> None:
        self.param.update(playing=False, wanted=max(self.shown, 0))

    def seek(self, frame: int) -> None:
        self.param.update(
            playing=False, wanted=frame if self.last is None else min(frame, self.last)
        )

    def step(self) -> None:
        self.seek(self.wanted + 1)

    def back(self) -> None:
        self.seek(max(min(self.shown, self.wanted) - 1, 0))

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def tick(self, frames: int = 1) -> None:
        """Move on by so many frames if the next is due, and the browser keeps up."""
        now = time.monotonic()
        if self.last is not None and self.wanted > self.last:
            self.wanted = self.last
        if not self.playing or self.shown != self.wanted:
            return
        if self.at_end:
            self.playing = False
        elif now >= self._due and (self.unpainted < 2 or now > self._sent_at + _PATIENCE_SECONDS):
            self._due = max(self._due + 1 / self.speed, now)
            self.wanted += frames

    def arrive(self, frame: int) -> None:
        """Note that a frame is on show."""
        self._sent_at = time.monotonic()
        self.param.update(shown=frame, furthest=max(self.furthest, frame))

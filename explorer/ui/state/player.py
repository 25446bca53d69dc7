"""Playing any series of frames: generations, steps of a search, or the moves of a mating."""

import time
from typing import NamedTuple

END = 10**9  # a frame beyond all others
_PATIENCE_SECONDS = 1.0  # a hidden tab never says that it has drawn
_MOST_AT_ONCE = 20


class Timeline(NamedTuple):
    """The frames of a scene.

    Attributes
    ----------
    shown, horizon : int
        The frame on show, and the highest that there can be.
    last : int or None
        The last frame, once that is known.
    at_hand : int
        How many further frames could be shown at once.
    is_live : bool
        Whether the scene follows work that is under way, which Pause should end.
    """

    shown: int
    horizon: int
    last: int | None
    at_hand: int
    is_live: bool = False

    @property
    def at_end(self) -> bool:
        return self.shown == self.last


class Player:
    """The clock. Which frame is wanted is part of the state.

    Attributes
    ----------
    speeds : dict
        Frames a second, by page.
    unpainted : int
        Frames sent to the browser that it has not drawn yet.
    stride : int
        The frames that fell due between the last two ticks: several only on a crowded server.
    """

    def __init__(self, speeds: dict[str, float]) -> None:
        self.speeds = speeds
        self.is_playing = False
        self.unpainted, self.stride = 0, 1
        self._due = self._moved_at = self._ticked_at = 0.0

    def play(self, after: float) -> None:
        self._ticked_at = time.monotonic()
        self.is_playing, self._due = True, self._ticked_at + after

    def frames_due(self, speed: float, at_hand: int) -> int:
        """How far to move on now, if the browser keeps up."""
        now, before = time.monotonic(), self._ticked_at
        self._ticked_at = now
        self.stride = min(max(round((now - before) * speed), 1), _MOST_AT_ONCE)
        keeps_up = self.unpainted < 2 or now > self._moved_at + _PATIENCE_SECONDS
        if now < self._due or not keeps_up or not at_hand:
            return 0
        self._due, self._moved_at = max(self._due + 1 / speed, now), now
        return min(self.stride, at_hand)

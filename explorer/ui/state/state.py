"""All that a visitor has decided, as one frozen value, and the values before and after it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, TypeVar

P = TypeVar("P")
Parts = Mapping[tuple[type, Hashable], Any]
_MOST_STEPS = 200


@dataclass(frozen=True)
class State:
    """The page on show, and parts that the pages define: frozen dataclasses with defaults.

    A part with an owner, such as the names that belong to a data set, is the visitor's work. No
    address holds it, and all tabs of the browser share it.
    """

    page: str
    parts: Parts = field(default_factory=dict)

    def of(self, kind: type[P], owner: Hashable = None) -> P:
        part = self.parts.get((kind, owner))
        return kind() if part is None else part

    def having(self, part: object, owner: Hashable = None) -> "State":
        if part == self.of(type(part), owner):
            return self
        return self.with_parts({(type(part), owner): part})

    def changed(self, kind: type[Any], **changes: Any) -> "State":
        return self.having(replace(self.of(kind), **changes))

    def with_parts(self, parts: Parts) -> "State":
        return State(self.page, {**self.parts, **parts})

    def on(self, page: str) -> "State":
        return State(page, self.parts)

    def work_since(self, before: "State") -> Parts:
        """The parts with an owner that differ from another state's."""
        keys = [key for key in {*self.parts, *before.parts} if key[1] is not None]
        return {key: self.of(*key) for key in keys if self.of(*key) != before.of(*key)}


@dataclass(frozen=True)
class History:
    """`gesture` made the present, and more of it makes no further step, as on a slider."""

    present: State
    past: tuple[State, ...] = ()
    future: tuple[State, ...] = ()
    gesture: str = ""

    def after(self, state: State, gesture: str = "") -> "History":
        """Turning to another page is no step."""
        if state.parts == self.present.parts:
            return self.amended(state)
        if gesture and gesture == self.gesture:
            return History(state, self.past, (), gesture)
        return History(state, (*self.past, self.present)[-_MOST_STEPS:], (), gesture)

    def amended(self, state: State) -> "History":
        gesture = self.gesture if state.page == self.present.page else ""
        return History(state, self.past, self.future, gesture)

    def undone(self) -> "History":
        if not self.past:
            return self
        return History(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "History":
        if not self.future:
            return self
        return History(self.future[0], (*self.past, self.present), self.future[1:])

    def back_at(self, state: State) -> "History":
        """Give the present up. Redo tries it again."""
        past = self.past[:-1] if self.past and self.past[-1] == state else self.past
        return History(state, past, (self.present,))

    def with_parts(self, parts: Parts) -> "History":
        """Take over another tab's work, such that Undo here leaves it alone."""
        present = self.present.with_parts(parts)
        past, future = (_steps(present, states, parts) for states in (self.past[::-1], self.future))
        return History(present, past[::-1], future, self.gesture)


def _steps(start: State, states: tuple[State, ...], parts: Parts) -> tuple[State, ...]:
    """The states with these parts, less those that then differ in nothing from the one before."""
    changed = [start, *(state.with_parts(parts) for state in states)]
    return tuple(state for before, state in pairwise(changed) if state.parts != before.parts)

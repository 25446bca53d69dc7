"""The page Runs, as functions of the state."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Annotations
from explorer.ui.state.address import LARGEST, in_address, read, written
from explorer.ui.state.belongings import Listed, Result
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.results import Results
from explorer.ui.state.state import State


@dataclass(frozen=True)
class ChosenRun:
    """By its number. Without one, it is the run that was last on show."""

    number: int = in_address("run", 0, high=LARGEST)


@dataclass(frozen=True, eq=False)
class RunsScene(Scene):
    listed: tuple[Listed, ...]
    chosen: Listed | None


def as_saved(state: State, listed: Listed) -> Result:
    """A fit with its cut and the visitor's names."""
    fit = listed.result
    if not isinstance(fit, Hierarchy):
        return fit
    annotations = state.of(Annotations, fit.dataset)
    return replace(fit, outputs=fit.outputs.showing(listed.cut), annotations=annotations)


class RunsPage(Page[RunsScene]):
    name, title = "runs", "Runs"

    def scene(self, state: State, results: Results) -> RunsScene:
        belongings = results.belongings
        listed, latest = list(belongings.listed.values()), belongings.latest
        if latest and not latest.number:  # a run at its start has the number that it will get
            latest = latest._replace(number=belongings.next_number)
            listed.append(latest)
        number = state.of(ChosenRun).number or (latest.number if latest else 0)
        chosen = [own for own in listed if own.number == number] or listed[-1:]
        return RunsScene(tuple(listed), chosen[0] if chosen else None)

    def address(self, state: State, results: Results) -> dict[str, Any]:
        return written(state.of(ChosenRun))

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        return state.having(ChosenRun(**read(ChosenRun, values)))

    def entered(self, state: State) -> State:
        return state.having(ChosenRun())

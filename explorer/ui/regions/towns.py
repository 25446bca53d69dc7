"""Naming regions after the towns in a file, or in a column of the places."""

from dataclasses import dataclass
from functools import partial

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.region_calls import towns_of
from explorer.regions.partitions.cut import Annotations, Towns
from explorer.regions.partitions.partition import groups_in_places
from explorer.ui.controls.choices import Select
from explorer.ui.controls.file_button import MAX_BYTES, FileButton
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import ReadGroups, annotated
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.state import Regions
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.updates import when_changed

_MOST_LISTED = 20


@dataclass(frozen=True)
class GivenTowns:
    """The towns that the visitor has given. Their owner is the data."""

    towns: tuple[Towns, ...] = ()


class TownControls:
    def __init__(self, view: View[RegionsScene]) -> None:
        self._tab = view.tab
        self._list = Select("Name regions after", (), 280, view.does_in_scene(_picked))
        button = FileButton("File of towns", lambda file: view.tab.attempt(partial(_read, file)))
        self.layout = toolbar(self._list, button)

    def show(self, dataset: Dataset) -> None:
        self._find_columns(dataset)
        state = self._tab.state
        options: dict[str, Towns | None] = {"their main places": None}
        for towns in _distinct([*self._columns, *_given(state, dataset)]):
            label = ": ".join(filter(None, [towns.source, towns.column])) or "the run’s towns"
            options[f"{label} ({len(options)})" if label in options else label] = towns
        self._list.display(state.of(Annotations, dataset).towns, options)

    @when_changed
    def _find_columns(self, dataset: Dataset) -> None:
        self._columns = [towns_of(dataset, own, own.title) for own in groups_in_places(dataset)]


def _given(state: State, dataset: Dataset) -> list[Towns]:
    """Those in use stay in the list: the towns of a saved run are nowhere else."""
    in_use = state.of(Annotations, dataset).towns
    return [*state.of(GivenTowns, dataset).towns, *filter(None, [in_use])]


def _distinct(towns: list[Towns]) -> list[Towns]:
    return [own for at, own in enumerate(towns) if own not in towns[:at]]


def _with_towns(state: State, dataset: Dataset, towns: Towns | None, new: list[Towns]) -> State:
    listed = _distinct([*_given(state, dataset), *new])[-_MOST_LISTED:]
    return annotated(state.having(GivenTowns(tuple(listed)), dataset), dataset, towns=towns)


def _picked(state: State, scene: RegionsScene, towns: Towns | None) -> State:
    return _with_towns(state, scene.dataset, towns, [])


def _read(file: File | None, state: State, results: Results) -> State | None:
    if file is None:
        raise ExplorerError(f"A file of towns may have up to {MAX_BYTES // 10**6} MB.")
    dataset = state.of(Regions).data.loaded(results)
    groups = results.get(ReadGroups(dataset, file)) if dataset else None
    if dataset is None or groups is None:
        return None
    has_several = len(groups) > 1
    if has_several:
        results.tell(f"{file.name} has several columns of towns. Pick one in the list.")
    new = [towns_of(dataset, own, file.name, own.title if has_several else "") for own in groups]
    return _with_towns(state, dataset, new[0], new)

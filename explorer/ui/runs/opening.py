"""Going on with a data set, a run of this visit or a saved run, on the page that shows it."""

from dataclasses import dataclass, field

from explorer.data.dataset import Dataset
from explorer.exports.saved.archive import reopen
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.reading.file import File
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Annotations
from explorer.trees.run import Run
from explorer.ui.evolve.page import EvolvePage
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.regions.actions import showing_fit, with_flows
from explorer.ui.regions.page import RegionsPage
from explorer.ui.state.belongings import Listed, Result
from explorer.ui.state.data import Data, data_naming, shared_entry
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.studies.page import Studies
from explorer.ui.trees.watched import Watched, with_network


def with_trees_on(state: State, data: Data) -> State:
    return with_network(state, data).changed(Studies, data=data).on(EvolvePage.name)


def with_regions_of(state: State, data: Data) -> State:
    return with_flows(state, data).changed(Studies, data=data).on(RegionsPage.name)


def showing(state: State, listed: Listed, results: Results) -> State:
    """A run is shown at its last generation, and a fit at its cut."""
    result = listed.result
    data = data_naming(result.dataset, results)
    if isinstance(result, Hierarchy):
        return showing_fit(with_regions_of(state, data), data, result, listed.cut)
    last = result.last_generation
    state = with_trees_on(state, data)
    return state.changed(Watched, settings=result.settings, generation=last, reached=last)


def showing_new(state: State, result: Result, results: Results) -> State:
    """A result from outside joins the visitor's. A fit brings its cut and its names."""
    if isinstance(result, Run):
        return showing(state, results.belongings.keep(result), results)
    if result.annotations != Annotations():
        state = state.having(result.annotations, result.dataset)
    return showing(state, results.belongings.keep(result, result.outputs.cut), results)


def with_saved_run(file: File, state: State, results: Results) -> State | None:
    belongings = results.belongings
    known = (*results.given, *belongings.datasets)
    result = results.get(Reopen(file, known, tuple(belongings.results(Run))))
    return showing_new(state, result, results) if result else None


@dataclass(frozen=True)
class Reopen(Request[Result]):
    """A run of trees joins the same network among the `known`, so that runs can be compared.

    Regions keep their own copy of the data, since their names belong to it.
    """

    file: File
    known: tuple[Dataset, ...] = field(compare=False)
    runs: tuple[Run, ...] = field(compare=False)

    label = "Opening the run"
    most_kept = 1

    def work(self, job: Job) -> Result:
        result = reopen(self.file)
        saved, known = result.dataset, list(self.known)
        if not isinstance(result, Run):
            return result
        if saved.credit and saved.title in CATALOGUE and CATALOGUE[saved.title].at_hand:
            known.insert(0, shared_entry(saved.title, job))
        same = next((own for own in known if _are_the_same_network(own, saved)), None)
        # Another release may have bred other trees from the same settings, and both must stay.
        twins = (run for run in self.runs if (run.dataset, run.settings) == (same, result.settings))
        if same is None or not all(_begin_alike(twin, result) for twin in twins):
            return result
        return reopen(self.file, same)


def _begin_alike(one: Run, other: Run) -> bool:
    shared = min(len(one.records), len(other.records))
    return one.history[:shared].equals(other.history[:shared])


def _are_the_same_network(one: Dataset, other: Dataset) -> bool:
    if (one.title, one.names, one.recipe) != (other.title, other.names, other.recipe):
        return False
    return one.checksum == other.checksum and one.has_direction == other.has_direction

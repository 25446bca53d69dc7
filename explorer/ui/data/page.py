"""The page Your data, as functions of the state."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, Undecided
from explorer.exports.saved.archive import is_saved_run
from explorer.reading.file import File
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.places.layers import place_layers
from explorer.reading.proposing.proposal import Proposal
from explorer.regions.partitions.cut import Annotations
from explorer.ui.data.inputs import ROLES, Inputs, Reading
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.runs.opening import with_regions_of, with_saved_run, with_trees_on
from explorer.ui.state.data import Data
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.results import Results
from explorer.ui.state.state import State

_OWNER = "the browser"
_MOST_SET_ASIDE = 12
_LEAST_PLACED = 0.9
_NOTHING = Inputs()


@dataclass(frozen=True)
class Upload:
    """A file that is replaced, removed or refused is `set_aside` with its options, to switch to.

    `is_inherited` holds while the places and distances of earlier links await their trial on these.
    """

    inputs: Inputs = _NOTHING
    set_aside: tuple[Inputs, ...] = ()
    is_inherited: bool = False

    def others(self, role: str) -> list[Inputs]:
        """For each other file of a role, the inputs that it was last in, the latest first."""
        by_file = {inputs.file(role): inputs for inputs in self.set_aside}
        return [
            own
            for file, own in reversed(by_file.items())
            if file and file is not self.inputs.file(role)
        ]

    def putting_aside(self, inputs: Inputs) -> "Upload":
        others = (own for own in self.set_aside if own != inputs)
        return replace(self, set_aside=(*others, inputs)[-_MOST_SET_ASIDE:])

    def showing(self, inputs: Inputs, is_inherited: bool = False) -> "Upload":
        before = self.inputs
        loses_a_file = any(before.file(role) not in (None, inputs.file(role)) for role in ROLES)
        upload = self.putting_aside(before) if loses_a_file else self
        return replace(upload, inputs=inputs, is_inherited=is_inherited)


@dataclass(frozen=True)
class LastReading:
    """The file of links that the visitor last went on with, and what it was read as."""

    links: File | None = None
    dataset: Dataset | None = None


@dataclass(frozen=True, eq=False)
class DataScene(Scene):
    """`inputs` are the upload's, less any places and distances for which there is a `misfit`."""

    inputs: Inputs
    reading: Reading | None
    misfit: str = ""


def upload_in(state: State) -> Upload:
    return state.of(Upload, _OWNER)


def with_inputs(state: State, change: Callable[..., Inputs], *arguments: Any) -> State:
    """Apply a method of `Inputs`."""
    upload = upload_in(state)
    inputs = change(upload.inputs, *arguments)
    is_inherited = (
        upload.is_inherited and replace(inputs, options=upload.inputs.options) == upload.inputs
    )
    return state.having(upload.showing(inputs, is_inherited), _OWNER)


def with_dropped_file(role: str, file: File, state: State, results: Results) -> State | None:
    """A saved run is opened, wherever it lands. A file that is refused displaces nothing."""
    kind = results.get(Inspect(role, file))
    if kind is None:
        return None
    if kind.is_saved_run:
        return with_saved_run(file, state, results)
    upload, problem = upload_in(state), kind.problem
    tried = upload.showing(
        upload.inputs.with_file(role, file), role == "links" and bool(upload.inputs.links)
    )
    if not problem:
        before, after = _scene(upload, results), _scene(tried, results)
        if before is None or after is None:
            return None
        is_work = before.reading and (upload.inputs.options or not before.reading.is_refusal)
        was_refused = before.reading and before.reading.is_refusal and role != "links"
        if is_work and after.reading and after.reading.is_refusal and not was_refused:
            problem = after.reading.problem
    if problem:
        results.tell(error=problem)
        return state.having(upload.putting_aside(tried.inputs), _OWNER)
    return state.having(tried, _OWNER)


def going_on(is_for_trees: bool, state: State, results: Results) -> State | None:
    scene = _scene(upload_in(state), results)
    if scene is None:
        return None
    dataset = scene.reading.dataset if scene.reading else None
    if dataset is None:
        return state
    if state.of(Annotations, dataset) == Annotations():
        state = state.having(_inherited(state, scene.inputs.links, dataset, results), dataset)
    state = state.having(LastReading(scene.inputs.links, dataset), _OWNER)
    return (with_trees_on if is_for_trees else with_regions_of)(state, Data(dataset))


def _inherited(state: State, links: File | None, dataset: Dataset, results: Results) -> Annotations:
    """Names and captions stay with flows that are read again, as with shapes or under a rule."""
    for other in reversed(results.belongings.datasets):
        is_same = other.flows.ids == dataset.flows.ids and other.checksum == dataset.checksum
        if is_same and state.of(Annotations, other) != Annotations():
            return state.of(Annotations, other)
    last = state.of(LastReading, _OWNER)
    if last.links is not links:
        return Annotations()
    earlier, ids = state.of(Annotations, last.dataset), set(dataset.flows.ids)
    names = {id_: name for id_, name in earlier.names.items() if id_ in ids}
    inherited = replace(earlier, names=names, compared=None)
    if inherited != Annotations():
        results.tell("Your names and captions are kept from the last reading. Check that they fit.")
    return inherited


def with_sample(data: Data, state: State, results: Results) -> State | None:
    return with_trees_on(state, data) if data.loaded(results) else None


@dataclass(frozen=True)
class Kind:
    is_saved_run: bool = False
    problem: str = ""


@dataclass(frozen=True)
class Inspect(Request[Kind]):
    """Places and distances are tried on their own, since a question on the links may be open."""

    role: str
    file: File

    label = "Opening the file"
    most_kept = 1

    def work(self, job: Job) -> Kind:
        if is_saved_run(self.file):
            return Kind(is_saved_run=True)
        try:
            if self.role == "places":
                place_layers(self.file, ReadOptions())
            elif self.role == "distances":
                open_file(self.file, Proposal(self.file.name, ReadOptions()))
        except Undecided:
            pass
        except ExplorerError as error:
            return Kind(problem=str(error))
        return Kind()


class DataPage(Page[DataScene]):
    name, title = "data", "Your data"

    def scene(self, state: State, results: Results) -> DataScene | None:
        scene = _scene(upload_in(state), results)
        if scene and scene.misfit:
            results.tell(f"The new flows are read on their own. {scene.misfit}")
        return scene

    def settled(self, state: State, scene: DataScene) -> State:
        upload = upload_in(state)
        is_on_trial = upload.is_inherited and not (
            scene.misfit or (scene.reading and scene.reading.dataset)
        )
        return state.having(replace(upload, inputs=scene.inputs, is_inherited=is_on_trial), _OWNER)


def _scene(upload: Upload, results: Results) -> DataScene | None:
    """Links that the last ones' places or distances do not fit are read without those."""
    inputs = upload.inputs
    if inputs.links is None:
        return DataScene(inputs, None)
    reading = results.get(inputs)
    if reading and upload.is_inherited and (misfit := _misfit(inputs, reading)):
        alone = results.get(inputs.links_alone())
        if alone is None:
            return None
        if not alone.is_refusal:
            return DataScene(inputs.links_alone(), alone, misfit)
    return reading and DataScene(inputs, reading)


def _misfit(inputs: Inputs, reading: Reading) -> str:
    """Why the places or distances may not be these links'. Small whole ids match any count."""
    if reading.is_refusal and (inputs.places or inputs.distances or inputs.outlines):
        return reading.problem
    if reading.dataset and inputs.places:
        count = len(reading.dataset.names)
        placed = count - len(reading.dataset.unplaced)
        if placed < _LEAST_PLACED * count:
            return f"{inputs.places.name} has only {placed:,} of their {count:,} places."
    return ""

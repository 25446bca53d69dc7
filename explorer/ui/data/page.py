"""The page Your data, as functions of the state."""

from dataclasses import dataclass, replace

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.exports.saved.archive import is_saved_run
from explorer.reading.file import File
from explorer.reading.roles import ROLES, demand_among, role_of, with_shapefiles_packed
from explorer.regions.partitions.cut import Annotations
from explorer.ui.controls.wording import without_option_names
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.data.upload import OWNER, Upload, upload_in
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.runs.opening import with_regions_of, with_saved_run, with_trees_on
from explorer.ui.state.data import Data
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.results import Results
from explorer.ui.state.state import State

_LEAST_PLACED = 0.9


@dataclass(frozen=True)
class LastReading:
    """The file of flows that the visitor last went on with, and what it was read as."""

    flows: File | None = None
    dataset: Dataset | None = None


@dataclass(frozen=True, eq=False)
class DataScene(Scene):
    """`inputs` are the upload's, less any places and distances for which there is a `misfit`."""

    inputs: Inputs
    reading: Reading | None
    misfit: str = ""


def with_dropped_files(files: list[File], state: State, results: Results) -> State | None:
    """Each file gets its role, and a saved run is opened. A wrong file displaces nothing."""
    found = results.get(SortFiles(tuple(files)))
    if found is None:
        return None
    upload, problems, taken = upload_in(state), list(found.problems), set()
    has_side_files = any(role != "flows" for role, _ in found.data)
    for role, file in found.data:
        tried = upload.with_role(file, role)
        if role == "flows" and has_side_files and upload.inputs.flows:
            tried = upload.showing(Inputs(file))  # they bring their own places
        before, after = _scene(upload, results), _scene(tried, results)
        if before is None or after is None:
            return None
        problem = _why_not(role, before, after)
        if role in taken:
            problem = f"Only one file can be the {role}."
        if problem:
            upload = upload.leaving_unused(file)
            problems.append(f"{problem} {file.name} is set aside; give it a role to use it.")
        else:
            upload = tried
            if not (after.reading and after.reading.problem):
                taken.add(role)
    if problems:
        results.tell(error=" ".join(problems))
    state = state.having(upload, OWNER)
    return with_saved_run(found.runs[0], state, results) if found.runs else state


def _why_not(role: str, before: DataScene, after: DataScene) -> str:
    """A file that cannot be read stays on show, to be mended, only if it displaces no work."""
    old, new = before.reading, after.reading
    if old is None or new is None:
        return ""
    if old.problem and not (role == "flows" and before.inputs.options):
        return ""
    if role == "flows" and new.questions and not (new.so_far or new.preview.largest):
        return "No links are plain to see in the new file." if old.so_far else ""
    return new.problem


def going_on(is_for_trees: bool, state: State, results: Results) -> State | None:
    scene = _scene(upload_in(state), results)
    if scene is None:
        return None
    dataset = scene.reading.dataset if scene.reading else None
    if dataset is None:
        return state
    if state.of(Annotations, dataset) == Annotations():
        state = state.having(_inherited(state, scene.inputs.flows, dataset, results), dataset)
    state = state.having(LastReading(scene.inputs.flows, dataset), OWNER)
    return (with_trees_on if is_for_trees else with_regions_of)(state, Data(dataset))


def _inherited(state: State, flows: File | None, dataset: Dataset, results: Results) -> Annotations:
    """Names and captions stay with flows that are read again, as with shapes or under a rule."""
    for other in reversed(results.belongings.datasets):
        is_same = other.flows.ids == dataset.flows.ids and other.checksum == dataset.checksum
        if is_same and state.of(Annotations, other) != Annotations():
            return state.of(Annotations, other)
    last = state.of(LastReading, OWNER)
    if last.flows is not flows:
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
class Sorted:
    """`data` has each file after its role, with the flows first."""

    data: list[tuple[str, File]]
    runs: list[File]
    problems: list[str]


@dataclass(frozen=True)
class SortFiles(Request[Sorted]):
    files: tuple[File, ...]

    label = "Opening the files"
    most_kept = 1

    def work(self, job: Job) -> Sorted:
        found = Sorted([], [], [])
        for file in with_shapefiles_packed(self.files):
            job.report()
            try:
                if is_saved_run(file):
                    found.runs.append(file)
                else:
                    found.data.append((role_of(file), file))
            except ExplorerError as error:
                found.problems.append(without_option_names(str(error)))
        demand = demand_among([file for role, file in found.data if role == "flows"])
        found.data[:] = [("demand" if file is demand else role, file) for role, file in found.data]
        found.data.sort(key=lambda one: ROLES.index(one[0]))
        return found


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
        return state.having(replace(upload, inputs=scene.inputs, is_inherited=is_on_trial), OWNER)


def _scene(upload: Upload, results: Results) -> DataScene | None:
    """Flows that the last ones' places or distances do not fit are read without those."""
    inputs = upload.inputs
    if inputs.flows is None:
        return DataScene(inputs, None)
    reading = results.get(inputs)
    if reading and upload.is_inherited and (misfit := _misfit(inputs, reading)):
        alone = results.get(inputs.flows_alone())
        if alone is None:
            return None
        if not alone.problem:
            return DataScene(inputs.flows_alone(), alone, misfit)
    return DataScene(inputs, reading) if reading else None


def _misfit(inputs: Inputs, reading: Reading) -> str:
    """Why the places or distances may not be these flows'. Small whole ids match any count."""
    if reading.problem and (len(inputs.files) > 1 or inputs.outlines):
        return reading.problem
    if reading.dataset and inputs.places:
        count = len(reading.dataset.names)
        placed = count - len(reading.dataset.unplaced)
        if placed < _LEAST_PLACED * count:
            return f"{inputs.places.name} has only {placed:,} of their {count:,} places."
    return ""

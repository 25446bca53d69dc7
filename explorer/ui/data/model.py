"""A visitor's own files, and how they are read."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import param

from explorer.data.dataset import Dataset
from explorer.errors import Answer, ExplorerError, Undecided
from explorer.exports.saved.archive import is_saved_run
from explorer.reading.file import File
from explorer.reading.loading import load_opened
from explorer.reading.opening import open_file
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.places.layers import place_layers
from explorer.reading.preview import Preview, preview
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.belongings import Result

Option = tuple[str, str]
_GIVE_OTHER_COLUMNS = {"member", "sheet", "graph", "layout", "header", "separator"}
_NAME_COLUMNS = {"source", "target", "weight", "where", "sum_over", "period"}
_STOPPED, _READ_AGAIN = "The reading was stopped.", Answer("Read again", ())
_ABOUT_PLACES = {"key", "layer", "crs"}
_GO_WITH_PLACES = {*_ABOUT_PLACES, "name"}
_LEAST_PLACED = 0.9
_READING = "Reading the file"
REFUSED = "refused"


class Reading(NamedTuple):
    """A data set with its receipt, or else the reason why there is none, and any ways on."""

    preview: Preview
    place_columns: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    dataset: Dataset | None = None
    receipt: tuple[str, ...] = ()
    problem: str = ""
    answers: tuple[Answer, ...] = ()

    @property
    def is_refusal(self) -> bool:
        return not (self.dataset or self.answers)


class Inputs(NamedTuple):
    """Files by their role, and how to read them. `outlines` names bundled ones, or is "none".

    `is_inherited` holds while the places and distances of earlier links await their trial on these.
    """

    files: dict[str, File]
    options: tuple[Option, ...] = ()
    outlines: str | None = None
    is_inherited: bool = False

    def without(self, names: Collection[str]) -> "Inputs":
        return self._replace(options=tuple(one for one in self.options if one[0] not in names))

    def with_room_for(self, name: str) -> "Inputs":
        return self.without({name, *_NAME_COLUMNS} if name in _GIVE_OTHER_COLUMNS else {name})

    def with_side_file_of(self, other: "Inputs", role: str) -> "Inputs":
        """The other's places or distances, with their options. What concerns the links stays."""
        inputs = self.with_file(role, other.files[role])
        if role != "places":
            return inputs
        theirs = tuple(option for option in other.options if option[0] in _GO_WITH_PLACES)
        return inputs._replace(options=inputs.without(_GO_WITH_PLACES).options + theirs)

    def with_file(self, role: str, file: File) -> "Inputs":
        inputs = self._replace(files=self.files | {role: file}, is_inherited=False)
        if role == "links":
            return inputs._replace(options=(), is_inherited="links" in self.files)
        if role == "places":
            return inputs.without(_ABOUT_PLACES)._replace(outlines=None)
        return inputs


class _Outcome(NamedTuple):
    inputs: Inputs
    reading: Reading
    misfit: str = ""


class Upload(param.Parameterized):
    """Each change reads the files again. Nothing else is touched until the visitor says so.

    A new file takes the place of good ones only if it is not refused. What is not on show
    stays among `others`, to switch to: by role those whose file was last replaced, and `REFUSED`.
    """

    inputs: param.Parameter[Inputs] = param.Parameter(Inputs({}))
    others: param.Parameter[dict[str, Inputs]] = param.Parameter({}, instantiate=True)
    tried: param.Parameter[Inputs | None] = param.Parameter(None, doc="While a new file is read.")
    reading = param.ClassSelector(class_=Reading)

    def __init__(
        self,
        jobs: Jobs,
        on_run: Callable[[Result], object],
        reopen: Callable[[File, Job], Result],
        **params: Any,
    ) -> None:
        super().__init__(**params)
        self._jobs, self._on_run, self._reopen = jobs, on_run, reopen

    @property
    def dataset(self) -> Dataset | None:
        """The data to go on with. There is none while a file that may change it is read."""
        return self.reading.dataset if self.reading and self.tried is None else None

    @property
    def _has_work(self) -> bool:
        """Whether the flows on show are more than a file that was refused as it came."""
        if self.reading is None:
            return False
        return bool(self.inputs.options or self.reading.answers or not self.reading.problem)

    def take(self, role: str, name: str, data: bytes) -> None:
        """A file of "links", "places" or "distances". A saved run is opened, wherever it lands."""

        def work(job: Job) -> Any:
            file = File(name, data)
            return self._reopen(file, job) if is_saved_run(file) else file

        def done(found: Any) -> None:
            if not isinstance(found, File):
                self._on_run(found)
            elif self.dataset or self.tried or (role == "links" and self._has_work):
                self._try((self.tried or self.inputs).with_file(role, found))
            else:
                inputs = self.inputs.with_file(role, found)
                if role != "links":
                    self.others = self._replacing(inputs)
                self.read(inputs)

        self._jobs.error = ""
        self._jobs.start((self, role), work, done, "Opening the file")

    def remove(self, role: str) -> None:
        files = {own: file for own, file in self.inputs.files.items() if own != role}
        forgotten = _GO_WITH_PLACES if role == "places" else set()
        inputs = self.inputs.without(forgotten)._replace(files=files)
        self.others = self._replacing(inputs)
        self.read(inputs)

    def _replacing(self, new: Inputs) -> dict[str, Inputs]:
        """The `others` once new inputs are on show. Each role keeps the file that it last lost."""
        others = {kind: inputs for kind, inputs in self.others.items() if kind != REFUSED}
        for role, file in self.inputs.files.items():
            if new.files.get(role) is not file:
                others[role] = self.inputs
        return others

    def switch(self, kind: str = "links") -> None:
        other = self.others.get(kind)
        if other is None:
            return
        inputs = self.inputs
        changed = [role for role, file in other.files.items() if file is not inputs.files.get(role)]
        roles = changed if kind == REFUSED else [kind]
        if "links" in roles:
            inputs = other
        else:
            for role in roles:
                inputs = inputs.with_side_file_of(other, role)
        others = self._replacing(inputs)
        self.others = {own: kept for own, kept in others.items() if kept is not inputs}
        self._jobs.error = ""
        self.read(inputs)

    def draw_on(self, outlines: str | None) -> None:
        self.read(self.inputs._replace(outlines=outlines, is_inherited=False))

    def set_options(self, options: Iterable[Option]) -> None:
        """A repeatable option gains a value, and any other gets a new one."""
        inputs = self.inputs
        for option in options:
            if option[0] not in REPEATABLE:
                inputs = inputs.with_room_for(option[0])
            if option not in inputs.options:
                inputs = inputs._replace(options=(*inputs.options, option))
        self.read(inputs)

    def unset(self, name: str, value: str | None = None) -> None:
        """Take an option back, or one value of a repeatable one."""
        inputs = self.inputs.with_room_for(name) if value is None else self.inputs
        self.read(inputs._replace(options=tuple(o for o in inputs.options if o != (name, value))))

    def read(self, inputs: Inputs) -> None:
        self._jobs.drop(self)
        self.tried = None
        if "links" not in inputs.files:
            self.param.update(inputs=inputs, reading=None)
            return
        before = self.reading or Reading(Preview())
        self.param.update(
            inputs=inputs, reading=before._replace(dataset=None, problem="", answers=())
        )

        def stopped() -> None:
            self.reading = Reading(before.preview, problem=_STOPPED, answers=(_READ_AGAIN,))

        def done(outcome: _Outcome) -> None:
            if outcome.misfit:
                self._jobs.notice = outcome.misfit
            self.param.update(inputs=outcome.inputs, reading=outcome.reading)

        self._jobs.start(self, partial(_outcome, inputs), done, _READING, stopped)

    def _try(self, inputs: Inputs) -> None:
        def done(outcome: _Outcome) -> None:
            inputs, reading, self._jobs.notice = outcome
            if not reading.is_refusal:
                others = self._replacing(inputs)
                self.param.update(others=others, inputs=inputs, reading=reading, tried=None)
            else:
                self.param.update(others=self.others | {REFUSED: inputs}, tried=None)
                self._jobs.error = reading.problem

        self.tried = inputs
        stopped = partial(setattr, self, "tried", None)
        self._jobs.start(self, partial(_outcome, inputs), done, _READING, stopped)


def _outcome(inputs: Inputs, job: Job) -> _Outcome:
    """Links that the last ones' places or distances do not fit are read without those."""
    reading = _reading(inputs, job)
    if inputs.is_inherited and (problem := _misfit(inputs, reading)):
        alone = Inputs({"links": inputs.files["links"]}, inputs.without(_ABOUT_PLACES).options)
        without = _reading(alone, job)
        if not without.is_refusal:
            return _Outcome(alone, without, f"The new flows are read on their own. {problem}")
    return _Outcome(inputs._replace(is_inherited=False) if reading.dataset else inputs, reading)


def _misfit(inputs: Inputs, reading: Reading) -> str:
    """Why the places or distances may not be these links'. Small whole ids match any count."""
    if reading.is_refusal and (len(inputs.files) > 1 or inputs.outlines):
        return reading.problem
    if reading.dataset and "places" in inputs.files:
        count = len(reading.dataset.names)
        placed = count - len(reading.dataset.unplaced)
        if placed < _LEAST_PLACED * count:
            return f"{inputs.files['places'].name} has only {placed:,} of their {count:,} places."
    return ""


def _reading(inputs: Inputs, job: Job) -> Reading:
    files, options, outlines = inputs.files, ReadOptions.of(inputs.options), inputs.outlines
    reading, places = Reading(Preview()), files.get("places")
    with suppress(ExplorerError):  # loading will say what is wrong
        layers = place_layers(places, options) if places else []
        columns = dict.fromkeys(column for layer in layers for column in layer.columns)
        reading = Reading(Preview(), tuple(columns), tuple(layer.name for layer in layers))
    try:
        opened = open_file(files["links"], options)
        reading = reading._replace(preview=preview(opened, options))
        job.report()
        distances = files.get("distances")
        dataset = load_opened(files["links"], opened, outlines or places, distances, options)
    except Undecided as question:
        return reading._replace(problem=str(question), answers=tuple(question.answers))
    except ExplorerError as error:
        return reading._replace(problem=str(error))
    return reading._replace(dataset=dataset, receipt=tuple(dataset.receipt()))

"""A visitor's own files, and how they are read."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import param

from explorer.data.dataset import Dataset
from explorer.errors import Answer, ExplorerError, Undecided
from explorer.exports.saved import is_saved_run, reopen
from explorer.reading.file import File
from explorer.reading.loading import load_opened
from explorer.reading.opening import open_file
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.places.layers import place_layers
from explorer.reading.preview import Preview, preview
from explorer.ui.common.jobs import Job, Jobs
from explorer.ui.common.results import Result

Option = tuple[str, str]
_GIVE_OTHER_COLUMNS = {"member", "sheet", "graph", "layout", "header", "separator"}
_NAME_COLUMNS = {"source", "target", "weight", "where", "sum_over"}
_ABOUT_PLACES = {"key", "layer", "crs"}


class Reading(NamedTuple):
    """A data set with its receipt, or else the reason why there is none, and any ways on."""

    preview: Preview
    place_columns: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    dataset: Dataset | None = None
    receipt: tuple[str, ...] = ()
    problem: str = ""
    answers: tuple[Answer, ...] = ()


class Upload(param.Parameterized):
    """Each change reads the files again. Nothing else is touched until the visitor says so."""

    reading = param.ClassSelector(class_=Reading)

    def __init__(self, jobs: Jobs, on_run: Callable[[Result], object], **params: Any) -> None:
        super().__init__(**params)
        self._jobs, self._on_run = jobs, on_run
        self.files: dict[str, File] = {}
        self.options: list[Option] = []
        self.outlines: str | None = None  # the name of bundled outlines, or "none"

    def take(self, role: str, name: str, data: bytes) -> None:
        """A file of "links", "places" or "distances". A saved run is opened, wherever it lands."""

        def work(_: Job) -> Any:
            file = File(name, data)
            return reopen(file) if is_saved_run(file) else file

        def done(found: Any) -> None:
            if not isinstance(found, File):
                self._on_run(found)
                return
            self.files[role] = found
            if role == "links":
                self.options = []
            elif role == "places":
                self._forget(_ABOUT_PLACES)
                self.outlines = None
            self._read()

        self._jobs.error = ""
        self._jobs.start((self, role), work, done, "Opening the file")

    def remove(self, role: str) -> None:
        if self.files.pop(role, None):
            self._forget({*_ABOUT_PLACES, "name"} if role == "places" else set())
            self._read()

    def draw_on(self, outlines: str | None) -> None:
        self.outlines = outlines
        self._read()

    def set_options(self, options: Iterable[Option]) -> None:
        """A repeatable option gains a value, and any other gets a new one."""
        for name, value in options:
            if name not in REPEATABLE:
                self._make_room_for(name)
            if (name, value) not in self.options:
                self.options.append((name, value))
        self._read()

    def unset(self, name: str, value: str | None = None) -> None:
        """Take an option back, or one value of a repeatable one."""
        if value is None:
            self._make_room_for(name)
        self.options = [option for option in self.options if option != (name, value)]
        self._read()

    def _make_room_for(self, name: str) -> None:
        self._forget({name, *_NAME_COLUMNS} if name in _GIVE_OTHER_COLUMNS else {name})

    def _forget(self, names: set[str]) -> None:
        self.options = [option for option in self.options if option[0] not in names]

    def _read(self) -> None:
        files, options, outlines = dict(self.files), ReadOptions.of(self.options), self.outlines
        self._jobs.drop(self)
        if "links" not in files:
            self.reading = None
            return
        self.reading = self.reading and self.reading._replace(dataset=None, problem="", answers=())
        self._jobs.start(
            self,
            lambda job: _reading(files, options, outlines, job),
            lambda made: setattr(self, "reading", made),
            "Reading the file",
        )


def _reading(
    files: dict[str, File], options: ReadOptions, outlines: str | None, job: Job
) -> Reading:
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

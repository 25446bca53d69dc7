"""A visitor's own files, and how they are read."""

from contextlib import suppress
from typing import Any, NamedTuple

import param

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.io.loading import load
from explorer.io.options import ReadOptions
from explorer.io.places import place_layers
from explorer.io.preview import Preview, preview
from explorer.io.saved import is_saved_run, reopen
from explorer.io.source import File
from explorer.state.jobs import Job, Jobs


class Reading(NamedTuple):
    """A data set with its receipt, or else the reason why there is none."""

    preview: Preview
    keys: list[str]
    dataset: Dataset | None = None
    receipt: tuple[str, ...] = ()
    problem: str = ""


class Upload(param.Parameterized):
    """Each change reads the files again. Nothing else is touched until the visitor says so."""

    reading = param.Parameter(None)
    reopened = param.Parameter(None, doc="The result in the last saved run that was dropped.")

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self.files: dict[str, File] = {}
        self.options: dict[str, str] = {}
        self.outlines: str | None = None  # the name of bundled outlines, or "none"

    def take(self, role: str, name: str, data: bytes) -> None:
        """A file of "links", "places" or "distances". A saved run is opened, wherever it lands."""

        def work(_: Job) -> Any:
            file = File(name, data)
            return reopen(file) if is_saved_run(file) else file

        def done(found: Any) -> None:
            if not isinstance(found, File):
                self.reopened = found
                return
            self.files[role] = found
            if role == "links":
                self.options = {}
            elif role == "places":
                self.options.pop("key", None)
                self.outlines = None
            self._read()

        self._jobs.error = ""
        self._jobs.start((self, role), work, done, "Opening the file")

    def reopen(self, name: str, data: bytes) -> None:
        self._jobs.error = ""
        self._jobs.start(
            (self, "run"),
            lambda _: reopen(File(name, data)),
            lambda found: setattr(self, "reopened", found),
            "Opening the run",
        )

    def remove(self, role: str) -> None:
        if self.files.pop(role, None):
            self._read()

    def set_option(self, name: str, value: str | None) -> None:
        if name in ("member", "sheet", "layout", "header", "separator"):  # other columns, then
            self.options = {
                k: v for k, v in self.options.items() if k not in ("source", "target", "weight")
            }
        if name == "outlines":
            self.outlines = value
        else:
            self.options = {
                k: v for k, v in (self.options | {name: value}).items() if v is not None
            }
        self._read()

    def _read(self) -> None:
        files, options, outlines = dict(self.files), dict(self.options), self.outlines
        self._jobs.drop(self)
        if "links" not in files:
            self.reading = None
            return

        def work(job: Job) -> Reading:
            reading = Reading(
                preview(files["links"], ReadOptions(**options)), _keys(files.get("places"))
            )
            job.report()
            try:
                dataset = load(
                    files["links"],
                    outlines or files.get("places"),
                    files.get("distances"),
                    **options,
                )
            except ExplorerError as error:
                return reading._replace(problem=str(error))
            return reading._replace(dataset=dataset, receipt=tuple(dataset.receipt()))

        self.reading = self.reading and self.reading._replace(dataset=None, problem="")
        self._jobs.start(
            self, work, lambda made: setattr(self, "reading", made), "Reading the file"
        )


def _keys(places: File | None) -> list[str]:
    with suppress(ExplorerError):  # loading will say what is wrong
        layers = place_layers(places) if places else []
        return list(dict.fromkeys(column for layer in layers for column in layer.columns))
    return []

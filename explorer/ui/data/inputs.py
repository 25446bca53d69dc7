"""A visitor's own files with their options, and the reading of them."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from explorer.data.dataset import Dataset
from explorer.errors import Answer, ExplorerError, Undecided
from explorer.reading.file import File
from explorer.reading.loading import load_file
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.places.layers import place_layers
from explorer.reading.preview import Preview, preview
from explorer.reading.proposing.proposal import Proposal
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request

Option = tuple[str, str]
ROLES = ("links", "places", "distances")
_GIVE_OTHER_COLUMNS = {"member", "sheet", "graph", "layout", "header", "separator"}
_NAME_COLUMNS = {"source", "target", "weight", "where", "sum_over", "period", "period_order"}
_ABOUT_PLACES = {"key", "layer", "crs"}
_GO_WITH_PLACES = {*_ABOUT_PLACES, "name"}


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


@dataclass(frozen=True)
class Inputs(Request[Reading]):
    """A file for each role, and how to read them. `outlines` names bundled ones, or is "none"."""

    links: File | None = None
    places: File | None = None
    distances: File | None = None
    options: tuple[Option, ...] = ()
    outlines: str | None = None

    label = "Reading the file"
    outlasts_tab: ClassVar[bool] = True
    most_kept: ClassVar[int] = 4

    def file(self, role: str) -> File | None:
        return {"links": self.links, "places": self.places, "distances": self.distances}[role]

    def with_file(self, role: str, file: File | None) -> "Inputs":
        """The options that were for the file before it go."""
        if role == "links":
            return replace(self, links=file, options=())
        if role == "distances":
            return replace(self, distances=file)
        if file is None:
            return replace(self._without(_GO_WITH_PLACES), places=None)
        return replace(self._without(_ABOUT_PLACES), places=file, outlines=None)

    def with_file_of(self, other: "Inputs", role: str) -> "Inputs":
        """The other's file with its options. With its links come all its files."""
        if role == "links":
            return other
        inputs = self.with_file(role, other.file(role))
        if role == "distances":
            return inputs
        theirs = tuple(option for option in other.options if option[0] in _GO_WITH_PLACES)
        return replace(inputs, options=inputs._without(_GO_WITH_PLACES).options + theirs)

    def links_alone(self) -> "Inputs":
        return Inputs(self.links, options=self._without(_ABOUT_PLACES).options)

    def with_options(self, options: Iterable[Option]) -> "Inputs":
        """A repeatable option gains a value, and any other gets a new one."""
        inputs = self
        for option in options:
            if option[0] not in REPEATABLE:
                inputs = inputs.without_option(option[0])
            if option not in inputs.options:
                inputs = replace(inputs, options=(*inputs.options, option))
        return inputs

    def without_option(self, name: str, value: str | None = None) -> "Inputs":
        """Take an option back, or one value of a repeatable one."""
        if value is not None:
            return replace(self, options=tuple(one for one in self.options if one != (name, value)))
        return self._without({name, *_NAME_COLUMNS} if name in _GIVE_OTHER_COLUMNS else {name})

    def _without(self, names: Collection[str]) -> "Inputs":
        return replace(self, options=tuple(one for one in self.options if one[0] not in names))

    def work(self, job: Job) -> Reading:
        assert self.links
        options, reading = ReadOptions.of(self.options), Reading(Preview())
        with suppress(ExplorerError):  # loading will say what is wrong
            layers = place_layers(self.places, options) if self.places else []
            columns = dict.fromkeys(column for layer in layers for column in layer.columns)
            reading = Reading(Preview(), tuple(columns), tuple(layer.name for layer in layers))
        proposal = Proposal(self.links.name, options)
        try:
            dataset = load_file(self.links, proposal, self.outlines or self.places, self.distances)
            reading = reading._replace(dataset=dataset, receipt=tuple(dataset.receipt()))
        except Undecided as undecided:
            causes = " ".join(question.cause for question in undecided.questions)
            answers = [answer for question in undecided.questions for answer in question.answers]
            reading = reading._replace(problem=causes, answers=tuple(answers))
        except ExplorerError as error:
            reading = reading._replace(problem=str(error))
        return reading._replace(preview=preview(proposal))

"""A visitor's own files with their options, and the reading of them."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import ClassVar

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, Question, Undecided
from explorer.plots.thumbnail import thumbnail
from explorer.reading.file import File
from explorer.reading.loading import load_file
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.places.layers import place_layers
from explorer.reading.places.shapes import Layer
from explorer.reading.preview import Preview, Tentative, preview
from explorer.reading.proposing.proposal import Option
from explorer.reading.roles import ROLES
from explorer.ui.controls.wording import without_option_names
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request

_GIVE_ANOTHER_TABLE = {"member", "sheet", "graph"}
_GIVE_OTHER_COLUMNS = {"layout", "first_row", "header", "header_rows", "separator"}
_NAME_LINES = {"first_row", "last_row", "header", "header_rows"}
_NAME_COLUMNS = {
    "source", "target", "weight", "length", "where", "fill_down", "sum_over", "period",
    "period_order",
}  # fmt: skip
_ABOUT_PLACES = {"key", "name", "layer", "crs", "coordinates"}
_OPPOSITES = {"exclude": "include", "include": "exclude"}


@dataclass(frozen=True, eq=False)
class Reading:
    """`so_far` is what the files give while `questions` are open. A `problem` stops the reading."""

    preview: Preview
    place_columns: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    so_far: Dataset | None = None
    receipt: tuple[str, ...] = ()
    small_map: str = ""
    questions: tuple[Question, ...] = ()
    problem: str = ""

    @property
    def dataset(self) -> Dataset | None:
        return None if self.questions else self.so_far


@dataclass(frozen=True)
class Inputs(Request[Reading]):
    """A file for each role, and how to read them. `outlines` names bundled ones, or is "none".

    `names` are those that nodes had before they were left out, by their ids.
    """

    flows: File | None = None
    places: File | None = None
    distances: File | None = None
    demand: File | None = None
    options: tuple[Option, ...] = ()
    outlines: str | None = None
    names: Mapping[str, str] = field(default_factory=dict, compare=False)

    label = "Reading the file"
    outlasts_tab: ClassVar[bool] = True
    most_kept: ClassVar[int] = 4

    @property
    def files(self) -> dict[str, File]:
        """By their roles."""
        return {role: file for role in ROLES if (file := getattr(self, role))}

    def with_file(self, role: str, file: File | None) -> "Inputs":
        """The options that were for the file before it go."""
        if role == "flows":
            return replace(self, flows=file, options=(), names={})
        others = tuple(one for one in self.options if not _is_about(role, one))
        if role == "distances":
            return replace(self, distances=file, options=others)
        if role == "demand":
            return replace(self, demand=file, options=others)
        if file and not self.places:  # a file that was set aside for lack of this now has it
            others += tuple(one for one in self.options if one[0] == "crs")
        return replace(self, places=file, options=others, outlines=None)

    def with_file_of(self, other: "Inputs", role: str) -> "Inputs":
        """The other's file with its options. With its flows come all its files."""
        if role == "flows":
            return other
        inputs = self.with_file(role, other.files[role])
        return inputs.with_options(one for one in other.options if _is_about(role, one))

    def without_file(self, file: File) -> "Inputs":
        roles = [role for role, own in self.files.items() if own is file]
        return self.with_file(roles[0], None) if roles else self

    def flows_alone(self) -> "Inputs":
        return self.with_file("places", None).with_file("distances", None).with_file("demand", None)

    def with_options(self, options: Iterable[Option], used: Collection[Option] = ()) -> "Inputs":
        """A repeatable option gains a value, and any other gets a new one.

        One that gives other columns takes back those that name columns, unless it is `used` now.
        """
        inputs, options = self, list(options)
        for name, value in options:
            if name not in REPEATABLE and (name, value) not in used:
                inputs = inputs.without_option(name)
        for name, value in options:
            if name in REPEATABLE:
                inputs = inputs.without_option(name, value)
                inputs = inputs.without_option(_OPPOSITES.get(name, name), value)
            else:
                inputs = inputs._without({name})
            inputs = replace(inputs, options=(*inputs.options, (name, value)))
        try:
            ReadOptions.of(inputs.options)
        except ExplorerError as error:
            raise ExplorerError(without_option_names(str(error))) from None
        return inputs

    def without_option(self, name: str, value: str | None = None) -> "Inputs":
        """Take an option back, or one value of a repeatable one."""
        if name in REPEATABLE and value is not None:
            return replace(self, options=tuple(one for one in self.options if one != (name, value)))
        if name in _GIVE_ANOTHER_TABLE:
            return self._without({name, *_NAME_LINES, *_NAME_COLUMNS, *_OPPOSITES})
        if name in _GIVE_OTHER_COLUMNS:
            return self._without({name, *_NAME_COLUMNS})
        return self._without({name, "period_order"} if name == "period" else {name})

    def with_node(self, id_: str, name: str, is_kept: bool) -> "Inputs":
        inputs = self.without_option("exclude", name)
        inputs = replace(inputs, names={id_: name, **self.names})
        return inputs.with_options([("include" if is_kept else "exclude", id_)])

    def _without(self, names: Collection[str]) -> "Inputs":
        return replace(self, options=tuple(one for one in self.options if one[0] not in names))

    def work(self, job: Job) -> Reading:
        assert self.flows
        options = ReadOptions.of(self.options)
        proposal, layers = Tentative(self.flows.name, options), list[Layer]()
        dataset, questions, problem = None, list[Question](), ""
        with suppress(ExplorerError):  # loading will say what is wrong
            layers = place_layers(self.places, options) if self.places else []
        try:
            places = self.outlines or self.places
            dataset = load_file(self.flows, proposal, places, self.distances, self.demand)
            questions = proposal.questions
        except Undecided as undecided:
            questions = undecided.questions
        except ExplorerError as error:
            problem = without_option_names(str(error))
        job.report()
        return Reading(
            preview(proposal, self.flows, dataset),
            tuple(dict.fromkeys(column for layer in layers for column in layer.columns)),
            tuple(layer.name for layer in layers),
            dataset,
            tuple(map(without_option_names, dataset.receipt()))
            if dataset and not questions
            else (),
            thumbnail(dataset) if dataset else "",
            tuple(questions),
            problem,
        )


def _is_about(role: str, option: Option) -> bool:
    name, value = option
    if name == "side_option":
        return value.startswith(f"{role}.")
    return role == "places" and name in _ABOUT_PLACES

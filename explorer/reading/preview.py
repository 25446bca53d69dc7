"""A table as it will be read, for a person to check."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, Undecided
from explorer.reading.column import on_common_texts
from explorer.reading.file import File
from explorer.reading.opening import open_file
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.places.atlas import ATLASES
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.listing import Applied
from explorer.reading.tables.table import Table

_ROWS, _CLOSING_ROWS, _COLUMNS, _NODES = 12, 4, 60, 12


class Tentative(Proposal):
    """Lets `load_file` return what it has read so far, even though `questions` are open."""

    @contextmanager
    def settling(self) -> Iterator[None]:
        is_read = False
        try:
            with super().settling():
                yield
                is_read = True
        except Undecided:
            if not is_read:
                raise


class Node(NamedTuple):
    id: str
    name: str
    flow: float
    is_kept: bool


@dataclass
class Preview:
    """What a page shows of a reading.

    Attributes
    ----------
    recipe : ReadOptions
        The user's options and the proposed ones.
    used : dict
        The value of each option that takes one, also of those that only the receipt tells.
    parts : dict
        What the options member, sheet and graph may be.
    rows : dict
        Some lines from the top and the end, by number.
    header, left_out : set of int
        The lines among them that are no links.
    after_gap : set of int
        Those that follow rows which are not shown.
    has_own_header : bool
        Whether the format names the columns, as Parquet does, so that no row can.
    names, references : list of str
        The columns' names, and how an option names each.
    roles : dict
        The option that uses a column.
    largest : list of Node
        The nodes with most flow, kept or not.
    """

    recipe: ReadOptions = field(default_factory=ReadOptions)
    used: dict[str, str] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[int, list[str]] = field(default_factory=dict)
    header: set[int] = field(default_factory=set)
    left_out: set[int] = field(default_factory=set)
    after_gap: set[int] = field(default_factory=set)
    has_own_header: bool = False
    names: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    roles: dict[int, str] = field(default_factory=dict)
    largest: list[Node] = field(default_factory=list)

    @property
    def is_graph(self) -> bool:
        return bool(self.names) and self.recipe.layout in (None, "adjacency")


def preview(
    proposal: Proposal, file: File | None = None, dataset: Dataset | None = None
) -> Preview:
    """Describe a file as far as it was read, even if questions or an error remain.

    The `file` adds the lines around the table, and the `dataset` the names of its nodes.
    """
    recipe, table, columns = proposal.recipe, proposal.table, proposal.columns
    found = Preview(recipe, _used(proposal, dataset), proposal.parts)
    table = _whole_table(file, proposal, found.used.get("separator")) if file else table
    if dataset and proposal.applied is None:  # a format with a reader of its own
        weights = dataset.flows.weights
        flow = weights.sum(axis=0) + weights.sum(axis=1)
        ids, names = dataset.flows.ids, dataset.names
        found.largest = [Node(ids[at], names[at], float(flow[at]), True) for at in _top(flow)]
    if table is None:
        return found
    found.has_own_header = table.header is not None
    lines = table.lines
    kept = table.between(recipe.first_row, recipe.last_row).lines
    if columns:
        found.names, kept = columns.names[:_COLUMNS], columns.table.lines
        found.references = [columns.reference(at) for at in range(len(found.names))]
        with suppress(ExplorerError):  # an option may name a column that is not there
            found.roles = columns.roles(recipe)
        margin = (proposal.table or table).width - columns.table.width
        table = table.take(slice(None), slice(margin, None))
    if columns and (applied := proposal.applied):
        found.largest = _largest(applied, dataset)
        is_kept = np.ones(len(kept), bool)  # a matrix's row of zeros lists no link, but is read
        is_kept[applied.listing.rows] = False
        is_kept[_kept_rows(applied, dataset)] = True
        kept = kept[is_kept]
    first = int(np.searchsorted(lines, recipe.first_row or 0))
    stop = int(np.searchsorted(lines, recipe.last_row or np.inf, "right"))
    if recipe.header == "yes" and table.header is None:
        found.header = set(lines[first:][: recipe.header_rows or 1].tolist())
    # A filter can leave out all of the first rows, so the first kept ones are shown too.
    top = lines[:first][-2 * _ROWS :], lines[first:][:_ROWS], kept[:3]
    end = lines[:stop][-_CLOSING_ROWS:], lines[stop:][:_CLOSING_ROWS], lines[-_CLOSING_ROWS:]
    rows = np.unique(np.searchsorted(lines, np.concatenate([*top, *end])))
    rows = rows[rows < len(lines)]
    for line, cells in zip(lines[rows].tolist(), table.rows(rows), strict=True):
        found.rows[line] = cells[:_COLUMNS]
    found.left_out = set(lines[rows][~np.isin(lines[rows], kept)].tolist()) - found.header
    found.after_gap = set(lines[rows][np.diff(rows, prepend=-1) > 1].tolist())
    return found


def _whole_table(file: File, proposal: Proposal, separator: str | None) -> Table | None:
    """Of a text, only the lines from `first_row` to `last_row` have been split into cells."""
    given = proposal.given
    if given.first_row or given.last_row:
        options = replace(given, first_row=None, last_row=None, separator=separator)
        for quoting in (given.quoting, "no"):  # a note can have a stray quotation mark
            with suppress(ExplorerError):
                opened = open_file(file, Proposal(file.name, replace(options, quoting=quoting)))
                return opened.content if isinstance(opened.content, Table) else proposal.table
    return proposal.table


def _used(proposal: Proposal, dataset: Dataset | None) -> dict[str, str]:
    used = {}
    if dataset:
        used["places"] = "its own" if dataset.places else "none"
        used["direction"] = "directed" if dataset.flows.directed else "undirected"
    for note in dataset.notes if dataset else ():
        option = note.rpartition("(option: ")[2].removesuffix(").")
        if option in ("key", "name", "layer") and "'" in note:
            used[option] = note.split("'")[1]
        elif option == "places" and note.startswith("Drawn on"):
            used[option] = next((name for name, own in ATLASES.items() if own in note), "")
    return used | {name: own for name, own in proposal.recipe.given() if name not in REPEATABLE}


def _kept_rows(applied: Applied, dataset: Dataset | None) -> Array:
    """The option `only_placed` leaves nodes out after the links are read."""
    links = applied.links
    gone = {*links.sources.texts, *links.targets.texts} - set(dataset.flows.ids) if dataset else ()
    return np.asarray(applied.rows[~links.touching(gone)])


def _top(flow: Array) -> list[int]:
    return [at for at in np.argsort(-flow, kind="stable")[:_NODES].tolist() if flow[at] > 0]


def _largest(applied: Applied, dataset: Dataset | None) -> list[Node]:
    links, kept = applied.before_exclusion, applied.links
    sources, targets = on_common_texts(links.sources, links.targets)
    weights = None if links.weights is None else np.nan_to_num(links.weights)
    sent, received = (np.bincount(end.codes, weights, len(end.texts)) for end in (sources, targets))
    flow = sent + received
    if dataset:
        present = dict(zip(dataset.flows.ids, dataset.names, strict=True))
    else:
        present = {id_: id_ for id_ in (*kept.sources.present(), *kept.targets.present())}
    largest = _top(flow)
    return [
        Node(id_, present.get(id_) or links.names.get(id_, id_), float(flow[at]), id_ in present)
        for at, id_ in zip(largest, sources.texts[largest], strict=True)
    ]

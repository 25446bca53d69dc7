"""The options of reading. When all that bear on a file are set, they are its recipe."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from explorer.declaring import declared, setting, settle
from explorer.errors import ExplorerError

SIDE_FILES = ("places", "distances", "demand", "groups", "keep", "menu", "visits")
MOST_HEADER_ROWS = 100


def _option(label: str, help_: str, *choices: str) -> Any:
    return setting(str, label, help_, choices=choices)


def _repeatable(label: str, help_: str) -> Any:
    return setting(str, label, help_, (), is_repeatable=True)


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a keyword of `load` and an option on the command line.

    A repeatable option takes one value or a list.
    """

    member: str | None = _option("File in the archive", "the file to read in a zip archive")
    sheet: str | None = _option("Sheet", "the sheet to read in a workbook")
    graph: str | None = _option("Graph", "the graph to read in a file of several")
    layout: str | None = _option("Layout", "what the file holds", "edges", "matrix", "adjacency")
    first_row: int | None = setting(
        int, "First line", "the line on which the table, with its header, begins", low=1
    )
    last_row: int | None = setting(int, "Last line", "the line on which the table ends", low=1)
    header: str | None = _option("Header", "whether the first row names columns", "yes", "no")
    header_rows: int | None = setting(
        int, "Rows of the header", "how many rows the header takes", low=1, high=MOST_HEADER_ROWS
    )
    source: str | None = _option(
        "From",
        "the column of origins, or of a matrix's labels, by name or number; A+B joins several",
    )
    target: str | None = _option(
        "To", "the column of destinations, given like source, or a matrix's first column of flows"
    )
    weight: str | None = _option("Weight", "the column of weights, or 'none'; A+B adds several")
    length: str | None = _option(
        "Length",
        "for trees, the column of the links' lengths, which is then no weight; or 'distance', to "
        "take them from the places or the distances",
    )
    counterflow: str | None = _option(
        "Flow back", "the column of weights in the other direction, in a table with a row a pair"
    )
    where: tuple[str, ...] = _repeatable(
        "Keep rows where",
        "keep the rows with COLUMN=A,B, COLUMN!=A,B, COLUMN<N or COLUMN>N, or whose cell contains "
        "a text or does not: COLUMN~TEXT, COLUMN!~TEXT",
    )
    fill_down: tuple[str, ...] = _repeatable(
        "Fill down", "a column in which an empty cell means the cell above"
    )
    sum_over: tuple[str, ...] = _repeatable(
        "Add up over", "add up rows that differ only in this column"
    )
    copies: str | None = _option(
        "Copies of a row", "whether rows that are equal in all cells count once, or add up",
        "once", "add",
    )  # fmt: skip
    period: str | None = _option(
        "Step through", "the column of years or other periods, whose regions are to be followed"
    )
    period_order: tuple[str, ...] = _repeatable(
        "Order of periods", "the periods in their order, as A,B,C; any others follow them"
    )
    exclude: tuple[str, ...] = _repeatable("Leave out the node", "leave a node out, by id or name")
    include: tuple[str, ...] = _repeatable("Keep the node", "keep a node that looks like a total")
    totals: str | None = _option(
        "Possible totals", "what to do with all nodes that may be totals", "exclude", "include"
    )
    only_placed: bool | None = setting(
        bool, "Only nodes with a place", "keep only the nodes that have a place on the map"
    )
    missing: tuple[str, ...] = _repeatable("Unknown weight", "a weight that means unknown")
    ids: str | None = _option(
        "Matching of ids",
        "which ids are one node: equal texts; also equal numbers, as 01 and 1; also those that "
        "differ in capitals or punctuation; or none between origins and destinations",
        *("text", "numbers", "loose", "two-kinds"),
    )
    id_before: str | None = _option("Ids end before", "an id ends where this text first occurs")
    id_after: str | None = _option("Ids begin after", "an id begins after this text first occurs")
    split_at: str | None = _option(
        "Lists of destinations", "the text between several destinations in one cell"
    )
    alias: tuple[str, ...] = _repeatable(
        "Another id for a node", "give a node another id, or that of another node, as OLD=NEW"
    )
    site: str | None = _option(
        "Crawl of a site",
        "whether the links are one site's crawl, of which only its own working pages are kept",
        *("yes", "no"),
    )
    rows: str | None = _option("Rows are", "what a matrix's rows are", "origins", "destinations")
    labels: str | None = _option(
        "Labels from", "the side of a matrix whose labels are the ids", "rows", "columns", "both"
    )
    direction: str | None = _option(
        "Direction", "whether links have a direction", "directed", "undirected"
    )
    decimal: str | None = _option("Decimal mark", "the decimal mark", ".", ",")
    separator: str | None = _option(
        "Separator",
        "the character between columns, or columns of fixed width",
        *("tab", ";", ",", "|", "space", "fixed"),
    )
    extra_cells: str | None = _option(
        "Extra cells", "what to do with the cells of a row that has too many", "ignore"
    )
    quoting: str | None = _option(
        "Quoting", "whether quotation marks enclose cells, and are no part of them", "yes", "no"
    )
    encoding: str | None = _option(
        "Encoding", "the encoding of the data and of its side files, such as utf-8 or cp1252"
    )
    key: str | None = _option("Ids of places", "the column of the places that holds the ids")
    name: str | None = _option("Names", "the column of display names, in the places or the flows")
    coordinates: str | None = _option(
        "Coordinates", "the places' columns of longitude and latitude, or of x and y, as A+B"
    )
    layer: str | None = _option("Layer", "the layer of the places to use")
    crs: str | None = _option(
        "Coordinate system", "the places' coordinate system, such as EPSG:27700, or plane for none"
    )
    side_option: tuple[str, ...] = _repeatable(
        "Option of another file",
        f"one of these options for the file of {', '.join(SIDE_FILES[:-1])} or {SIDE_FILES[-1]}, "
        "such as places.first-row=3",
    )

    def __post_init__(self) -> None:
        settle(self)
        for text in self.side_option:
            _side_option(text)

    @classmethod
    def of(cls, given: Iterable[tuple[str, str]]) -> "ReadOptions":
        """Build options from (name, value) pairs, as `given` returns them."""
        values: dict[str, Any] = {name: [] for name in REPEATABLE}
        for name, text in given:
            if name in REPEATABLE:
                values[name].append(text)
            else:
                values[name] = typed(name, text)
        return cls(**values)

    def given(self) -> list[tuple[str, str]]:
        """Each option that is set, once for each of its values."""
        pairs = []
        for name, value in vars(self).items():
            if name in REPEATABLE:
                pairs += [(name, one) for one in value]
            elif value is not None:
                pairs.append((name, str(value)))
        return pairs

    def of_side(self, role: str, *shared: str) -> "ReadOptions":
        """The options for one of the `SIDE_FILES`. The `shared` ones apply to it as they are."""
        parts = map(_side_option, self.side_option)
        own = [(name, value) for file, name, value in parts if file == role]
        return ReadOptions.of([*(one for one in self.given() if one[0] in shared), *own])


_DECLARED = declared(ReadOptions)
REPEATABLE = tuple(name for name, own in _DECLARED.items() if own.is_repeatable)


def _side_option(text: str) -> tuple[str, str, str]:
    """Split "places.first-row=3" into the file's role, the option and its value."""
    option, sign, value = text.partition("=")
    role, _, name = option.replace("-", "_").partition(".")
    if not sign or role not in SIDE_FILES or name not in _DECLARED:
        raise ExplorerError(
            f"The option side_option takes FILE.OPTION=VALUE, such as places.first-row=3, and not "
            f"{text!r}. FILE is one of {', '.join(SIDE_FILES)}."
        )
    return role, name, value


def typed(name: str, text: Any) -> Any:
    """The value of a reading option that was kept as text. Other keywords stay as they are."""
    return _DECLARED[name].parsed(name, text) if name in _DECLARED else text


def as_arguments(name: str, value: object) -> list[str]:
    """Convert a Python keyword and its value to command-line arguments."""
    flag, value = name.replace("_", "-"), typed(name, value)
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]

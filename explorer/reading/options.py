"""The options that settle how an ambiguous file is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from explorer.declaring import declared, setting, settle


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
    header: str | None = _option(
        "Header", "whether an edge list's first row names columns", "yes", "no"
    )
    source: str | None = _option(
        "From", "the column of origins, by name or number; A+B joins several"
    )
    target: str | None = _option("To", "the column of destinations, given like source")
    weight: str | None = _option("Weight", "the column of weights, by name or number, or 'none'")
    where: tuple[str, ...] = _repeatable(
        "Keep rows where", "keep the rows with COLUMN=A,B, COLUMN!=A,B, COLUMN<N or COLUMN>N"
    )
    sum_over: tuple[str, ...] = _repeatable(
        "Add up over", "add up rows that differ only in this column"
    )
    period: str | None = _option(
        "Step through", "the column of years or other periods, whose regions are to be followed"
    )
    period_order: tuple[str, ...] = _repeatable(
        "Order of periods", "the periods in their order, as A,B,C; any others follow them"
    )
    exclude: tuple[str, ...] = _repeatable("Leave out the node", "leave a node out")
    include: tuple[str, ...] = _repeatable("Keep the node", "keep a node that looks like a total")
    missing: tuple[str, ...] = _repeatable("Unknown weight", "a weight that means unknown")
    ids: str | None = _option(
        "Ids such as 01 and 1", "whether 01 and 1 are two ids or one number", "text", "numbers"
    )
    rows: str | None = _option("Rows are", "what a matrix's rows are", "origins", "destinations")
    direction: str | None = _option(
        "Direction", "whether links have a direction", "directed", "undirected"
    )
    decimal: str | None = _option("Decimal mark", "the decimal mark", ".", ",")
    separator: str | None = _option(
        "Separator", "the character between columns", "tab", ";", ",", "|", "space"
    )
    encoding: str | None = _option(
        "Encoding", "the encoding of the data and of its side files, such as utf-8 or cp1252"
    )
    key: str | None = _option("Ids of places", "the column of the places that holds the ids")
    name: str | None = _option("Names", "the column of display names, in the places or the flows")
    layer: str | None = _option("Layer", "the layer of the places to use")
    crs: str | None = _option(
        "Coordinate system", "the places' coordinate system, such as EPSG:27700"
    )

    def __post_init__(self) -> None:
        settle(self)

    @classmethod
    def of(cls, given: Sequence[tuple[str, str]]) -> "ReadOptions":
        """Build options from (name, value) pairs, as `given` returns them."""
        lists = {name: [value for own, value in given if own == name] for name in REPEATABLE}
        values: dict[str, Any] = {**dict(given), **lists}
        return cls(**values)

    def given(self) -> list[tuple[str, str]]:
        """Each option that is set, once for each of its values."""
        pairs = []
        for name, value in vars(self).items():
            if name in REPEATABLE:
                pairs += [(name, one) for one in value]
            elif value is not None:
                pairs.append((name, value))
        return pairs


REPEATABLE = tuple(name for name, own in declared(ReadOptions).items() if own.is_repeatable)


def as_arguments(name: str, value: object) -> list[str]:
    """Convert a Python keyword and its value to command-line arguments."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]

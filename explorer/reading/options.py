"""What a reader can be told, where a file does not speak for itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from explorer.errors import require_choice


def _option(help_: str, *choices: str) -> Any:
    return field(default=None, metadata={"help": help_, "choices": choices or None})


def _repeatable(help_: str, metavar: str) -> Any:
    metadata = {"help": f"{help_}; repeatable", "metavar": metavar, "action": "append"}
    return field(default=(), metadata=metadata)


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a keyword of `load` and an option on the command line.

    A repeatable option takes one value or a list.
    """

    member: str | None = _option("the file to read in a zip archive")
    sheet: str | None = _option("the sheet to read in a workbook")
    graph: str | None = _option("the graph to read in a file of several")
    layout: str | None = _option("what the file holds", "edges", "matrix", "adjacency")
    header: str | None = _option("whether an edge list's first row names columns", "yes", "no")
    source: str | None = _option("the column of origins, by name or number; or A+B for several")
    target: str | None = _option("the column of destinations, likewise")
    weight: str | None = _option("the column of weights, by name or number, or 'none'")
    where: tuple[str, ...] = _repeatable(
        "keep the rows with COLUMN=A,B, COLUMN!=A,B, COLUMN<N or COLUMN>N", "TEST"
    )
    sum_over: tuple[str, ...] = _repeatable("add up rows that this column tells apart", "COLUMN")
    exclude: tuple[str, ...] = _repeatable("leave a node out", "ID")
    include: tuple[str, ...] = _repeatable("keep a node that looks like a total", "ID")
    missing: tuple[str, ...] = _repeatable("a weight that means unknown", "TEXT")
    ids: str | None = _option("whether 01 and 1 are two ids or one number", "text", "numbers")
    rows: str | None = _option("what a matrix's rows are", "origins", "destinations")
    direction: str | None = _option("whether links have one", "directed", "undirected")
    decimal: str | None = _option("the decimal mark", ".", ",")
    separator: str | None = _option("what parts the columns", "tab", ";", ",", "|", "space")
    encoding: str | None = _option("the text's encoding, such as utf-8 or cp1252")
    key: str | None = _option("the column of the places that holds the ids")
    name: str | None = _option("the column of display names, in the places or the flows")
    layer: str | None = _option("the layer of the places to use")
    crs: str | None = _option("the places' coordinate system, such as EPSG:27700")

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            if option.name in REPEATABLE:
                is_one = isinstance(value, str) or not hasattr(value, "__iter__")
                values = [] if value is None else [value] if is_one else value
                object.__setattr__(self, option.name, tuple(dict.fromkeys(map(str, values))))
            elif value is not None and choices:
                require_choice(option.name, value, choices)
            elif value is not None:
                object.__setattr__(self, option.name, str(value))

    @classmethod
    def of(cls, given: Sequence[tuple[str, str]]) -> "ReadOptions":
        """The reverse of `given`."""
        lists = {name: [value for own, value in given if own == name] for name in REPEATABLE}
        values: dict[str, Any] = {**dict(given), **lists}
        return cls(**values)

    def given(self) -> list[tuple[str, str]]:
        """Each option that is set, once for each of its values."""
        pairs = []
        for option in fields(self):
            value = getattr(self, option.name)
            if option.name in REPEATABLE:
                pairs += [(option.name, one) for one in value]
            elif value is not None:
                pairs.append((option.name, value))
        return pairs


REPEATABLE = tuple(option.name for option in fields(ReadOptions) if option.default == ())


def as_arguments(name: str, value: object) -> list[str]:
    """A keyword of Python as words of the command line."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]

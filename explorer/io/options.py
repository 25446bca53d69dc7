"""What a reader can be told, where a file does not speak for itself."""

from dataclasses import dataclass, field, fields
from typing import Any

from explorer.errors import require_choice


def _option(help_: str, *choices: str) -> Any:
    return field(default=None, metadata={"help": help_, "choices": choices or None})


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a keyword of `load` and an option on the command line."""

    member: str | None = _option("the file to read in a zip archive")
    sheet: str | None = _option("the sheet to read in a workbook")
    layout: str | None = _option("what the file holds", "edges", "matrix")
    header: str | None = _option("whether an edge list's first row names columns", "yes", "no")
    source: str | None = _option("the column of origins, by name or number")
    target: str | None = _option("the column of destinations, by name or number")
    weight: str | None = _option("the column of weights, by name or number, or 'none'")
    rows: str | None = _option("what a matrix's rows are", "origins", "destinations")
    direction: str | None = _option("whether links have one", "directed", "undirected")
    decimal: str | None = _option("the decimal mark", ".", ",")
    separator: str | None = _option("what parts the columns", "tab", ";", ",", "|", "space")
    encoding: str | None = _option("the text's encoding, such as utf-8 or cp1252")
    key: str | None = _option("the column of the places that holds the ids")

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata["choices"]
            if value is not None and choices:
                require_choice(option.name, value, choices)

"""Reading the road networks, trips and nodes of transport research, in the format TNTP."""

import re

import pandas as pd

from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.tables.table import Table

_LINK_COLUMNS = (
    "init_node", "term_node", "capacity", "length", "free_flow_time", "b", "power", "speed", "toll",
    "link_type",
)  # fmt: skip
_TRIPS = re.compile(r"([^\s:;]+)\s*:\s*([^\s:;]+)")
_DIRECTED = (("layout", "edges"), ("source", "1"), ("target", "2"), ("direction", "directed"))

_Lines = dict[int, str]


def is_tntp(file: File, text: str) -> bool:
    return file.suffix == ".tntp" or "<END OF METADATA>" in text[:5_000]


def read_tntp(name: str, text: str) -> Table:
    """Metadata stands in angle brackets, a comment follows a tilde, and a semicolon ends a row."""
    lines = {number: line.strip() for number, line in enumerate(text.split("\n"), 1)}
    data = {number: line for number, line in lines.items() if line and line[0] not in "<~"}
    if not data:
        raise ExplorerError(f"{name} has no rows of data.")
    if data[min(data)].startswith("Origin"):
        return _trips(name, data)
    rows = [line.replace(";", " ").split() for line in data.values()]
    width = max(map(len, rows))
    cells = pd.DataFrame(
        [row + [""] * (width - len(row)) for row in rows], list(data), dtype=object
    )
    if "<NUMBER OF LINKS>" not in text or not cells.iloc[0, 0].isdecimal():  # nodes or volumes
        return Table(name, cells, notes=("Read as TNTP.",))
    comments = [line for number, line in lines.items() if number < min(data) and line[:1] == "~"]
    names = [own.strip() for own in "".join(comments[-1:]).strip("~; \t").split("\t")]
    if len(names) < 3:
        names = list(_LINK_COLUMNS)
    header = (*names, *[""] * width)[:width]
    note = "Read as a TNTP network. Each road counts 1, unless the option weight names a column."
    return Table(name, cells, header, notes=(note,), stated=(*_DIRECTED, ("weight", "none")))


def _trips(name: str, data: _Lines) -> Table:
    """Each "Origin 1" is followed by its "destination : flow;" pairs."""
    rows, numbers, origin = [], [], ""
    for number, line in data.items():
        if line.startswith("Origin"):
            origin, *rest = line.removeprefix("Origin").split(None, 1) or [""]
            line = "".join(rest)
        if _TRIPS.sub("", line).strip("; \t"):
            raise ExplorerError(f"{name}, line {number}: this is no list of 'zone : flow;'.")
        pairs = _TRIPS.findall(line)
        rows += [(origin, destination, flow) for destination, flow in pairs]
        numbers += [number] * len(pairs)
    cells = pd.DataFrame(rows, numbers, dtype=object)
    stated = (*_DIRECTED, ("totals", "include"), ("decimal", "."))
    return Table(name, cells, ("origin", "dest", "flow"), notes=("Read as TNTP.",), stated=stated)

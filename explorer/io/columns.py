"""Which columns of an edge list hold the two ends and the weight."""

import re
from collections.abc import Callable
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.io.options import ReadOptions

_ENDS = (
    ("source", "target"),
    ("origin", "dest"),
    ("origin", "destination"),
    ("orig", "dest"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("source", "destination"),
    ("source", "dest"),
    ("child", "parent"),
    ("start", "end"),
    ("node1", "node2"),
    ("id1", "id2"),
    ("nodea", "nodeb"),
)
WEIGHT_NAMES = ("weight", "count", "flow", "flows", "trips", "value", "volume", "amount", "movers")
_NEVER_WEIGHTS = re.compile(r"|id|index|year|date|time|timestamp|type|label|name|unnamed\d*")


class Columns(NamedTuple):
    source: int
    target: int
    weight: int | None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def find_ends(header: list[str]) -> tuple[int, int] | None:
    """The columns whose names say source and target, if there are such.

    >>> find_ends(["Id", "To_Node_Id", "FromNodeId"])
    (2, 1)
    """
    for suffix in ("", "nodeid|node|id|code|name"):
        names = [re.sub(rf"(?<=.)({suffix})$", "", _plain(name)) for name in header]
        for source, target in _ENDS:
            if source in names and target in names:
                return names.index(source), names.index(target)
    return None


def column_names(header: list[str] | None, width: int) -> list[str]:
    names = header or []
    return [*names, *(f"column {number + 1}" for number in range(len(names), width))]


def choose_columns(
    name: str,
    header: list[str] | None,
    width: int,
    is_numeric: Callable[[int], bool],
    options: ReadOptions,
    notes: list[str],
) -> Columns:
    """Go by the options, then by known names, then by position."""
    names = column_names(header, width)

    def locate(option: str) -> int | None:
        given = getattr(options, option)
        if given is None:
            return None
        if str(given) in names:
            return names.index(str(given))
        if str(given).isdecimal() and 1 <= int(given) <= width:
            return int(given) - 1
        raise ExplorerError(f"{name} has no {option} column {given!r}; it has: {', '.join(names)}.")

    plain = [_plain(title) for title in names]
    weight = None if options.weight == "none" else locate("weight")
    if options.weight is None:
        weight = next((plain.index(word) for word in WEIGHT_NAMES if word in plain), None)
    source, target = locate("source"), locate("target")
    if source is None or target is None:
        ends = find_ends(names)
        if ends is None:
            ends = _guess_ends(name, names, weight, is_numeric, header is not None, notes)
        source, target = (
            ends[0] if source is None else source,
            ends[1] if target is None else target,
        )
    if len({source, target, weight}) < 3:
        raise ExplorerError(f"{name}: source, target and weight must be different columns.")

    if weight is None and options.weight is None:
        numeric = [
            column
            for column in range(width)
            if column not in (source, target)
            and not _NEVER_WEIGHTS.fullmatch(plain[column])
            and is_numeric(column)
        ]
        if len(numeric) > 1 and header is not None:
            listed = ", ".join(repr(names[column]) for column in numeric)
            raise ExplorerError(
                f"{name}: any of {listed} could be the weight. Set the option weight."
            )
        if numeric:
            weight = numeric[0]
            notes.append(f"Weights taken from {names[weight]!r} (option: weight).")
    if unused := [title for at, title in enumerate(names) if at not in (source, target, weight)]:
        notes.append(f"Columns ignored: {', '.join(map(repr, unused))}.")
    return Columns(source, target, weight)


def _guess_ends(
    name: str,
    names: list[str],
    weight: int | None,
    is_numeric: Callable[[int], bool],
    has_header: bool,
    notes: list[str],
) -> tuple[int, int]:
    free = [
        at for at, title in enumerate(names) if at != weight and _plain(title) not in ("", "id")
    ]
    text = [column for column in free if not is_numeric(column)]
    if (
        len(text) == 2
        and len(text) < len(free)
        and (has_header or (text[0] < 2 and is_numeric(0) != (text[0] == 0)))
    ):
        free = text
    if len(free) < 2 or (has_header and len(free) > 3):
        raise ExplorerError(
            f"{name}: which of {', '.join(map(repr, names))} are a link's two ends? "
            "Set the options source and target."
        )
    if has_header or free[:2] != [0, 1]:
        notes.append(
            f"Links taken to run from {names[free[0]]!r} to {names[free[1]]!r} "
            "(options: source, target)."
        )
    return free[0], free[1]

"""What the names of columns say about them."""

import re
from collections.abc import Sequence
from itertools import permutations

WEIGHT_NAMES = (
    "weight", "count", "flow", "flows", "trips", "value", "volume", "amount", "movers", "n",
    "freq", "obsvalue",
)  # fmt: skip
_ENDS = (
    ("source", "target"), ("origin", "dest"), ("origin", "destination"), ("orig", "dest"),
    ("from", "to"), ("src", "dst"), ("src", "dest"), ("source", "destination"), ("source", "dest"),
    ("child", "parent"), ("start", "end"), ("node1", "node2"), ("id1", "id2"), ("nodea", "nodeb"),
)  # fmt: skip
# These tell the ends apart only within longer names, such as h_county and w_county.
_END_WORDS = (
    *_ENDS, ("o", "d"), ("h", "w"), ("home", "work"), ("y1", "y2"), ("pu", "do"),
    ("pickup", "dropoff"), ("departure", "arrival"), ("departure", "return"), ("origin", "target"),
    ("exporter", "importer"), ("residence", "work"), ("residence", "workplace"),
    ("previous", "current"), ("von", "nach"),
)  # fmt: skip
_FILLERS = {"place", "of"}
LONGITUDE_WORDS, LATITUDE_WORDS = {"lon", "lng", "long", "longitude"}, {"lat", "latitude"}
TIME_WORDS = {
    "year", "quarter", "month", "week", "day", "weekday", "hour", "date", "time", "datetime",
    "timestamp", "period", "started", "ended", "starttime", "stoptime", "jahr", "annee",
}  # fmt: skip
CODE_WORDS = {"id", "code", "fips", "geoid", "index", "number", "key", "iso"}
_LABEL_WORDS = {"type", "label", "name", "unnamed"}
_ERROR_WORDS = {"moe", "margin"}


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def words_of(name: str) -> list[str]:
    """
    >>> words_of("PULocationID"), words_of("start station_id")
    (['pu', 'location', 'id'], ['start', 'station', 'id'])
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())


def is_time(name: str) -> bool:
    """Whether a name is that of a point in time, and not of an amount, as "trips per day" is."""
    words = words_of(name)
    is_amount = "per" in words or not set(WEIGHT_NAMES).isdisjoint(words)
    return not is_amount and not TIME_WORDS.isdisjoint(words)


def is_coordinate(name: str) -> bool:
    return not (LONGITUDE_WORDS | LATITUDE_WORDS).isdisjoint(words_of(name))


def is_row_number(name: str) -> bool:
    return bool(re.fullmatch(r"|id|index|unnamed\d*", plain(name)))


def is_error(name: str) -> bool:
    return not _ERROR_WORDS.isdisjoint(words_of(name))


def cannot_be_weight(name: str) -> bool:
    words = words_of(name)
    if is_row_number(name) or is_time(name) or is_coordinate(name):
        return True
    return words[-1] in CODE_WORDS - {"number"} | _LABEL_WORDS or is_error(name)


def find_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The columns whose whole names say source and target, if there are such.

    >>> find_ends(["Id", "To_Node_Id", "FromNodeId"])
    (2, 1)
    """
    for suffix in ("", "nodeid|node|id|code", "name"):
        names = [re.sub(rf"(?<=.)({suffix})$", "", plain(name)) for name in header]
        for source, target in _ENDS:
            if source in names and target in names:
                return names.index(source), names.index(target)
    return None


def twin_columns(header: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs of columns whose names differ only in a word for the origin and the destination.

    >>> twin_columns(["flow", "end_lat", "start_lat", "c_orig", "c_dest"])
    [(2, 1), (3, 4)]
    """
    rests: dict[tuple[str, ...], list[tuple[int, str]]] = {}
    end_words = {word for pair in _END_WORDS for word in pair}
    for at, name in enumerate(header):
        words = [word for word in words_of(name) if word not in _FILLERS]
        for word in end_words.intersection(words):
            rest = tuple(own for own in words if own != word)
            if rest or len(word) > 2 or word == "to":
                rests.setdefault(rest, []).append((at, word))
    return sorted(
        (first, second)
        for alike in rests.values()
        for (first, word), (second, other) in permutations(alike, 2)
        if (word, other) in _END_WORDS
    )


def locate(given: str, names: Sequence[str]) -> list[int]:
    """The columns that a name or a number could mean."""
    if given in names:
        return [at for at, name in enumerate(names) if name == given]
    if given.isdecimal() and len(given) < 9 and 1 <= int(given) <= len(names):
        return [int(given) - 1]
    return [at for at, name in enumerate(names) if plain(name) == plain(given) != ""]


def reference(names: Sequence[str], at: int) -> str:
    """How an option best names a column: by its name if that is its own, and else by number."""
    name = names[at]
    is_usable = name not in ("", "none", f"column {at + 1}") and not re.search("[<>=+]", name)
    return name if is_usable and names.count(name) == 1 else str(at + 1)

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
    ("id", "parent"),
)  # fmt: skip
# These tell the ends apart only within longer names, such as h_county and w_county.
_END_WORDS = (
    *_ENDS, ("o", "d"), ("h", "w"), ("home", "work"), ("y1", "y2"), ("pu", "do"),
    ("pickup", "dropoff"), ("departure", "arrival"), ("departure", "return"), ("origin", "target"),
    ("exporter", "importer"), ("residence", "work"), ("residence", "workplace"),
    ("previous", "current"), ("von", "nach"),
)  # fmt: skip
_FILLERS = {"place", "of"}
# Words that tell which of two columns, or which side of a matrix, holds the origins.
_ORIGIN_WORDS = re.compile(
    r"orig\w*|source|src|from|start|home|previous|prior|export\w*|sender|citing|entry|boarding|"
    r"depart\w*|outla|von|quelle|wohnort|herkunft\w*|herkomst"
)
_DESTINATION_WORDS = re.compile(
    r"dest\w*|target|dst|to|end|work(place)?|current|import\w*|rec[ei]+\w*|cited|exit|alighting|"
    r"arriv\w*|asylum|inla|nach|ziel\w*|arbeitsort|bestemming"
)
LONGITUDE_WORDS, LATITUDE_WORDS = {"lon", "lng", "long", "longitude"}, {"lat", "latitude"}
TIME_WORDS = {
    "year", "quarter", "month", "week", "day", "weekday", "hour", "date", "time", "datetime",
    "timestamp", "period", "started", "ended", "starttime", "stoptime", "jahr", "annee",
}  # fmt: skip
CODE_WORDS = {"id", "code", "fips", "geoid", "number", "key", "iso"}
_BESIDE_TIME_WORDS = {"at", "of", "start", "end", "stop", "ref", "reference", "birth", "utc"}
_CLASS_WORDS = {"type", "label", "name", "mode", "class", "category", "sex", "gender", "purpose"}
_MEASURES = re.compile(r".*(duration|distance)|km|miles|minutes|seconds|speed|age|fare|price|dauer")
_GRAPH_ENDS = {"source", "src", "target", "dst"}  # an edge's ends, with or without direction
_LINK_MEASURES = {"length", "dist", "cost", "time", "capacity", "similarity", "correlation"}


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
    words = set(words_of(name))
    return mentions_time(name) and words <= TIME_WORDS | _BESIDE_TIME_WORDS


def mentions_time(name: str) -> bool:
    return not TIME_WORDS.isdisjoint(words_of(name))


def is_measure(name: str) -> bool:
    """Whether a name is that of something measured on a trip."""
    return any(map(_MEASURES.fullmatch, words_of(name)))


def is_coordinate(name: str) -> bool:
    return not (LONGITUDE_WORDS | LATITUDE_WORDS).isdisjoint(words_of(name))


def is_row_number(name: str) -> bool:
    return bool(
        re.fullmatch(r"|(f|object|row|edge|link|trip|ride)?id|index|unnamed\d*", plain(name))
    )


def is_error(name: str) -> bool:
    return "moe" in words_of(name) or "marginoferror" in plain(name)


def cannot_be_weight(name: str) -> bool:
    last = ["", *words_of(name)][-1]
    is_code = last in CODE_WORDS - {"number"} or last in _CLASS_WORDS
    return is_code or is_coordinate(name) or is_error(name)


def side_of(name: str) -> int:
    """Return -1 if a name refers to origins, 1 if to destinations, and 0 if to neither."""
    for word in words_of(name):
        if _ORIGIN_WORDS.fullmatch(word):
            return -1
        if _DESTINATION_WORDS.fullmatch(word):
            return 1
    return 0


def is_flow(first: str, second: str, amount: str) -> bool:
    """Whether the names of two ends and a weight say that something goes from one to the other.

    >>> is_flow("from", "to", "trips"), is_flow("from", "to", "km"), is_flow("from", "to", "weight")
    (True, False, False)
    """
    ends = {*words_of(first), *words_of(second)}
    if side_of(first) * side_of(second) != -1 or len(ends & _GRAPH_ENDS) > 1:
        return False
    if "from" in ends and plain(amount) == "weight":  # as igraph writes any graph
        return False
    return not is_measure(amount) and _LINK_MEASURES.isdisjoint(words_of(amount))


def in_order(names: Sequence[str], pair: tuple[int, int]) -> tuple[int, int]:
    """Return two columns, swapped if their names say that the destination comes first."""
    first, second = pair
    return (second, first) if side_of(names[first]) > side_of(names[second]) else pair


def find_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The columns whose whole names say source and target, if there are such.

    >>> find_ends(["Id", "To_Node_Id", "FromNodeId"])
    (2, 1)
    """
    bare = [plain(name) for name in header]
    for suffix in ("$", "(nodeid|node|id|code)$", "name$"):
        pattern = re.compile(f"(?<=.){suffix}")
        names = [pattern.sub("", name) for name in bare]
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
    if not plain(given):
        return []
    return [at for at, name in enumerate(names) if plain(name) == plain(given)]


def reference(names: Sequence[str], at: int) -> str:
    """Name a column for an option: by its name if that is unambiguous, and else by number."""
    name = names[at]
    is_usable = name not in ("", "none", f"column {at + 1}") and "+" not in name
    return name if is_usable and names.count(name) == 1 else str(at + 1)

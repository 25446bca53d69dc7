"""What the names of columns say about them. Only whole, well-known words count."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WEIGHT_NAMES = (
    "weight", "count", "flow", "flows", "trips", "value", "volume", "amount", "movers", "n",
    "freq", "obsvalue",
)  # fmt: skip
_AMOUNTS = _set(
    "w weights counts frequency total commuters workers persons people passengers pax migrants "
    "journeys flights riders ridership visitors visits views students quantity tons tonnes "
    "anzahl pendler insgesamt flux flujo flusso fluxo aantal antal"
).union(WEIGHT_NAMES)
_ENDS = (
    ("source", "target"), ("origin", "dest"), ("origin", "destination"), ("orig", "dest"),
    ("from", "to"), ("src", "dst"), ("src", "dest"), ("source", "destination"), ("source", "dest"),
    ("child", "parent"), ("start", "end"), ("node1", "node2"), ("id1", "id2"), ("nodea", "nodeb"),
    ("id", "parent"),
)  # fmt: skip
# These tell the ends apart only within longer names, such as h_county and w_county.
_END_WORDS = {
    *_ENDS, ("o", "d"), ("h", "w"), ("home", "work"), ("y1", "y2"), ("pu", "do"),
    ("pickup", "dropoff"), ("departure", "arrival"), ("departure", "return"), ("origin", "target"),
    ("exporter", "importer"), ("residence", "work"), ("residence", "workplace"),
    ("previous", "current"), ("von", "nach"), ("origine", "destination"), ("origen", "destino"),
    ("origem", "destino"), ("origine", "destinazione"), ("sender", "receiver"),
    ("sending", "receiving"), ("entry", "exit"), ("pre", "post"),
}  # fmt: skip
_ONE_END_WORDS = {word for pair in _END_WORDS for word in pair}
_FILLERS = _set("place of")
# Words that tell which of two columns, or which side of a matrix, holds the origins.
_ORIGIN_WORDS = _set(
    "orig origin origins originating origine origen origem source sources src from start home "
    "previous prior ago birth export exports exporter exporters exporting sender sending citing "
    "entry boarding departure departures departing depart outla von quelle wohnort herkunft "
    "herkunftsland herkunftsort herkunftsgemeinde herkunftsgebiet herkunftskreis herkomst "
    "provenance"
)
_DESTINATION_WORDS = _set(
    "dest destination destinations destino destinazione target targets dst to end work workplace "
    "current import imports importer importers importing receiver receiving recipient cited exit "
    "alighting arrival arrivals arriving arrivee arrivée asylum inla nach ziel zielland zielort "
    "zielgemeinde zielgebiet zielkreis arbeitsort bestemming"
)
LONGITUDE_WORDS, LATITUDE_WORDS = _set("lon lng long longitude"), _set("lat latitude")
TIME_WORDS = _set(
    "year quarter month week day weekday hour date time datetime timestamp period started ended "
    "starttime stoptime jahr annee année año ano anno jaar år"
)
CODE_WORDS = _set("id code fips geoid number key iso")
_BESIDE_TIME_WORDS = _set("at of start end stop ref reference birth utc")
_CLASS_WORDS = _set("type label name mode class category sex gender purpose line route layer")
# What is measured on a link or a trip. It is no flow, though it could be a weight.
_LENGTHS = _set(
    "distance dist length km miles metres meters duration tripduration minutes seconds dauer "
    "speed age fare price"
)
_OTHER_MEASURES = _set("cost time hours capacity similarity correlation")
_RATIOS = _set("share percent percentage pct rate ratio rank")
_GRAPH_ENDS = _set("source src target dst")  # an edge's ends, with or without direction
_TOTALS = _set(
    "total totals subtotal sub-total grandtotal totaal totale totalt totalen gesamt insgesamt"
)
_TOTALS_ALONE = _set(
    "sum summe ensemble world wld w00 yhteensä razem ogółem celkem всего итого 合计 总计 合計 総数 "
    "계 합계"
)
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def plain(name: str) -> str:
    return "".join(_WORD.findall(name.casefold()))


def words_of(name: str) -> list[str]:
    """
    >>> words_of("PULocationID"), words_of("start station_id")
    (['pu', 'location', 'id'], ['start', 'station', 'id'])
    """
    return _WORD.findall(_HUMP.sub(" ", name).casefold())


def has_word(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(name))


def is_time(name: str) -> bool:
    return has_word(name, TIME_WORDS) and set(words_of(name)) <= TIME_WORDS | _BESIDE_TIME_WORDS


def is_length(name: str) -> bool:
    return has_word(name, _LENGTHS)


def is_measure(name: str) -> bool:
    return has_word(name, _LENGTHS | _OTHER_MEASURES)


def is_derived(name: str) -> bool:
    """Whether a column is of no account beside one of amounts."""
    return is_measure(name) or has_word(name, _RATIOS) or "%" in name


def is_amount(name: str) -> bool:
    return (has_word(name, _AMOUNTS) or plain(name) in _AMOUNTS) and not is_derived(name)


def is_code(name: str) -> bool:
    return ["", *words_of(name)][-1] in CODE_WORDS or plain(name).endswith(("fips", "code"))


def is_coordinate(name: str) -> bool:
    return has_word(name, LONGITUDE_WORDS | LATITUDE_WORDS)


def is_row_number(name: str) -> bool:
    stem = plain(name).rstrip("0123456789") if name.startswith("Unnamed") else plain(name)
    return stem.removesuffix("id") in _ROW_WORDS


_ROW_WORDS = {"", *_set("f object row edge link trip ride index unnamed")}


def is_error(name: str) -> bool:
    return "moe" in words_of(name) or "marginoferror" in plain(name)


def cannot_be_weight(name: str) -> bool:
    last = ["", *words_of(name)][-1]
    is_label = (is_code(name) and last != "number") or last in _CLASS_WORDS
    return is_label or is_coordinate(name) or is_error(name)


def is_total_word(text: str) -> bool:
    """
    >>> [is_total_word(text) for text in ("Grand Total", "All ages", "World", "World Trade Center")]
    [True, True, True, False]
    """
    words = text.casefold().rstrip(":").split() or [""]
    is_all = words[0] == "all" and not "".join(words[1:]).startswith("other")
    if is_all or words[0] in _TOTALS or words[-1] in _TOTALS:
        return True
    return len(words) == 1 and words[0] in _TOTALS_ALONE


def side_of(name: str) -> int:
    """Return -1 if a name refers to origins, 1 if to destinations, and 0 if to neither."""
    for word in words_of(name):
        if word in _ORIGIN_WORDS:
            return -1
        if word in _DESTINATION_WORDS:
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
    is_as_igraph_writes = "from" in ends and plain(amount) == "weight"
    return not is_as_igraph_writes and not is_measure(amount)


def find_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The columns whose whole names say source and target, if there are such.

    >>> find_ends(["Id", "To_Node_Id", "FromNodeId"])
    (2, 1)
    """
    names = [plain(name) for name in header]
    for suffix in ("", "nodeid", "node", "id", "code", "name"):
        for source, target in _ENDS:
            if source + suffix in names and target + suffix in names:
                return names.index(source + suffix), names.index(target + suffix)
    return None


def twin_columns(header: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs of columns whose names differ only in a word for the origin and the destination.

    >>> twin_columns(["flow", "end_lat", "start_lat", "c_orig", "c_dest", "destzone", "origzone"])
    [(2, 1), (3, 4), (6, 5)]
    """
    alike: dict[str, set[tuple[int, str]]] = {}
    for at, name in enumerate(header):
        for word, rest in _end_words_in(name):
            alike.setdefault(rest, set()).add((at, word))
    pairs = (pair for own in alike.values() for pair in permutations(own, 2))
    return sorted({(a, b) for (a, word), (b, other) in pairs if (word, other) in _END_WORDS})


@lru_cache(maxsize=4_096)
def _end_words_in(name: str) -> list[tuple[str, str]]:
    """Each word for an end that a name has or begins with, and the rest of the name."""
    words = [word for word in words_of(name) if word not in _FILLERS]
    joined = "".join(words)
    starts = {joined[:stop] for stop in range(2, 13)} & _ONE_END_WORDS
    whole = _ONE_END_WORDS.intersection(words if len(words) > 1 else ())
    return [
        *((word, joined.removeprefix(word)) for word in starts),
        *((word, "".join(own for own in words if own != word)) for word in whole),
    ]


def locate(given: str, names: Sequence[str]) -> list[int]:
    """The columns that a name or a number could mean."""
    if given in names:
        return [at for at, name in enumerate(names) if name == given]
    number = given.removeprefix("column ")  # for a table that has numbers as names
    if number.isdecimal() and len(number) < 9 and 1 <= int(number) <= len(names):
        return [int(number) - 1]
    return [at for at, name in enumerate(names) if plain(name) == plain(given) != ""]

"""The bundled outlines of US states, US counties and countries, and matching ids to them."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from unicodedata import combining, normalize

import numpy as np
import shapely
from shapely.geometry import shape

from explorer.data.dataset import Dataset
from explorer.data.geography.places import Place, Places
from explorer.errors import ExplorerError, some
from explorer.reading.tables.names import words_of

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the folder inside the package; a checkout has it at the top.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets/data"
ATLASES = {"us-states": "US states", "us-counties": "US counties", "countries": "countries"}
TERRITORIES = ("PR", "VI")
_MAX_PLACES, _MAX_COUNTRIES = 4_000, 300
_MIN_SHARE, _MIN_SHARE_AMONG_TOTALS = 0.8, 0.5
_MIN_BARE_NUMBERS = 20
_MIN_BARE_NAMES = 60
_COUNTY_YEAR = 2017
# FIPS codes of other years, and the county that each was renamed to, joined or split from.
_RENAMED_COUNTIES = {
    "2063": "2261", "2066": "2261", "2201": "2198", "2231": "2105", "2232": "2105", "2270": "2158",
    "2280": "2275", "12025": "12086", "30113": "30067", "46113": "46102", "51515": "51019",
    "51560": "51005", "51780": "51083",
}  # fmt: skip
# Connecticut's codes since 2022, which lie across its counties.
_PLANNING_REGIONS = {f"91{number}0" for number in range(1, 10)}
_SHORT = {"saint": "st", "republic": "rep", "democratic": "dem"}
_FILLER = re.compile(r"\b(the|and|county|parish|borough|census area|municipio|municipality)\b")


@lru_cache(maxsize=2 * _MAX_PLACES)
def loose_key(text: str) -> str:
    """Normalise a name or code: drop case, accents, punctuation and leading zeros.

    >>> loose_key("Côte d'Ivoire"), loose_key("06037"), loose_key("Saint Mary's County")
    ('cotedivoire', '6037', 'stmarys')
    """
    plain = "".join(c for c in normalize("NFKD", text.casefold()) if not combining(c))
    if number := re.fullmatch(r"(?:\d{7}us)?0*(\d+)(?:\.0)?", plain):  # 0500000US06037 too
        return number[1]
    return "".join(_SHORT.get(word, word) for word in words_of(_FILLER.sub("", plain))) or plain


@cache
def _features(atlas: str) -> tuple[dict[str, Any], ...]:
    """Load an atlas's features. Geometries stay unparsed text until they are needed."""
    with gzip.open(ASSETS / f"{atlas}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = (line.split("\t") for line in lines)
        return tuple(
            json.loads(properties) | {"geometry": geometry} for properties, geometry in rows
        )


@cache
def outlines(atlas: str) -> tuple[Place, ...]:
    return tuple(
        Place(feature["name"], feature["code"], shape(json.loads(feature["geometry"])))
        for feature in _features(atlas)
    )


def us_states() -> tuple[Place, ...]:
    """The 50 states and DC."""
    return tuple(place for place in outlines("us-states") if place.code not in TERRITORIES)


@cache
def _rows_by_key(atlas: str) -> dict[str, int]:
    rows = {key: row for row, feature in enumerate(_features(atlas)) for key in feature["keys"]}
    if atlas == "us-counties":
        rows |= {former: rows[present] for former, present in _RENAMED_COUNTIES.items()}
    return rows


def _match(ids: Sequence[str], atlas: str) -> list[int | None]:
    """Find each id's row in an atlas. Seek counties without a state in the likeliest one."""
    keys, rows = [loose_key(id_) for id_ in ids], _rows_by_key(atlas)
    state = ""
    if atlas == "us-counties" and not all(key in rows for key in keys):
        codes = [feature["code"].lower() for feature in _features("us-states")]
        counts = Counter(code for code in codes for key in keys if key + code in rows)
        best = [code for code, count in counts.items() if count == max(counts.values())]
        state = best[0] if len(best) == 1 else ""
    return [
        None if _is_marked_code(id_) else rows.get(key, rows.get(key + state))
        for id_, key in zip(ids, keys, strict=True)
    ]


def _is_marked_code(id_: str) -> bool:
    """Detect a publisher's own code, such as *ST for stateless, which is not São Tomé."""
    return len(id_) <= 4 and not id_.replace(".", "").isalnum()


def _match_share(ids: Sequence[str], atlas: str, least: float) -> float:
    """Return the share of ids in an atlas, or 0 if they may match by chance, as 1, 2, 3 do."""
    rows = [row for row in _match(ids, atlas) if row is not None]
    if atlas == "us-counties":
        known = len(rows) + sum(map(_is_planning_region, ids))
        is_known = bool(rows) and known >= least * len(ids)
        return known / len(ids) if is_known and _are_counties(ids, rows) else 0.0
    share = len(set(rows)) / len(ids)
    if all(len(id_) <= 2 for id_ in ids):  # most cantons have the letters of some country
        least = _MIN_SHARE
    if all(id_.isdecimal() for id_ in ids):
        are_codes = any(id_[0] == "0" for id_ in ids) or len(ids) >= _MIN_BARE_NUMBERS
        return share if are_codes and share > least + 0.15 else 0.0
    return share if share >= least else 0.0


def _are_counties(ids: Sequence[str], rows: list[int]) -> bool:
    """Tell counties from cities of the same names: counties adjoin, and cities are scattered."""
    says_so = any(re.search(r"\d|\b(county|parish|borough)\b", id_, re.IGNORECASE) for id_ in ids)
    if says_so or len(rows) >= _MIN_BARE_NAMES:
        return True
    shapes = [outlines("us-counties")[row].shape for row in rows]
    first, second = shapely.STRtree(shapes).query(shapes, "dwithin", distance=0.01)
    return 3 * len(set(first[first != second])) >= 2 * len(rows)


def _best_atlases(ids: Sequence[str], least: float = _MIN_SHARE) -> list[str]:
    if not 2 < len(ids) <= _MAX_PLACES:
        return []
    shares = {atlas: _match_share(ids, atlas, least) for atlas in ATLASES}
    return [atlas for atlas, share in shares.items() if 0 < share == max(shares.values())]


def countries_of(ids: Sequence[str]) -> dict[str, int]:
    """The number of the country that each id names. Short ones could be codes of anything."""
    names = [id_ for id_ in ids[:_MAX_COUNTRIES] if len(id_) > 3]
    rows = _match(names, "countries")
    return {name: row for name, row in zip(names, rows, strict=True) if row is not None}


def unplaced_among_placed(ids: Sequence[str]) -> list[int]:
    """The positions of the ids that an atlas lacks, if it has most of them."""
    best = _best_atlases(ids, _MIN_SHARE_AMONG_TOTALS)
    rows = _match(ids, best[0]) if best else []
    return [at for at, row in enumerate(rows) if row is None and not _is_planning_region(ids[at])]


def _is_planning_region(id_: str) -> bool:
    return id_.lstrip("0") in _PLANNING_REGIONS


def atlas_names(ids: Sequence[str], places: Places) -> Places:
    """Name the user's own shapes as an atlas does, if it has the same ids in the same spots."""
    for atlas in _best_atlases(ids):
        known, nodes = outlines(atlas), list(places.nodes)
        rows = {node: row for node, row in enumerate(_match(ids, atlas)) if row is not None}
        theirs = shapely.envelope([known[row].shape for row in rows.values()])
        if shapely.intersects(shapely.envelope(places.shapes[list(rows)]), theirs).mean() > 0.5:
            for node, row in rows.items():
                nodes[node] = known[row]._replace(shape=nodes[node].shape)
            return replace(places, nodes=tuple(nodes))
    return places


def on_any_atlas(dataset: Dataset, may_have_totals: bool = False) -> Dataset:
    """Give outlines to a data set whose ids are clearly those of one atlas."""
    least = _MIN_SHARE_AMONG_TOTALS if may_have_totals else _MIN_SHARE
    best = _best_atlases(dataset.flows.ids, least)
    if len(best) > 1:
        note = f"The ids match both {' and '.join(best)}. For a map, set the option places to one."
        return replace(dataset, notes=(*dataset.notes, note))
    return on_atlas(dataset, best[0]) if best else dataset


def on_atlas(dataset: Dataset, atlas: str) -> Dataset:
    """Give outlines and full names to the ids that an atlas knows."""
    ids, known = dataset.flows.ids, outlines(atlas)
    rows = _match(ids, atlas)
    used = Counter(row for row in rows if row is not None)
    if not used:
        raise ExplorerError(f"None of {some(ids)} is a name or code of {ATLASES[atlas]}.")
    notes = [f"Drawn on the bundled outlines of {ATLASES[atlas]} (option: places)."]
    twice = [id_ for id_, row in zip(ids, rows, strict=True) if row is not None and used[row] > 1]
    if twice:
        notes.append(f"Ids that share an outline with another: {some(twice)}.")
    if atlas == "us-counties" and None in rows:
        notes.append(f"The outlines are those of {_COUNTY_YEAR}, so later codes have none.")
    around = [known[row] for row in _backdrop_rows(atlas, list(used)) if row not in used]
    placed = [None if row is None else known[row] for row in rows]
    return dataset.with_places(Places.of(ids, placed, around), notes)


def _backdrop_rows(atlas: str, used: list[int]) -> list[int]:
    """Choose the backdrop: all states, the counties of the same states, or nearby countries."""
    features = _features(atlas)
    if atlas == "us-states":
        return [row for row, state in enumerate(features) if state["code"] not in TERRITORIES]
    if atlas == "us-counties":
        states = {features[row]["state"] for row in used}
        return [row for row, county in enumerate(features) if county["state"] in states]
    points = shapely.point_on_surface([place.shape for place in outlines(atlas)])
    lon, lat = shapely.get_coordinates(points).T
    turned = (lon - np.angle(np.exp(1j * np.radians(lon[used])).sum(), deg=True) + 180) % 360
    inside = [
        (axis > axis[used].min() - 3) & (axis < axis[used].max() + 3) for axis in (turned, lat)
    ]
    is_global = np.ptp(turned[used]) > 150
    return np.flatnonzero((inside[0] & inside[1]) | (is_global & (lat > -60))).tolist()

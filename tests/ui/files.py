"""Small files, good and wrong, as visitors drop them."""

import io
import zipfile
from functools import cache
from itertools import permutations

import explorer as ex
from explorer.exports.saved.archive import saved_content

TOWNS = ("Ayr", "Bath", "Cork", "Deal", "Ely", "Frome")


def _trips(at, to, year):
    is_near = (at < 3 + year % 2) == (to < 3 + year % 2)
    return (40 if is_near else 2) + (at * 5 + to) % 7


def _word_file():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", "<document/>")
        archive.writestr("word/styles.xml", "<styles/>")
    return packed.getvalue()


_PAIRS = list(permutations(range(6), 2))
BY_YEAR = "\n".join(
    ["from,to,year,trips"]
    + [f"{TOWNS[a]},{TOWNS[b]},{y},{_trips(a, b, y)}" for y in (2020, 2021) for a, b in _PAIRS]
).encode()
FLOWS = "\n".join(
    ["from,to,trips", *(f"{TOWNS[a]},{TOWNS[b]},{_trips(a, b, 0)}" for a, b in _PAIRS)]
).encode()
ELSEWHERE = b"from,to,trips\nx,y,5\ny,z,4\nz,x,3\ny,x,2\n"
PLACES = "\n".join(
    ["id,lat,lon", *(f"{town},{50 + at % 3},{at // 2}" for at, town in enumerate(TOWNS))]
).encode()
DISTANCES = "\n".join(
    ["from,to,minutes", *(f"{TOWNS[a]},{TOWNS[b]},{10 * abs(a - b)}" for a, b in _PAIRS)]
).encode()
GROUPS = "\n".join(
    ["place,group", *(f"{town},{'AB'[at % 2]}" for at, town in enumerate(TOWNS))]
).encode()
PICTURE, WORD = b"\x89PNG\r\n\x1a\n\0\0\0", _word_file()
SHAPES = b'{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}}'


@cache
def saved_trees():
    return saved_content(ex.evolve(ex.load("karate"), method="paper", seed=5, generations=4)).data


@cache
def saved_regions():
    regions = ex.cut_regions(ex.infer_regions(ex.load("florentine"), effort=0.05), k=3)
    return saved_content(regions.renamed({1: "Saved name"})).data

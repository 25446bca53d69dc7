"""A file's role follows from what it holds."""

import io
import zipfile
from itertools import permutations

import pytest

import explorer as ex
from explorer.reading.file import File
from explorer.reading.roles import role_of, with_shapefiles_packed
from tests.ui import files

SPOTS = dict(zip("abcdef", (0, 3, 7, 12, 20, 31), strict=True))


def matrix(cell):
    rows = [",".join([a, *(str(cell(SPOTS[a], x)) for x in SPOTS.values())]) for a in SPOTS]
    return "\n".join([",".join(["", *SPOTS]), *rows])


def pairs(header, times=1):
    rows = [f"{a},{b},{abs(SPOTS[a] - SPOTS[b])}" for a, b in permutations(SPOTS, 2)]
    return "\n".join([header, *rows * times])


CASES = {
    "towns.csv": ("places", "id,name,lat,lon,lad\n1,p,50,1,x\n2,q,51,2,x\n3,r,52,3,y"),
    "grid.csv": ("places", "zone,x,y\np,5,1\nq,6,2\nr,7,3"),
    "docks.csv": ("places", "id,start_date,end_date,lat,lon\np,2001,2002,50,1\nq,2001,2003,51,2"),
    "typo.csv": ("places", "id,lat,lon\np,50,1\nq,north,2"),
    "wkt.csv": ("places", "id,shape\np,POINT (1 2)\nq,POINT (2 3)"),
    "a.json": ("places", files.SHAPES.decode()),
    "trips.csv": ("flows", "from,to,lat,lon\np,q,50,1\nq,r,51,2"),
    "letters.csv": ("flows", "x,y,5\ny,z,4\nz,x,3"),
    "roads.csv": ("flows", "from,to,km\na,b,5\nb,c,4\nc,d,3"),
    "rides.csv": ("flows", pairs("from,to,minutes", times=2)),
    "counts.csv": ("flows", pairs("from,to,trips")),
    "od.csv": ("flows", matrix(lambda a, b: 900 // abs(a - b) if a != b else 0)),
    "open-quote.csv": ("flows", 'from,to\n"a,b\nb,c'),
    "drive.csv": ("distances", pairs("from,to,minutes")),
    "square.csv": ("distances", matrix(lambda a, b: abs(a - b))),
    "travel_times.csv": ("distances", matrix(lambda a, b: abs(a - 2 * b))),
}


@pytest.mark.parametrize("name", CASES)
def test_role(name):
    role, text = CASES[name]
    assert role_of(File(name, text.encode())) == role


@pytest.mark.parametrize(("data", "words"), [(files.WORD, "Word"), (files.PICTURE, "neither text")])
def test_what_is_no_data_has_no_role(data, words):
    with pytest.raises(ex.ExplorerError, match=words):
        role_of(File("a", data))


def test_the_parts_of_a_shapefile_become_one_file():
    names = ("a.dbf", "a.csv", "a.shp", "a.prj", "b.dbf")
    *others, packed = with_shapefiles_packed([File(name, b"x") for name in names])
    assert [file.name for file in others] == ["a.csv", "b.dbf"] and role_of(packed) == "places"
    assert zipfile.ZipFile(io.BytesIO(packed.data)).namelist() == ["a.dbf", "a.shp", "a.prj"]

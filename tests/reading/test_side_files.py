import gzip
import json

import pytest

import explorer as ex
from explorer.cli.main import main

# Too few accents to tell the code page by.
FLOWS = "from,to\nTromsø,Oslo\nBodø,Oslo\nOslo,Ålesund\n"
PLACES = "id,name,lat,lon\n1,Pont à Mousson,48.9,6.05\n2,Nancy,48.7,6.2\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("own", ["cp1252", "utf-8", "utf-16"])
def test_the_encoding_reaches_places_that_are_not_unicode(write, own, pack):
    places = write(pack(PLACES.encode(own)), "places.csv")
    data = ex.load(write("1,2\n2,1\n"), places, encoding="cp1252")
    assert data.names == ("Pont à Mousson", "Nancy")
    assert (f"Places in places.csv: Read as {own} text" in " ".join(data.notes)) == (own != "utf-8")


def test_flows_in_unicode_leave_the_code_page_of_places_to_be_detected(write):
    places = write(PLACES.replace("Pont à Mousson", "Москва").encode("cp1251"), "places.csv")
    assert ex.load(write("1,2\n2,1\n"), places, encoding="utf-8").names[0] == "Москва"


def test_the_encoding_reaches_distances_and_groups(write):
    flows = write("from,to\nTromsø,Bodø\n".encode("cp1252"))
    distances = write("from,to,km\nTromsø,Bodø,325\n".encode("cp1252"), "km.csv")
    groups = write("id,side\nTromsø,Ålesund\nBodø,Oslo\n".encode("cp1252"), "groups.csv")
    data = ex.load(flows, distances=distances, encoding="cp1252")
    assert data.place_distances().max() == 325
    expected = {"Tromsø": "Ålesund", "Bodø": "Oslo"}
    assert ex.load_groups(data, groups).to_dict() == expected
    in_unicode = ex.load(write("from,to\nTromsø,Bodø\n"))
    assert ex.load_groups(in_unicode, groups, encoding="cp1252").to_dict() == expected


def test_the_encoding_reaches_a_tree(write, capsys):
    path = str(write(FLOWS.encode("cp1252")))
    assert main(["score", path, path, "--encoding=cp1252"]) == 0
    assert json.loads(capsys.readouterr().out)["stretch"] == 1

"""Rebuild assets/data from the npm packages vega-datasets, us-atlas and world-atlas.

npm install --prefix FOLDER vega-datasets@3.3.1 us-atlas@3.0.1 world-atlas@2.0.2
pip install pycountry
python assets/build_data.py FOLDER/node_modules
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
import pycountry
import pyogrio.raw
import shapely
from shapely.geometry import mapping

from explorer.data.geography.antimeridian import within_one_turn
from explorer.reading.places.atlas import loose_key

OUT = Path(__file__).parent / "data"

# FIPS numbers with their postal codes: the states, DC, and the territories that have flights.
FIPS_CODES = """
01AL 02AK 04AZ 05AR 06CA 08CO 09CT 10DE 11DC 12FL 13GA 15HI 16ID 17IL 18IN 19IA 20KS 21KY 22LA 23ME
24MD 25MA 26MI 27MN 28MS 29MO 30MT 31NE 32NV 33NH 34NJ 35NM 36NY 37NC 38ND 39OH 40OK 41OR 42PA 44RI
45SC 46SD 47TN 48TX 49UT 50VT 51VA 53WA 54WV 55WI 56WY 72PR 78VI
"""


# Names in common use that neither Natural Earth nor ISO 3166 has.
OTHER_NAMES = {
    "GB": ["UK", "Great Britain"], "GR": ["EL"], "TR": ["Turkiye"], "CI": ["Ivory Coast"],
    "KR": ["Korea", "Korea, Rep.", "Republic of Korea"], "CZ": ["Czech Republic"], "MM": ["Burma"],
    "CD": ["DR Congo", "Democratic Republic of the Congo", "Congo, Dem. Rep."], "SZ": ["Swaziland"],
    "CG": ["Congo, Rep."], "CV": ["Cape Verde"], "TL": ["East Timor"], "EG": ["Egypt, Arab Rep."],
    "IR": ["Iran, Islamic Rep."], "AE": ["UAE"], "Kosovo": ["XK", "XKX"], "DC": ["Washington DC"],
}  # fmt: skip
# As the World Bank and the UN write them, and Comtrade's own codes.
STATISTICAL_NAMES = {
    "HK": ["Hong Kong SAR, China", "China, Hong Kong SAR"], "LA": ["Lao PDR"],
    "MO": ["Macao SAR, China", "China, Macao SAR"], "MK": ["Macedonia, FYR"], "VA": ["Holy See"],
    "FM": ["Micronesia, Fed. Sts.", "Micronesia (Fed. States of)"], "VE": ["Venezuela, RB"],
    "PS": ["West Bank and Gaza"], "FO": ["Faeroe Islands"], "VI": ["United States Virgin Islands"],
    "KP": ["Dem. People's Republic of Korea", "Korea, Dem. People's Rep.", "Korea, Dem. Rep."],
    "WF": ["Wallis and Futuna Islands"], "CD": ["Dem. Rep. of the Congo"], "YE": ["Yemen, Rep."],
    "TZ": ["United Republic of Tanzania", "United Rep. of Tanzania"],
    "BE": ["58"], "FR": ["251"], "IT": ["381"], "TW": ["490"], "NO": ["579"], "IN": ["699"],
    "ZA": ["711"], "CH": ["757"], "US": ["842"],
}  # fmt: skip
Outline = tuple[dict[str, Any], shapely.Geometry]


def read_layer(path: Path, name: str) -> list[tuple[str, str, shapely.Geometry]]:
    """Code, name and shape, with the shapes of one code united."""
    found: dict[str, tuple[str, str, shapely.Geometry]] = {}
    _, _, shapes, fields = pyogrio.raw.read(path, layer=name)
    for code, title, shape in zip(*fields, shapely.from_wkb(shapes, on_invalid="fix"), strict=True):
        shape = shapely.set_precision(within_one_turn(shape), 0.001)
        _, title, earlier = found.get(code or title, (code, title, shape))
        if not shape.is_empty:
            found[code or title] = code or "", title, shape | earlier
    return sorted(found.values(), key=lambda row: row[:2])


def outline(name: str, code: str, keys: list[str], shape: shapely.Geometry, **more: str) -> Outline:
    return {
        "name": name,
        "code": code,
        "keys": sorted({loose_key(key) for key in keys if key}),
        **more,
    }, shape


def counties(path: Path, states: dict[str, tuple[str, str]]) -> list[Outline]:
    rows = [row for row in read_layer(path, "counties") if row[0][:2] in states]
    # Simplification leaves nothing of Falls Church, so it gets a square of its size.
    square = shapely.box(-77.188, 38.874, -77.162, 38.895)
    rows = [
        (fips, name, shape - square if shape.intersects(square) else shape)
        for fips, name, shape in rows
    ]
    rows = sorted([*rows, ("51610", "Falls Church", square)], key=lambda row: row[:2])
    times = Counter((fips[:2], name) for fips, name, _ in rows)
    outlines = []
    for fips, name, shape in rows:
        state = states[fips[:2]]
        is_city = int(fips[2:]) >= 510 and state[0] in ("MD", "MO", "NV", "VA")
        # Where a county and an independent city share a name, the bare name is the county's.
        names = [name] * (not is_city or times[fips[:2], name] == 1) + [f"{name} city"] * is_city
        keys = [fips, *(f"{county}, {where}" for county in names for where in state)]
        outlines.append(outline(f"{names[0]}, {state[0]}", names[0], keys, shape, state=state[0]))
    return outlines


def countries(path: Path) -> list[Outline]:
    outlines = []
    for number, name, shape in read_layer(path, "countries"):
        iso = pycountry.countries.get(numeric=number) if number else None
        fields = dict(iso or {})
        code = fields.get("alpha_2", name)
        others = [*OTHER_NAMES.get(code, []), *STATISTICAL_NAMES.get(code, [])]
        keys = [name, *others, *(v for k, v in fields.items() if k != "flag")]
        title = (
            fields.get("name", name) if "." in name and "," not in fields.get("name", "") else name
        )
        outlines.append(outline(title, code, keys, shape))
    return outlines


def write_atlas(name: str, outlines: list[Outline]) -> None:
    """One line a place: its properties, a tab, and its GeoJSON geometry."""
    lines = (
        "\t".join(json.dumps(part, separators=(",", ":")) for part in (properties, mapping(shape)))
        for properties, shape in outlines
    )
    (OUT / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def main(packages: Path) -> None:
    codes = {entry[:2]: entry[2:] for entry in FIPS_CODES.split()}
    rows = [r for r in read_layer(packages / "us-atlas/states-10m.json", "states") if r[0] in codes]
    states = {fips: (codes[fips], name) for fips, name, _ in rows}
    outlines = [
        outline(
            name,
            codes[fips],
            [fips, name, codes[fips], f"US-{codes[fips]}", *OTHER_NAMES["DC"] * (fips == "11")],
            shape,
        )
        for fips, name, shape in rows
    ]
    write_atlas("us-states", outlines)
    write_atlas("us-counties", counties(packages / "us-atlas/counties-10m.json", states))
    write_atlas("countries", countries(packages / "world-atlas/countries-50m.json"))

    vega = packages / "vega-datasets" / "data"
    flights = pd.read_csv(vega / "flights-airport.csv")
    airports = pd.read_csv(vega / "airports.csv").set_index("iata")
    airports = airports.loc[sorted({*flights["origin"], *flights["destination"]})]
    # Four airports come without a city or a state; their coordinates give the state.
    for code, airport in airports[airports["state"].isna()].iterrows():
        point = shapely.Point(airport["longitude"], airport["latitude"])
        nearest = min(outlines, key=lambda outline: outline[1].distance(point))
        airports.loc[code, ["city", "state"]] = airport["name"], nearest[0]["code"]
    columns = ["city", "state", "latitude", "longitude"]
    airports[columns].to_csv(OUT / "us-airports.csv", lineterminator="\n")
    flights.to_csv(OUT / "us-flights-2008.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Rebuild assets/data from the npm packages vega-datasets 3.3.1 and us-atlas 3.0.1.

npm install --prefix FOLDER vega-datasets@3.3.1 us-atlas@3.0.1
python assets/build_data.py FOLDER/node_modules
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from shapely.geometry import mapping

OUT = Path(__file__).parent / "data"

# FIPS numbers with their postal codes: the states, DC, and the territories that have flights.
FIPS_CODES = """
01AL 02AK 04AZ 05AR 06CA 08CO 09CT 10DE 11DC 12FL 13GA 15HI 16ID 17IL 18IN 19IA 20KS 21KY 22LA 23ME
24MD 25MA 26MI 27MN 28MS 29MO 30MT 31NE 32NV 33NH 34NJ 35NM 36NY 37NC 38ND 39OH 40OK 41OR 42PA 44RI
45SC 46SD 47TN 48TX 49UT 50VT 51VA 53WA 54WV 55WI 56WY 72PR 78VI
"""


def read_outlines(path: Path) -> list[tuple[dict[str, str], shapely.Geometry]]:
    topology = json.loads(path.read_text(encoding="utf-8"))
    scale, translate = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + translate for arc in topology["arcs"]]
    codes = {entry[:2]: entry[2:] for entry in FIPS_CODES.split()}

    def ring(numbers: list[int]) -> np.ndarray:
        return np.vstack([arcs[n] if n >= 0 else arcs[~n][::-1] for n in numbers])

    outlines = []
    for state in topology["objects"]["states"]["geometries"]:
        if state["id"] in codes:
            parts = state["arcs"] if state["type"] == "MultiPolygon" else [state["arcs"]]
            shape = shapely.MultiPolygon([shapely.Polygon(ring(part[0])) for part in parts])
            shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
            properties = {"code": codes[state["id"]], "fips": state["id"], **state["properties"]}
            outlines.append((properties, shapely.set_precision(shape, 0.001)))
    return sorted(outlines, key=lambda outline: outline[0]["fips"])


def main(packages: Path) -> None:
    outlines = read_outlines(packages / "us-atlas" / "states-10m.json")
    features = [
        {"type": "Feature", "properties": properties, "geometry": mapping(shape)}
        for properties, shape in outlines
    ]
    collection = {"type": "FeatureCollection", "features": features}
    (OUT / "us-states.geojson").write_text(json.dumps(collection, separators=(",", ":")), "utf-8")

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

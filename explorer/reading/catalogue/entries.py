"""Each data set of the catalogue, and where it comes from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from urllib.parse import unquote

from explorer.data.dataset import Dataset, Recipe
from explorer.errors import require_choice
from explorer.reading.building import build_dataset
from explorer.reading.catalogue import bundled
from explorer.reading.catalogue.download import Progress, Remote, fetch, find
from explorer.reading.file import File
from explorer.reading.opening import read_links
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import on_atlas
from explorer.reading.tables.census import read_census
from explorer.reading.tables.workbook import read_sheets

MIGRATION_YEARS = (*range(2005, 2020), *range(2021, 2025))
_MIGRATION_FILES = {
    2022: "State_to_State_Migration_Table_2022_T13_updated_2024_06_27.xlsx",
    2023: "State_to_State_Migration_Table_2023_T13.xlsx",
    2024: "State_to_State_Migration_Table_2024_T13.xlsx",
}
_WIKISPEEDIA = ReadOptions(
    layout="edges", header="no", separator="tab", encoding="utf-8", ids="text", totals="include"
)


@dataclass(frozen=True)
class Entry:
    """A data set's description, and either a function that builds it or its download address."""

    label: str
    credit: str
    origin: Callable[[], Dataset] | Remote

    @property
    def at_hand(self) -> bool:
        """Whether it loads without a download."""
        return not isinstance(self.origin, Remote) or find(self.origin.file_name) is not None


def load_entry(name: str, progress: Progress | None = None) -> Dataset:
    """Load a data set of the catalogue, fetching it first if need be."""
    entry = CATALOGUE[name]
    if isinstance(entry.origin, Remote):
        dataset = entry.origin.read(find(entry.origin.file_name) or fetch(entry.origin, progress))
    else:
        dataset = entry.origin()
    return replace(dataset, title=name, credit=entry.credit, recipe=Recipe(name))


def at_hand(name: str) -> bool:
    """Tell whether a data set of the catalogue loads without a download.

    Parameters
    ----------
    name : str
        A name in the catalogue, such as "wikipedia".

    Returns
    -------
    bool
        True if it is bundled, in the cache, or in the folder that `EXPLORER_DATA_DIR` names.

    Examples
    --------
    >>> import explorer as ex
    >>> ex.at_hand("karate")
    True
    """
    return CATALOGUE[require_choice("The name", name, CATALOGUE)].at_hand


def label_of(dataset: Dataset) -> str:
    """Return the name that the app shows for a data set."""
    name, comma, sample = dataset.title.partition(",")
    is_listed = dataset.credit and name in CATALOGUE
    if not is_listed:
        return dataset.title
    parts = {"lengths": dataset.lengths, "demand": dataset.demand}
    given = " and ".join(word for word, part in parts.items() if part is not None)
    return CATALOGUE[name].label + (given and f" with {given}") + comma + sample


def load_categories(dataset: Dataset) -> dict[str, list[tuple[str, ...]]]:
    """Each Wikipedia article's paths in the category tree; nothing for other data."""
    path = find("categories.tsv") if dataset.credit == CATALOGUE["wikipedia"].credit else None
    categories: dict[str, list[tuple[str, ...]]] = {}
    if path:
        links = read_links(File.at(path), _WIKISPEEDIA)
        for article, category in zip(links.sources.tolist(), links.targets.tolist(), strict=True):
            categories.setdefault(article, []).append(tuple(category.split(".")))
    return categories


def _read_wikispeedia(path: Path) -> Dataset:
    dataset = build_dataset(path.name, read_links(File.at(path), _WIKISPEEDIA))
    return replace(dataset, names=tuple(unquote(id_).replace("_", " ") for id_ in dataset.names))


def _read_undirected(path: Path) -> Dataset:
    links = read_links(File.at(path), ReadOptions(layout="edges", encoding="utf-8"))
    return build_dataset(path.name, replace(links, directed=False))


def read_migration(path: Path) -> Dataset:
    links = read_census(next(iter(read_sheets(File.at(path)).values())), ReadOptions())
    return on_atlas(build_dataset(path.name, links), "us-states")


def _read_county_commuting(path: Path) -> Dataset:
    source, target = (f"{end}_state_fips+{end}_county_fips" for end in "hw")
    options = ReadOptions(source=source, target=target, weight="flow", totals="include")
    links = read_links(File.at(path), options)
    links = links.noting("The rows without a county of work are those of workplaces abroad.")
    return on_atlas(build_dataset(path.name, links), "us-counties")


def _migration(year: int) -> Entry:
    name = _MIGRATION_FILES.get(year, f"State_to_State_Migrations_Table_{year}.xls")
    name = name.lower() if year < 2014 else name
    folder = "https://www2.census.gov/programs-surveys/demo/tables/geographic-mobility"
    return Entry(
        f"US migration, {year}",
        f"US Census Bureau, American Community Survey {year}",
        Remote(name, f"{folder}/{year}/state-to-state-migration/{name}", None, read_migration),
    )


_FLIGHTS = "US Bureau of Transportation Statistics, 2008"
CATALOGUE = MappingProxyType(
    {
        "karate": Entry("Karate club", "Zachary 1977", bundled.karate),
        "les-miserables": Entry("Les Misérables", "Knuth 1993", bundled.les_miserables),
        "florentine": Entry("Florentine families", "Padgett and Ansell 1993", bundled.florentine),
        "grid": Entry("Grid, 20 × 20", "generated", bundled.grid),
        "scale-free": Entry(
            "Scale-free, 100,000", "generated (Barabási–Albert)", bundled.scale_free
        ),
        "us-airports": Entry("US airports", _FLIGHTS, bundled.us_airports),
        "us-state-flights": Entry("Flights between US states", _FLIGHTS, bundled.us_state_flights),
        "wikipedia": Entry(
            "Wikipedia",
            "Wikispeedia: West, Pineau and Precup 2009; West and Leskovec 2012",
            Remote(
                "links.tsv",
                "https://snap.stanford.edu/data/wikispeedia/wikispeedia_paths-and-graph.tar.gz",
                "97697096f5d2dcb77aa69e3992305c6c561de89edb9fb10b5ad9feaf8ba534d5",
                _read_wikispeedia,
                members=tuple(
                    f"wikispeedia_paths-and-graph/{name}.tsv" for name in ("links", "categories")
                ),
            ),
        ),
        "wikipedia-sample": Entry(
            "Wikipedia sample",
            "John, Granitzer and Helic 2016",
            Remote(
                "wiki-sample.txt",
                "https://raw.githubusercontent.com/Leative/STOA/"
                "2a079dacee8f2b95fa2f9f5f0620ba595a2dec1a/wiki-sample.txt",
                "e92b2b1141a1e752739d42b90af73c723590c7ce11cbd0c98013fa638fdc1d4f",
                _read_undirected,
            ),
        ),
        "facebook": Entry(
            "Facebook",
            "SNAP ego-Facebook: McAuley and Leskovec 2012",
            Remote(
                "facebook_combined.txt",
                "https://snap.stanford.edu/data/facebook_combined.txt.gz",
                "125e84db872eeba443d270c70315c256b0af43a502fcfe51f50621166ad035d7",
                _read_undirected,
            ),
        ),
        "us-county-commuting": Entry(
            "US county commuting",
            "US Census Bureau, American Community Survey 2009-2013, as converted by Foote, "
            "Kutzbach and Vilhuber",
            Remote(
                "jtw2009_2013.csv",
                "https://raw.githubusercontent.com/larsvilhuber/MobZ/"
                "4a522cf278928bfe5f730c9e1919cdeb7abb9d3e/raw/jtw2009_2013.csv",
                "a030e53dfad891184d8ac94741f26294d12dd34606ddbf3ad238b3002692fa46",
                _read_county_commuting,
            ),
        ),
        "us-migration": _migration(2019),
        **{f"us-migration-{year}": _migration(year) for year in MIGRATION_YEARS},
    }
)

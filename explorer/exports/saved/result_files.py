"""The files that the commands write into their output folder."""

from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.errors import ExplorerError
from explorer.exports.pages.embedding import MOST_NODES
from explorer.exports.saved.archive import SAVED_NAME, saved_content
from explorer.exports.tables.menu_files import (
    advice_stems,
    advice_tables,
    menu_json,
    menu_notices,
    menu_page,
    menu_table,
    unreached_table,
    why_no_menu,
)
from explorer.exports.tables.menu_lists import markdown_list, mkdocs_nav
from explorer.exports.tables.partition_files import HISTORY_STEMS, history_tables, json_rows
from explorer.exports.tables.region_files import pairs_table
from explorer.exports.tables.travel_files import geojson_content, load_table
from explorer.exports.tables.tree_files import edge_table
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.partition import Partition, recut, rule_baseline, scores_beside
from explorer.regions.periods.tracking import RegionHistory
from explorer.stopping import StoppableThreads
from explorer.trees.run import Run
from explorer.writing import Content, csv_content, json_content

SUMMARY_NAME = "summary.json"
RUN_NAMES = ("tree.csv", "history.csv", SUMMARY_NAME, SAVED_NAME)  # of every run
_MENU_DOCUMENTS = {
    "menu.json": menu_json,
    "menu.html": menu_page,
    "menu.md": markdown_list,
    "menu.yml": mkdocs_nav,
}
_OF_SHAPES = ("map.html", "regions.geojson")


def run_names(network: Network) -> list[str]:
    """The files that `run_files` may make."""
    menu = [] if network.root is None else ["menu.csv", *_MENU_DOCUMENTS]
    menu += [f"{stem}.csv" for stem in advice_stems(network)]
    unreached = ["unreached.csv"] if network.constraints.unreached else []
    loads = ["loads.csv", "loads.geojson"][: 2 if network.places else 1]
    return [*RUN_NAMES, *menu, *unreached, *(loads if network.is_weighted else [])]


def run_files(run: Run) -> dict[str, Content]:
    tables = {"tree.csv": edge_table(run.best), "history.csv": run.history.reset_index()}
    documents = {}
    if run.network.root is not None and not why_no_menu(run.best):
        tables["menu.csv"] = menu_table(run.best)
        documents = {name: write(run.best) for name, write in _MENU_DOCUMENTS.items()}
    tables |= {f"{stem}.csv": make() for stem, make in advice_tables(run).items()}
    if run.network.is_weighted:
        tables["loads.csv"] = load_table(run.best)
        if run.network.places:
            documents["loads.geojson"] = geojson_content(run.best)
    if run.unreached:
        tables["unreached.csv"] = unreached_table(run.best)
    return _files(run, tables, run.summary(), documents)


def run_notices(run: Run) -> list[str]:
    return [] if run.network.root is None else menu_notices(run.best)


def wants_report(outputs: RegionOutputs, annotations: Annotations) -> bool:
    return outputs.report or outputs.cut.k is None or annotations != Annotations()


def hierarchy_names(
    dataset: Dataset, outputs: RegionOutputs, annotations: Annotations
) -> list[str]:
    """The files that `hierarchy_files` will make."""
    optional = {"pairs.csv": outputs.pairs, "stability.csv": outputs.check}
    names = ["regions.csv", *(name for name, is_wanted in optional.items() if is_wanted)]
    names += [f"{stem}.csv" for stem in HISTORY_STEMS if dataset.periods]
    if wants_report(outputs, annotations):
        names += _report_names(dataset, outputs.cut, annotations)
    return [*names, SUMMARY_NAME, SAVED_NAME]


def _report_names(dataset: Dataset, cut: Cut, annotations: Annotations) -> list[str]:
    names = ["region-table.csv", "region-flows.csv", "scores.csv", "leaning.csv"]
    if annotations.edits_at(cut):
        names.append("edits.csv")
    if annotations.compared:
        names += ["compared-table.csv", "differences.csv"]
    if dataset.places:
        names += ["regions.geojson", "map.pdf", "map.png"]
    if len(dataset.names) <= MOST_NODES:
        names.append("map.html")
    return names


def hierarchy_files(
    regions: Partition, check: Check | None, history: RegionHistory | None
) -> dict[str, Content]:
    """What the `outputs` of the regions' hierarchy ask for."""
    hierarchy = regions.hierarchy
    assert hierarchy
    outputs, counts = hierarchy.outputs, hierarchy.outputs.counts
    cuts = {f"k{k}": Cut(k) for k in counts}
    if outputs.level is not None:
        cuts["level"] = Cut(level=outputs.level)
    if regions.cut.rule:
        cuts["rule"] = regions.cut
    partitions = {
        name: regions if cut == regions.cut else recut(regions, cut) for name, cut in cuts.items()
    }
    sections = {name: own.numbers for name, own in partitions.items()}
    tables = {"regions.csv": pd.DataFrame(sections, hierarchy.ids).reset_index()}
    given = {f"k{k}": hierarchy.capped_k(k) for k in counts}
    summary: dict[str, Any] = hierarchy.summary() | {"regions_given": given}
    if hierarchy.outputs.pairs:
        tables["pairs.csv"] = pairs_table(hierarchy)
    if check:
        stability = pd.DataFrame({name: own.place_stability for name, own in partitions.items()})
        tables["stability.csv"] = stability.set_axis(hierarchy.ids).reset_index()
        summary |= {
            "verdict": check.verdict,
            "suggested_k": check.suggested_k,
            "stability": {name: own.stability for name, own in partitions.items()},
            "held_out_deviance": check.models.to_dict(),
            "by_k": check.by_k.reset_index().to_dict("records"),
        }
    if history:
        tables |= {f"{stem}.csv": make() for stem, make in history_tables(history).items()}
    if not wants_report(outputs, regions.annotations):
        return _files(hierarchy, tables, summary)
    tables["scores.csv"] = scores_beside(regions, sections).reset_index()
    summary["scores"] = json_rows(tables["scores.csv"])
    if regions.cut.rule:
        summary["rule"] = regions.cut.rule.given()
    if baseline := rule_baseline(regions):
        summary["scores_without_search"] = json_rows(baseline.scores())[0]
    summary["notes"] += regions.notes
    return _files(hierarchy, tables, summary, _report_files(regions))


def prepare_report(dataset: Dataset) -> None:
    """Do the part of a report's work that needs no regions, on a thread that nobody waits for."""
    import_module("explorer.exports.exporters")
    from explorer.exports.pages.map.page import PAGE_DETAIL
    from explorer.plots.maps.basemap import map_of

    with suppress(ExplorerError):  # the report meets it again, and tells it
        if dataset.places:
            map_of(dataset.places)
            map_of(dataset.places, PAGE_DETAIL)


def _report_files(regions: Partition) -> dict[str, Content]:
    """All but the scores, which here are those of every section."""
    from explorer.exports.exporters import exporters_for  # loads Bokeh

    exporters = exporters_for(regions)
    names = _report_names(regions.dataset, regions.cut, regions.annotations)
    names.remove("scores.csv")
    # Outlines are worked on without the interpreter's lock, so these run beside the pictures.
    with StoppableThreads(1) as pool:
        shapes = {name: pool.submit(exporters[name]()) for name in _OF_SHAPES if name in names}
        files = {name: exporters[name]()() for name in names if name not in shapes}
        return {name: shapes[name].result() if name in shapes else files[name] for name in names}


def _files(
    result: Run | Hierarchy,
    tables: dict[str, pd.DataFrame],
    summary: dict[str, Any],
    others: Mapping[str, Content] | None = None,
) -> dict[str, Content]:
    """The summary lists them all, which tells a run's own files from its user's."""
    files = {name: csv_content(table) for name, table in tables.items()} | dict(others or {})
    files[SUMMARY_NAME] = json_content(summary | {"files": [*files, SUMMARY_NAME, SAVED_NAME]})
    return files | {SAVED_NAME: saved_content(result)}

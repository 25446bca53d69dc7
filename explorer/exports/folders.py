"""The files that the commands write into their output folder."""

from typing import Any

import pandas as pd

from explorer.data.network import Network
from explorer.exports.menu_files import (
    menu_json,
    menu_page,
    menu_table,
    unreached_table,
    why_no_menu,
)
from explorer.exports.region_files import pairs_table
from explorer.exports.saved import SAVED_NAME, saved_content
from explorer.exports.tree_files import edge_table
from explorer.regions.checking import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.outputs import RegionOutputs
from explorer.trees.run import Run
from explorer.writing import Content, csv_content, json_content

SUMMARY_NAME = "summary.json"
RUN_NAMES = ("tree.csv", "history.csv", SUMMARY_NAME, SAVED_NAME)  # of every run


def run_names(network: Network) -> list[str]:
    """The files that `run_files` may make."""
    menu = [] if network.root is None else ["menu.csv", "menu.json", "menu.html"]
    unreached = ["unreached.csv"] if network.constraints.unreached else []
    return [*RUN_NAMES, *menu, *unreached]


def run_files(run: Run) -> dict[str, Content]:
    tables = {"tree.csv": edge_table(run.best), "history.csv": run.history.reset_index()}
    documents = {}
    if run.network.root is not None and not why_no_menu(run.best):
        tables["menu.csv"] = menu_table(run.best)
        documents = {"menu.json": menu_json(run.best), "menu.html": menu_page(run.best)}
    if run.unreached:
        tables["unreached.csv"] = unreached_table(run.best)
    return _files(run, tables, run.summary(), documents)


def run_notices(run: Run) -> list[str]:
    reason = "" if run.network.root is None else why_no_menu(run.best)
    return [f"The menu's files are not written. {reason}"] if reason else []


def hierarchy_names(outputs: RegionOutputs) -> list[str]:
    """The files that `hierarchy_files` will make."""
    optional = {"pairs.csv": outputs.pairs, "stability.csv": outputs.check}
    wanted = [name for name, is_wanted in optional.items() if is_wanted]
    return ["regions.csv", *wanted, SUMMARY_NAME, SAVED_NAME]


def hierarchy_files(hierarchy: Hierarchy, check: Check | None) -> dict[str, Content]:
    """What the hierarchy's `outputs` ask for."""
    counts = hierarchy.outputs.counts
    sections = pd.DataFrame({f"k{k}": hierarchy.section(k) for k in counts})
    tables = {"regions.csv": sections.set_axis(hierarchy.ids).reset_index()}
    given = {f"k{k}": hierarchy.capped_k(k) for k in counts}
    summary = hierarchy.summary() | {"regions_given": given}
    if hierarchy.outputs.pairs:
        tables["pairs.csv"] = pairs_table(hierarchy)
    if check:
        stability = pd.DataFrame({f"k{k}": check.place_stability(k) for k in counts})
        tables["stability.csv"] = stability.set_axis(hierarchy.ids).reset_index()
        summary |= {
            "verdict": check.verdict,
            "suggested_k": check.suggested_k,
            "stability": {f"k{k}": check.stability(k) for k in counts},
            "held_out_deviance": check.models.to_dict(),
            "by_k": check.by_k.reset_index().to_dict("records"),
        }
    return _files(hierarchy, tables, summary)


def _files(
    result: Run | Hierarchy,
    tables: dict[str, pd.DataFrame],
    summary: dict[str, Any],
    documents: dict[str, Content] | None = None,
) -> dict[str, Content]:
    """The summary lists them all, which tells a run's own files from its user's."""
    files = {name: csv_content(table) for name, table in tables.items()} | (documents or {})
    files[SUMMARY_NAME] = json_content(summary | {"files": [*files, SUMMARY_NAME, SAVED_NAME]})
    return files | {SAVED_NAME: saved_content(result)}

"""The files that the commands write into their output folder."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from explorer.exports.saved import SAVED_NAME, saved_content
from explorer.exports.tree_files import edge_table
from explorer.regions.checking import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.trees.run import Run
from explorer.writing import Content, csv_content, json_content


def run_files(run: Run) -> dict[str, Content]:
    return {
        "tree.csv": csv_content(edge_table(run.best)),
        "history.csv": csv_content(run.history.reset_index()),
        "summary.json": json_content(run.summary()),
        SAVED_NAME: saved_content(run),
    }


def hierarchy_files(
    hierarchy: Hierarchy, counts: Sequence[int], pairs: bool, check: Check | None
) -> dict[str, Content]:
    sections = pd.DataFrame({f"k{k}": hierarchy.section(k) for k in counts})
    files = {"regions.csv": csv_content(sections.reset_index())}
    given = {f"k{k}": hierarchy.attainable(k) for k in counts}
    summary = hierarchy.summary() | {"regions_given": given}
    if pairs:
        files["pairs.csv"] = csv_content(hierarchy.pairs())
    if check:
        stability = pd.DataFrame({f"k{k}": check.place_stability(k) for k in counts})
        files["stability.csv"] = csv_content(stability.reset_index())
        summary |= {
            "verdict": check.verdict,
            "suggested_k": check.suggested_k,
            "stability": {f"k{k}": check.stability(k) for k in counts},
            "held_out_deviance": check.models.to_dict(),
            "by_k": check.by_k.reset_index().to_dict("records"),
        }
    return files | {"summary.json": json_content(summary), SAVED_NAME: saved_content(hierarchy)}


def left_over(folder: Path, written: Collection[str]) -> list[str]:
    """A notice for each optional file that an earlier fit wrote and this one did not."""
    return [
        f"{folder / name} is of an earlier fit, and was left as it is."
        for name in ("pairs.csv", "stability.csv")
        if name not in written and (folder / name).exists()
    ]

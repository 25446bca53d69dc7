"""Writing results into a folder: all of them, or none."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from csv import QUOTE_MINIMAL, QUOTE_NONNUMERIC
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import ExplorerError
from explorer.io.cells import escape
from explorer.io.table import COMMENT
from explorer.regions.checking import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.trees.run import Run

Files = Mapping[str, pd.DataFrame | dict[str, Any]]


def run_files(run: Run) -> Files:
    return {
        "tree.csv": pd.DataFrame(run.best.edges(), columns=["child", "parent"]),
        "history.csv": run.history.reset_index(),
        "summary.json": run.summary(),
    }


def hierarchy_files(
    hierarchy: Hierarchy, counts: Sequence[int], pairs: bool, check: Check | None
) -> Files:
    sections = pd.DataFrame({f"k{k}": hierarchy.section(k) for k in counts})
    given = {f"k{k}": hierarchy.attainable(k) for k in counts}
    files: dict[str, Any] = {"regions.csv": sections.reset_index()}
    summary = hierarchy.summary() | {"regions_given": given}
    if pairs:
        files["pairs.csv"] = hierarchy.pairs()
    if check:
        stability = pd.DataFrame({f"k{k}": check.place_stability(k) for k in counts})
        files["stability.csv"] = stability.reset_index()
        summary |= {
            "suggested_k": check.suggested_k,
            "held_out_deviance": check.models.to_dict(),
            "by_k": check.by_k.reset_index().to_dict("records"),
        }
    return files | {"summary.json": summary}


def check_folder(folder: Path) -> None:
    """Refuse before the work, rather than after it, a folder that cannot be written."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ExplorerError(f"Cannot write to {folder}: {existing} is a file.")
    if not os.access(existing, os.W_OK):
        raise ExplorerError(f"Cannot write to {folder}: {existing} is read-only.")


def write_files(folder: Path, files: Files, keep: Iterable[Path] = ()) -> list[str]:
    """Write everything aside, and only then move it into place. Returns notices for the user.

    The files in `keep`, which are the inputs, are never replaced.
    """
    for name in files:
        target = folder / name
        if target.is_dir() or any(target.exists() and target.samefile(path) for path in keep):
            raise ExplorerError(f"Writing {target} would replace your own; choose another folder.")
    notices, is_new = [], not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=folder) as aside:
            for name, content in files.items():
                if isinstance(content, dict):
                    text = json.dumps(content, indent=2, allow_nan=False)
                    Path(aside, name).write_text(text + "\n", encoding="utf-8")
                elif _write_csv(content, Path(aside, name)):
                    notices.append(f"In {name}, ids that look like formulas have a leading '.")
            for name in files:
                Path(aside, name).replace(folder / name)
    except BaseException:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
        raise
    return notices


def _write_csv(table: pd.DataFrame, path: Path) -> bool:
    """Write a table, and tell whether any id had to be escaped."""
    table, escaped = table.copy(), False
    for column in table.select_dtypes(exclude="number"):
        ids = table[column].astype("category")
        escaped |= any(escape(id_) != id_ for id_ in ids.cat.categories)
        table[column] = ids.cat.rename_categories(escape)
    # Unquoted, an id such as "# 1" would be read back as a comment.
    quote_text = any(COMMENT.match(str(cell) + ",") for cell in table.iloc[:, 0].unique())
    table.to_csv(
        path,
        index=False,
        lineterminator="\n",
        quoting=QUOTE_NONNUMERIC if quote_text else QUOTE_MINIMAL,
    )
    return escaped

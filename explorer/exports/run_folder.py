"""A folder of results. It holds one run at a time, and whatever else its user keeps there."""

import json
import threading
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.exports.folders import RUN_NAMES, SUMMARY_NAME
from explorer.exports.saved import SAVED_NAME, reopen, saved_content
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.outputs import RegionOutputs
from explorer.regions.settings import RegionSettings
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.writing import Content, check_folder, is_among, write_files

AnySettings = Settings | RegionSettings
_PAIRS_HEADER = b"origin,destination,observed,fitted,h"


class RunFolder:
    """A run's own files are the saved run, and those that its `summary.json` lists.

    Call `claim` before the work, `save` during it from any thread, and `write` at its end.
    """

    def __init__(self, path: Path, inputs: Sequence[Path], overwrite: bool) -> None:
        check_folder(path)
        self.path, self._inputs, self._overwrite = path, inputs, overwrite
        self._held: Run | Hierarchy | None = None  # the same run, as far as it is saved here
        self._lock = threading.Lock()

    @property
    def holds_the_run(self) -> bool:
        return self._held is not None

    def claim(self, dataset: Dataset, names: Collection[str], *settings: AnySettings) -> None:
        """Refuse unless these files can be written, for a run with any of these settings."""
        check_folder(self.path, names, self._inputs)
        own = self._own_files()
        check_folder(self.path, own)
        self._refuse_to_take(names, own)
        if SAVED_NAME in own:
            with suppress(ExplorerError):  # a damaged run counts as another
                held = reopen(self.path)
                if any(_is_run_of(held, dataset, one) for one in settings):
                    self._held = held
            is_same = self.holds_the_run
        else:
            summary = _summary_in(self.path)
            is_same = not summary or (
                summary["data_checksum"] == dataset.checksum
                and summary["settings"] in [one.describe() for one in settings]
            )
        if not is_same and not self._overwrite:
            raise ExplorerError(
                f"{self.path} holds a different run. "
                "Choose another folder, or add --overwrite to replace that run."
            )

    def save(self, result: Run | Hierarchy) -> None:
        """Keep the run so far, without any results beside it, unless it is here already."""
        if not self._is_news(result):
            return
        content = saved_content(result)
        with self._lock:
            if self._is_news(result):
                self._replace(result, {SAVED_NAME: content})

    def write(self, result: Run | Hierarchy, files: Mapping[str, Content]) -> list[str]:
        """Put the results in place of the earlier ones. Returns notices."""
        with self._lock:
            return self._replace(result, files)

    def _replace(self, result: Run | Hierarchy, files: Mapping[str, Content]) -> list[str]:
        own = self._own_files()
        self._refuse_to_take(files, own)
        stale = [name for name in own if name not in files]
        notices = write_files(self.path, files, self._inputs, stale)
        self._held = result
        return [*notices, *(f"Removed {name}, which was of earlier results." for name in stale)]

    def _is_news(self, result: Run | Hierarchy) -> bool:
        held = self._held
        if isinstance(held, Run) and isinstance(result, Run):
            return result.last_generation > held.last_generation
        if isinstance(held, Hierarchy) and isinstance(result, Hierarchy) and held.is_final:
            return result.is_final and result.outputs != held.outputs and not _summary_in(self.path)
        return True

    def _refuse_to_take(self, names: Collection[str], own: Collection[str]) -> None:
        for name in names:
            if name not in own and (self.path / name).exists():
                raise ExplorerError(
                    f"Writing {self.path / name} would replace your own file, which no run there "
                    "has written. Move it, or choose another folder."
                )

    def _own_files(self) -> list[str]:
        listed = _result_files(self.path)
        # Going by what the folder holds keeps a listed name from leading outside it.
        files = sorted(self.path.iterdir()) if self.path.is_dir() else []
        return [
            file.name
            for file in files
            if file.name in (SAVED_NAME, *listed)
            and file.is_file()
            and not is_among(file, self._inputs)
        ]


def outputs_of(hierarchy: Hierarchy, folder: Path) -> RegionOutputs:
    """A saved fit's outputs. For a version that saved none, the files in its folder tell them."""
    summary = _summary_in(folder)
    is_its_own = summary.get("objective_value") == hierarchy.objective_value
    if hierarchy.outputs != RegionOutputs() or not is_its_own:
        return hierarchy.outputs
    counts = tuple(int(column.removeprefix("k")) for column in summary.get("regions_given", ()))
    files = _result_files(folder)
    return RegionOutputs(k=counts, check="stability.csv" in files, pairs="pairs.csv" in files)


def _summary_in(folder: Path) -> dict[str, Any]:
    """Empty unless this program wrote it."""
    with suppress(OSError, ValueError):
        summary = json.loads((folder / SUMMARY_NAME).read_bytes())
        if isinstance(summary, dict) and {"data_checksum", "settings"} <= summary.keys():
            return summary
    return {}


def _result_files(folder: Path) -> list[str]:
    """Those that the summary lists. An earlier version's summary gives them away by its keys."""
    summary = _summary_in(folder)
    if not summary or "files" in summary:
        return list(summary.get("files", ()))
    if "objective_value" not in summary:
        return list(RUN_NAMES)
    names = [SUMMARY_NAME]
    if "regions_given" in summary:  # an exported summary has no such key, and no files
        names.append("regions.csv")
    if "stability" in summary:
        names.append("stability.csv")
    with suppress(OSError), (folder / "pairs.csv").open("rb") as pairs:
        if _PAIRS_HEADER in pairs.readline().replace(b'"', b""):
            names.append("pairs.csv")
    return names


def _is_run_of(held: Run | Hierarchy, dataset: Dataset, settings: AnySettings) -> bool:
    """Whether that data and those settings lead to this result."""
    if held.dataset.checksum != dataset.checksum or held.settings.describe() != settings.describe():
        return False
    if isinstance(settings, RegionSettings):
        return not settings.spatial or _have_same_distances(held.dataset, dataset)
    assert isinstance(held, Run)
    starts = held.settings.start, settings.start
    edges = [set(map(frozenset, start.edges())) for start in starts if isinstance(start, Tree)]
    return not edges or edges[0] == edges[1]


def _have_same_distances(first: Dataset, second: Dataset) -> bool:
    if first.own_distances is not None and second.own_distances is not None:
        return np.array_equal(first.own_distances, second.own_distances)
    if first.own_distances is None and second.own_distances is None:
        return bool(first.places and second.places and first.places.nodes == second.places.nodes)
    return False

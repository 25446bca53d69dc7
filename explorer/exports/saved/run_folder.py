"""A folder of results. It holds one run at a time, and whatever else its user keeps there."""

import json
import os
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, some
from explorer.exports.saved.archive import SAVED_NAME, reopen, saved_content
from explorer.exports.saved.locking import locked
from explorer.exports.saved.result_files import SUMMARY_NAME
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.settings import RegionSettings
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.writing import Content, check_folder, is_among, json_content, write_files

AnySettings = Settings | RegionSettings


class RunFolder:
    """A run's own files are the saved run, its `summary.json`, and those that the summary lists.

    Get one from `run_folder`. Call `claim` before the work, `save` during it from any thread, and
    `write` at its end.
    """

    def __init__(self, path: Path, inputs: Sequence[Path], overwrite: bool) -> None:
        self.path, self._inputs, self._overwrite = path, inputs, overwrite
        self._held: Run | Hierarchy | None = None  # the same run, as far as it is saved here
        self._permissions: dict[str, os.stat_result] = {}  # also of files that a save has removed
        self._lock = threading.Lock()

    @property
    def holds_the_run(self) -> bool:
        return self._held is not None

    def saved_run(self, dataset: Dataset, *settings: AnySettings) -> Run | Hierarchy | None:
        """The run that is saved here, if it is of this data and of any of these settings."""
        if self._held is None and SAVED_NAME in self._own_files():
            with suppress(ExplorerError):  # a damaged run counts as another
                found = reopen(self.path)
                if any(_is_run_of(found, dataset, one) for one in settings):
                    self._held = found
        return self._held

    def claim(self, dataset: Dataset, names: Collection[str], *settings: AnySettings) -> None:
        """Refuse unless these files can be written, for a run with any of these settings."""
        check_folder(self.path, names, self._inputs)
        own = self._own_files()
        check_folder(self.path, own)
        refuse_users_files(self.path, names, own)
        if SAVED_NAME in own:
            is_same = self.saved_run(dataset, *settings) is not None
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
        files = {SAVED_NAME: saved_content(result)}
        with self._lock:
            if not self._is_news(result):
                return
            if isinstance(self._held, Hierarchy) and self._held.is_final:
                # Only the cut or the names are new, so the fit's results stay until the end.
                write_files(self.path, files, self._inputs)
                self._held = result
            else:
                self._replace(result, files)

    def write(self, result: Run | Hierarchy, files: Mapping[str, Content]) -> list[str]:
        """Put the results in place of the earlier ones. Returns notices."""
        with self._lock:
            return self._replace(result, files)

    def _replace(self, result: Run | Hierarchy, files: Mapping[str, Content]) -> list[str]:
        own = self._own_files()
        refuse_users_files(self.path, files, own)
        self._permissions |= {name: (self.path / name).stat() for name in own}
        if SAVED_NAME in self._permissions:  # new results are as private as the run
            self._permissions = (
                dict.fromkeys(files, self._permissions[SAVED_NAME]) | self._permissions
            )
        # The summary leaves after the files that it lists, and arrives before them. So after a
        # kill, each result that is there is known as the run's own.
        stale = sorted(own - files.keys(), key=lambda name: (name == SUMMARY_NAME, name))
        first = {name: files[name] for name in (SAVED_NAME, SUMMARY_NAME) if name in files}
        notices = write_files(self.path, {**first, **files}, self._inputs, stale, self._permissions)
        self._held = result
        return [*notices, *(f"Removed {name}, which was of earlier results." for name in stale)]

    def _is_news(self, result: Run | Hierarchy) -> bool:
        held = self._held
        if isinstance(held, Run) and isinstance(result, Run):
            return result.last_generation > held.last_generation
        if isinstance(held, Hierarchy) and isinstance(result, Hierarchy) and held.is_final:
            is_changed = (result.outputs, result.annotations) != (held.outputs, held.annotations)
            return result.is_final and is_changed
        return True

    def _own_files(self) -> set[str]:
        names = [SAVED_NAME]
        if summary := _summary_in(self.path):
            names += [SUMMARY_NAME, *summary.get("files", ())]
        # Going by what the folder holds keeps a listed name from leading outside it.
        return {
            file.name
            for file in self.path.iterdir()
            if file.name in names and file.is_file() and not is_among(file, self._inputs)
        }


@contextmanager
def run_folder(path: Path, inputs: Sequence[Path], overwrite: bool) -> Iterator[RunFolder]:
    """The folder, which no other command can write to meanwhile."""
    with locked(path):
        yield RunFolder(path, inputs, overwrite)


def refuse_users_files(folder: Path, names: Collection[str], own: Collection[str]) -> None:
    """Refuse if any of these files is there, and is not among those that a run wrote."""
    taken = [name for name in names if name not in own and (folder / name).exists()]
    if taken:
        raise ExplorerError(
            f"Writing to {folder} would replace your own {some(taken, 20)}, which no run there "
            "lists among its files. Move what is yours, or choose another folder."
        )


def write_summary(folder: Path, exported: Content, keep: Sequence[Path]) -> list[str]:
    """Write an exported `summary.json`. If it replaces a run's own, it still lists the files."""
    if "files" not in _summary_in(folder):
        return write_files(folder, {SUMMARY_NAME: exported}, keep)
    with locked(folder):
        summary = json.loads(exported.data) | {"files": _summary_in(folder).get("files", [])}
        return write_files(folder, {SUMMARY_NAME: json_content(summary)}, keep)


def _summary_in(folder: Path) -> dict[str, Any]:
    """Empty unless this program wrote it."""
    with suppress(OSError, ValueError):
        summary = json.loads((folder / SUMMARY_NAME).read_bytes())
        if isinstance(summary, dict) and {"data_checksum", "settings"} <= summary.keys():
            return summary
    return {}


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

"""A journal of a study's finished runs, so that an interrupted study can be resumed."""

import json
import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from explorer.data.dataset import Dataset
from explorer.declaring import declared
from explorer.errors import ExplorerError
from explorer.studies.fingerprints import own_fingerprint
from explorer.studies.plans import Plan
from explorer.studies.trials import Outcome
from explorer.trees.settings import Settings
from explorer.writing import Content, write_files

JOURNAL_NAME = "study.jsonl"
_DIFFERENCES = {
    "study": "another study",
    "data_checksum": "other data",
    "first_seed": "another first seed",
    "settings": "other settings",
    "own": "another version of your own functions or starting tree",
    "distances": "other places or distances",
    "version": "another version of the program",
}


class Journal:
    """A JSON Lines file: the study's settings on the first line, then one line for each run."""

    def __init__(self, folder: Path, plan: Plan, data: Dataset) -> None:
        self._path = folder / JOURNAL_NAME
        is_spatial = any(arm.values.get("spatial") for arm in plan.arms)
        head = plan.describe() | {
            "data_checksum": data.checksum,
            "own": own_fingerprint(plan),
            "distances": float(data.place_distances().sum()) if is_spatial else None,
            "version": version("hierarchy-explorer"),
        }
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        self.outcomes: list[Outcome] = []
        if lines:
            self._require_alike(lines[0], json.loads(json.dumps(head)), data)
        for line in lines[1:]:
            with suppress(ValueError, TypeError):  # a run whose line was cut off is made again
                row, detail = json.loads(line)
                self.outcomes.append(Outcome(_with_crossover(row), detail))
        self._start = "".join(json.dumps(part) + "\n" for part in (head, *self.outcomes))

    def add(self, outcome: Outcome) -> None:
        if self._start:  # nothing is written until there is a run to keep
            write_files(self._path.parent, {JOURNAL_NAME: Content(self._start.encode())})
            self._start = ""
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(outcome) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def _require_alike(self, line: bytes, head: dict[str, object], data: Dataset) -> None:
        try:
            found = dict(json.loads(line))
            arms = dict(found.get("settings", {}))
            found["settings"] = {name: _with_crossover(arm) for name, arm in arms.items()}
        except (ValueError, TypeError):
            raise ExplorerError(f"{self._path} is damaged. Choose another folder.") from None
        if found.get("data_checksum") == data.flows.checksum_as_listed():
            found["data_checksum"] = data.checksum
        for key, difference in _DIFFERENCES.items():
            if found.get(key) != head[key]:
                raise ExplorerError(
                    f"{self._path.parent} holds runs of {difference}, which must not be mixed "
                    "with these. Choose another folder."
                )


def _with_crossover(values: Any) -> dict[str, Any]:
    """Add the crossover to values from a journal of version 0.1, where the method implied it."""
    completed = {}
    for name, value in dict(values).items():
        completed[name] = value
        if name == "selection" and "crossover" not in values:
            by_method = declared(Settings)["crossover"].by_method
            completed["crossover"] = by_method.get(values.get("method"))
    return completed

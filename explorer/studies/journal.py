"""A study's finished runs on disk, so that it can go on after a stop."""

import json
import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.studies.plans import Plan
from explorer.studies.trials import Outcome
from explorer.writing import Content, write_files

JOURNAL_NAME = "study.jsonl"
_DIFFERENCES = {
    "study": "another study",
    "data_checksum": "other data",
    "first_seed": "another first seed",
    "settings": "other settings",
    "distances": "other places or distances",
    "version": "another version of the program",
}


class Journal:
    """The first line says what the runs were made with, and each later line is one of them."""

    def __init__(self, folder: Path, plan: Plan, data: Dataset) -> None:
        self._path = folder / JOURNAL_NAME
        is_spatial = any(arm.values.get("spatial") for arm in plan.arms)
        head = plan.describe() | {
            "data_checksum": data.checksum,
            "distances": float(data.place_distances().sum()) if is_spatial else None,
            "version": version("hierarchy-explorer"),
        }
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        self.outcomes: list[Outcome] = []
        if lines:
            self._require_alike(lines[0], json.loads(json.dumps(head)), data)
        for line in lines[1:]:
            with suppress(ValueError, TypeError):  # a line that was cut off is a run to make again
                self.outcomes.append(Outcome(*json.loads(line)))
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

"""Which data set a page shows."""

from collections.abc import Sequence
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.io.catalogue import CATALOGUE, label_of, load_entry
from explorer.state.jobs import Job, Jobs

Source = str | Dataset  # a name in the catalogue, or data that the owner of the process loaded


class DataChoice(param.Parameterized):
    """Setting `source` loads it in the background. If that fails, the last data set stays."""

    source = param.Parameter()
    dataset = param.Parameter(None)

    def __init__(self, jobs: Jobs, sources: Sequence[Source], **params: Any) -> None:
        super().__init__(**{"source": sources[0]} | params)
        self._jobs, self._sources = jobs, list(sources)
        self._loaded: dict[Source, Dataset] = {s: s for s in sources if isinstance(s, Dataset)}
        self._shown: Source = self.source
        self.param.watch(self._chosen, "source")

    def options(self) -> dict[str, Source]:
        """A label for each source. It says so where choosing means a download."""
        options: dict[str, Source] = {}
        for source in self._sources:
            if isinstance(source, Dataset):
                label = label_of(source)
            else:
                entry = CATALOGUE[source]
                label = entry.label if entry.at_hand else f"{entry.label} (download)"
            while label in options:
                label += " "
            options[label] = source
        return options

    def _chosen(self, _: Any) -> None:
        if self.source is not self._shown:  # going back after a failure must keep its message
            self._jobs.error = ""
        self.load()

    def load(self) -> None:
        """Show `source`, at once if it was loaded before."""
        source = self.source
        self._jobs.drop(self)
        if source in self._loaded:
            self._show(source, self._loaded[source])
            return
        label = CATALOGUE[source].label

        def work(job: Job) -> Dataset:
            return load_entry(
                source,
                lambda done, total: job.report(
                    done / total if total else None, f"Downloading {label}"
                ),
            )

        self._jobs.start(
            self,
            work,
            lambda dataset: self._show(source, dataset),
            f"Loading {label}",
            stopped=self._go_back,
        )

    def _show(self, source: Source, dataset: Dataset) -> None:
        self._loaded[source], self._shown = dataset, source
        if dataset is not self.dataset:
            self.dataset = dataset

    def _go_back(self) -> None:
        if self.dataset is not None:
            self.source = self._shown

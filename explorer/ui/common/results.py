"""The results that a visitor has made."""

import param

from explorer.regions.hierarchy import Hierarchy
from explorer.trees.run import Run

Result = Run | Hierarchy
_MOST_RUNS, _MOST_FITS = 60, 20


class Results(param.Parameterized):
    """Both lists run from old to new."""

    runs = param.List([], item_type=Run)
    fits = param.List([], item_type=Hierarchy, doc="Finished hierarchies.")

    def add_runs(self, *runs: Run) -> None:
        """Keep runs. Of two with the same data and settings, the longer stays."""
        kept = {(run.dataset, run.settings): run for run in self.runs}
        for run in runs:
            key = run.dataset, run.settings
            if key not in kept or len(run.records) > len(kept[key].records):
                kept[key] = run
        self.runs = list(kept.values())[-_MOST_RUNS:]

    def add_fit(self, hierarchy: Hierarchy) -> None:
        if hierarchy not in self.fits:
            self.fits = [*self.fits, hierarchy][-_MOST_FITS:]

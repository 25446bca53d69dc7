"""The page Runs, within the app."""

from functools import partial
from typing import Any

from explorer.reading.file import File
from explorer.regions.partitions.partition import Partition
from explorer.trees.run import Run
from explorer.ui.controls.dropper import drop_area
from explorer.ui.runs.model import RunChoice
from explorer.ui.state.page import Page, PageView
from explorer.ui.state.tab import Visit


class RunsPage(Page):
    name, title = "runs", "Runs"
    shares_the_run = False

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = RunChoice(visit.belongings)
        self.model.param.watch(self._keep, ["chosen", "regions"])

    def _keep(self, *_: Any) -> None:
        chosen, regions = self.model.chosen, self.model.regions
        is_cut = regions is not None and regions.hierarchy is chosen
        self.visit.belongings.last_shown = regions if is_cut else chosen

    def address(self) -> dict[str, Any]:
        return {}

    def build(self) -> PageView:
        from explorer.ui.runs.view import RunList

        return RunList(self.model, self.visit.jobs, self.visit.open, drop_area(self.reopen))

    def enter(self) -> None:
        belongings = self.visit.belongings
        shown = self.visit.on_show() or belongings.last_shown
        regions = shown if isinstance(shown, Partition) else None
        current = shown.hierarchy if isinstance(shown, Partition) else shown
        if isinstance(current, Run):
            if current.last_generation > 0 or current.has_ended:
                belongings.add_runs(current)
            current = belongings.run_of(current.dataset, current.settings) or current
        elif current is not None and not current.is_final:
            belongings.add_fit(current)
        # A run's start is listed only while it is on show.
        under_way = [] if current is None else [current]
        listed = list(dict.fromkeys([*belongings.results, *under_way]))
        chosen = current or (listed[-1] if listed else None)
        self.model.param.update(results=listed, chosen=chosen, regions=regions)

    def reopen(self, name: str, data: bytes) -> None:
        jobs = self.visit.jobs
        jobs.error = ""
        jobs.start(
            self, partial(self.visit.reopened, File(name, data)), self.visit.open, "Opening the run"
        )

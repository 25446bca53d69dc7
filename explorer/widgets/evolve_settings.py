"""The controls that decide a run."""

from typing import Any

from explorer.errors import ExplorerError
from explorer.state.evolution import Evolution
from explorer.state.jobs import Jobs
from explorer.trees.criteria import CRITERIA, Criterion
from explorer.trees.settings import METHODS, Settings
from explorer.widgets.controls import Echo, number, select, toolbar


def criterion_label(criterion: Criterion) -> str:
    if criterion not in CRITERIA.values():
        return criterion.name
    return " ".join(criterion.name.capitalize().rsplit("-", 1))


class EvolveSettings:
    """`choices` are always in view, and `details` fold away. Any change starts the run anew."""

    def __init__(self, evolution: Evolution, jobs: Jobs) -> None:
        self._evolution, self._jobs, self._echo = evolution, jobs, Echo()
        settings = evolution.settings
        criteria = dict.fromkeys([*CRITERIA.values(), settings.criterion])
        self._inputs = {
            "method": select("Method", list(METHODS), 125),
            "criterion": select("Criterion", {criterion_label(c): c for c in criteria}, 170),
            "seed": number("Seed", 0, start=0),
            "population": number("Population", 2, start=2),
            "elite": number("Elite", 0, start=0),
            "mutation": number("Mutation rate", 0.0, 130, start=0, end=1, step=0.05),
            "generations": number("Generations", 0, start=0, step=10),
            "patience": number("Stop after no gain in", 0, 160, start=0, step=5),
        }
        self.choices = [self._inputs["method"], self._inputs["criterion"]]
        self.details = toolbar(*(w for w in self._inputs.values() if w not in self.choices))
        for name, widget in self._inputs.items():
            self._echo.on_input(widget, lambda name=name: self._change(name))  # type: ignore[misc]
        evolution.param.watch(self._follow, "settings")
        self._follow()

    def _change(self, name: str) -> None:
        old: Settings = self._evolution.settings
        values = vars(old) | {name: self._inputs[name].value}
        if (
            name != "elite"
            and old.elite == Settings.of(old.method, old.criterion, population=old.population).elite
        ):
            values["elite"] = None  # an elite left at its default follows the other settings
        try:
            settings = Settings.of(**values)
        except ExplorerError as error:
            self._jobs.error = str(error)
            self._follow()
        else:
            self._jobs.error = ""
            self._evolution.restart(settings=settings)

    def _follow(self, *_: Any) -> None:
        with self._echo.muted():
            for name, widget in self._inputs.items():
                widget.value = getattr(self._evolution.settings, name)

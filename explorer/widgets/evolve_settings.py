"""The controls that decide a run."""

from functools import partial
from typing import Any

from explorer.errors import ExplorerError
from explorer.state.evolution import PINNED, Evolution
from explorer.state.jobs import Jobs
from explorer.state.presets import PRESETS, preset, preset_name
from explorer.trees.criteria import CRITERIA, Criterion
from explorer.trees.settings import SELECTIONS, STARTS, Settings
from explorer.widgets.controls import Echo, number, select, toolbar

_CHANGED = "Your own"
_RIVALS = {"Nothing": "", **{name: name for name in PRESETS}, "These settings": PINNED}


def criterion_label(criterion: Criterion) -> str:
    if criterion not in CRITERIA.values():
        return criterion.name
    return " ".join(criterion.name.capitalize().rsplit("-", 1))


def preset_select(evolution: Evolution) -> Any:
    """A list of presets, which follows the settings both ways."""
    widget, echo = select("Method", list(PRESETS), 165), Echo()

    def take() -> None:
        if widget.value in PRESETS:
            evolution.restart(settings=preset(widget.value, evolution.settings))

    def follow(*_: Any) -> None:
        name = preset_name(evolution.settings) or _CHANGED
        with echo.muted():
            widget.param.update(options=list(dict.fromkeys([*PRESETS, name])), value=name)

    echo.on_input(widget, take)
    evolution.param.watch(follow, "settings")
    follow()
    return widget


class EvolveSettings:
    """`choices` are always in view, and `details` fold away. Any change starts the run anew."""

    def __init__(self, evolution: Evolution, jobs: Jobs) -> None:
        self._evolution, self._jobs, self._echo = evolution, jobs, Echo()
        self._race = select("Race against", _RIVALS, 165)
        self._inputs = {
            "criterion": select("Criterion", [], 165),
            "start": select("Start", [], 145),
            "selection": select("Selection", list(SELECTIONS), 140),
            "local_search": select("Local search", {"on": True, "off": False}, 105),
            "population": number("Population", 2, 95),
            "elite": number("Elite", 0, 70),
            "mutation": number("Mutation", 0.0, 85),
            "decay": number("Its decay", 0.0, 85),
            "generations": number("Generations", 0, 100),
            "patience": number("Patience", 0, 85),
            "seed": number("Seed", 0, 75),
        }
        criterion, *others = self._inputs.values()
        self.choices = [preset_select(evolution), criterion]
        self.details = toolbar(*others, self._race)
        for name, widget in self._inputs.items():
            self._echo.on_input(widget, partial(self._change, name))
        self._echo.on_input(self._race, lambda: evolution.race(self._race.value))
        evolution.param.watch(self._follow, ["settings", "rival"])
        self._follow()

    def _change(self, name: str) -> None:
        old: Settings = self._evolution.settings
        values = vars(old) | {name: self._inputs[name].value}
        usual = Settings.of(old.method, old.criterion, population=old.population)
        if name != "elite" and old.elite == usual.elite:
            values["elite"] = None  # an elite left at its default follows the other settings
        try:
            settings = Settings.of(**values)
        except ExplorerError as error:
            self._jobs.error = str(error)
        else:
            self._jobs.error = ""
            self._evolution.restart(settings=settings)
        self._follow()

    def _follow(self, *_: Any) -> None:
        settings = self._evolution.settings
        options = {
            "criterion": {criterion_label(c): c for c in [*CRITERIA.values(), settings.criterion]},
            "start": {
                s if isinstance(s, str) else "your tree": s for s in [*STARTS, settings.start]
            },
        }
        with self._echo.muted():
            self._race.value = self._evolution.rival
            for name, widget in self._inputs.items():
                listed = {"options": options[name]} if name in options else {}
                widget.param.update(**listed, value=getattr(settings, name))

"""The controls that decide a run."""

from functools import partial
from typing import Any

from explorer.errors import ExplorerError
from explorer.state.evolution import Evolution
from explorer.state.jobs import Jobs
from explorer.state.presets import PRESETS, preset, preset_name
from explorer.trees.criteria import CRITERIA, Criterion
from explorer.trees.settings import SELECTIONS, STARTS, Settings
from explorer.widgets.controls import Echo, number, select, toolbar

_CHANGED, _NOTHING, _PINNED = "Your own", "Nothing", "These settings"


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
        starts = {start: start for start in STARTS}
        own_start = {} if settings.start in STARTS else {"your tree": settings.start}
        self._preset = select("Method", list(PRESETS), 165)
        self._race = select("Race against", [_NOTHING, *PRESETS, _PINNED], 165)
        self._inputs = {
            "criterion": select("Criterion", {criterion_label(c): c for c in criteria}, 165),
            "start": select("Start", starts | own_start, 145),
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
        self.choices = [self._preset, criterion]
        self.details = toolbar(*others, self._race)
        for name, widget in self._inputs.items():
            self._echo.on_input(widget, partial(self._change, name))
        self._echo.on_input(self._preset, self._take_preset)
        self._echo.on_input(self._race, self._start_race)
        evolution.param.watch(self._follow, "settings")
        # A preset rival takes the run's new seed and criterion, as it did when it was chosen.
        evolution.param.watch(self._renew_race, "settings")
        self._follow()

    @property
    def rival_name(self) -> str:
        return "earlier settings" if self._race.value == _PINNED else self._race.value

    def _take_preset(self) -> None:
        if self._preset.value in PRESETS:
            self._evolution.restart(settings=preset(self._preset.value, self._evolution.settings))

    def _start_race(self) -> None:
        name, settings = self._race.value, self._evolution.settings
        self._evolution.race(
            preset(name, settings) if name in PRESETS else {_PINNED: settings}.get(name)
        )

    def _renew_race(self, *_: Any) -> None:
        if self._race.value in PRESETS:
            self._start_race()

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
        with self._echo.muted():
            name = preset_name(self._evolution.settings) or _CHANGED
            self._preset.param.update(options=list(dict.fromkeys([*PRESETS, name])), value=name)
            for name, widget in self._inputs.items():
                widget.value = getattr(self._evolution.settings, name)

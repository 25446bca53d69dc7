"""The settings of one run of the genetic algorithm."""

from dataclasses import dataclass
from numbers import Real
from types import MappingProxyType
from typing import Any

from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.trees.criteria import CRITERIA, LOCAL_FITNESS, TREE_STEP_FITNESS, Criterion
from explorer.trees.tree import Tree

STARTS = ("varied", "depth-first", "random", "breadth-first")
SELECTIONS = ("tournament", "roulette")
MAX_POPULATION = 1_000
MAX_GENERATIONS = 100_000

_SWITCHES = (
    "start",
    "selection",
    "local_search",
    "population",
    "mutation",
    "decay",
    "generations",
    "patience",
)
_DEFAULTS = MappingProxyType(
    {
        "memetic": ("varied", "tournament", True, 8, 0.005, 0.8, 12, 6),
        "paper": ("depth-first", "roulette", False, 24, 0.1, 1.0, 100, 20),  # section 5.2
    }
)
METHODS = tuple(_DEFAULTS)


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run, besides the network. `Settings.of` fills in the defaults.

    The mutation rate is multiplied by `decay` in each generation. A run ends after `generations`,
    or after `patience` of them without a better tree (0: never early). Runs with one
    `start_seed` begin from the same population, whatever their `seed`.
    """

    method: str
    criterion: Criterion
    seed: int
    start: str | Tree
    selection: str
    local_search: bool
    population: int
    elite: int
    mutation: float
    decay: float
    generations: int
    patience: int
    start_seed: int | None = None

    @classmethod
    def of(
        cls,
        method: str = METHODS[0],
        criterion: str | Criterion = "stretch",
        seed: int = 0,
        **switches: Any,
    ) -> "Settings":
        """Check the settings. The method decides the recombination, and what is not given.

        `elite` is by default 5 in 24 of the population, or 6 in 24 for the two fitness criteria.

        >>> Settings.of("paper", "local-fitness").elite
        6
        """
        if not isinstance(criterion, Criterion):
            criterion = CRITERIA[require_choice("criterion", criterion, CRITERIA)]
        values: dict[str, Any] = dict(
            zip(_SWITCHES, _DEFAULTS[require_choice("method", method, METHODS)], strict=True)
        )
        values |= {name: value for name, value in switches.items() if value is not None}
        population = require_whole("population", values["population"], 2, MAX_POPULATION)
        in_24 = 6 if criterion in (LOCAL_FITNESS, TREE_STEP_FITNESS) else 5
        elite = values.get("elite", max(1, round(population * in_24 / 24)))
        if not isinstance(values["start"], Tree):
            require_choice("start", values["start"], STARTS)
        require_choice("selection", values["selection"], SELECTIONS)
        for name in ("mutation", "decay"):
            if not isinstance(values[name], Real) or not 0 <= float(values[name]) <= 1:
                raise ExplorerError(f"{name} must be a number from 0 to 1, not {values[name]!r}.")
            values[name] = float(values[name])
        for name in ("generations", "patience"):
            values[name] = require_whole(name, values[name], 0, MAX_GENERATIONS)
        if "start_seed" in values:
            values["start_seed"] = require_whole("start_seed", values["start_seed"], 0)
        values.update(
            population=population,
            elite=require_whole("elite", elite, 0, population - 1),
            local_search=bool(values["local_search"]),
        )
        return cls(method, criterion, require_whole("seed", seed, 0), **values)

    @property
    def first_seed(self) -> int:
        return self.seed if self.start_seed is None else self.start_seed

    @property
    def label(self) -> str:
        """The method's name, which says so if any of its switches were changed."""
        usual = Settings.of(self.method, self.criterion, self.seed, generations=self.generations)
        return self.method if self == usual else f"changed {self.method}"

    def changes(self) -> dict[str, Any]:
        """The method, the seed, and whatever else `of` needs to give these settings."""
        usual = Settings.of(self.method, self.criterion, population=self.population).describe()
        usual |= {"criterion": "stretch", "population": Settings.of(self.method).population}
        return {
            name: value
            for name, value in self.describe().items()
            if name in ("method", "seed") or value != usual[name]
        }

    def describe(self) -> dict[str, Any]:
        """The settings as plain values."""
        start = self.start if isinstance(self.start, str) else "own tree"
        return vars(self) | {"criterion": self.criterion.name, "start": start}

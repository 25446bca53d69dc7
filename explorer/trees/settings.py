"""The settings of one run of the genetic algorithm."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.trees.criteria import CRITERIA, LOCAL_FITNESS, TREE_STEP_FITNESS, Criterion

METHODS = ("paper",)
MAX_POPULATION = 1_000
MAX_GENERATIONS = 100_000


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run, besides the network. `Settings.of` fills in the defaults."""

    method: str
    criterion: Criterion
    seed: int
    population: int
    elite: int
    mutation: float
    generations: int
    patience: int

    @classmethod
    def of(
        cls,
        method: str = METHODS[0],
        criterion: str | Criterion = "stretch",
        seed: int = 0,
        population: int = 24,
        elite: int | None = None,
        mutation: float = 0.1,
        generations: int = 100,
        patience: int = 20,
    ) -> "Settings":
        """Check the settings. The defaults are the paper's (section 5.2).

        `elite` is 5 in 24 of the population, or 6 in 24 for the two fitness criteria. A run ends
        after `generations`, or after `patience` of them without a better tree (0: never early).

        >>> Settings.of(criterion="local-fitness").elite
        6
        """
        if not isinstance(criterion, Criterion):
            criterion = CRITERIA[require_choice("criterion", criterion, CRITERIA)]
        population = require_whole("population", population, 2, MAX_POPULATION)
        if elite is None:
            in_24 = 6 if criterion in (LOCAL_FITNESS, TREE_STEP_FITNESS) else 5
            elite = max(1, round(population * in_24 / 24))
        if not isinstance(mutation, Real) or not 0 <= mutation <= 1:
            raise ExplorerError(f"mutation must be a probability from 0 to 1, not {mutation!r}.")
        return cls(
            method=require_choice("method", method, METHODS),
            criterion=criterion,
            seed=require_whole("seed", seed, 0),
            population=population,
            elite=require_whole("elite", elite, 0, population - 1),
            mutation=float(mutation),
            generations=require_whole("generations", generations, 0, MAX_GENERATIONS),
            patience=require_whole("patience", patience, 0, MAX_GENERATIONS),
        )

    def describe(self) -> dict[str, Any]:
        """The settings as plain values, with the criterion by name."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"criterion": self.criterion.name}

"""The settings of one fit."""

from dataclasses import asdict, dataclass
from typing import Any

from explorer.errors import require_choice, require_whole
from explorer.regions.objectives import OBJECTIVES

METHODS = ("paper",)


@dataclass(frozen=True)
class RegionSettings:
    """Everything that decides a fit, besides the flows."""

    method: str = METHODS[0]
    objective: str = "poisson"
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        require_choice("objective", self.objective, OBJECTIVES)
        require_whole("seed", self.seed, 0)

    def describe(self) -> dict[str, Any]:
        return asdict(self)

"""The settings of one fit."""

from dataclasses import asdict, dataclass, fields
from numbers import Real
from typing import Any

from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.regions.decay import FORMS
from explorer.regions.objectives import OBJECTIVES

METHODS = ("search", "paper")


@dataclass(frozen=True)
class RegionSettings:
    """Everything that decides a fit, besides the data.

    With `spatial`, distance explains what it can through g(d), in the form that `decay` names.
    g is fitted along with the hierarchy, or with `hold_decay` first and then held.
    `loops` fits flows from a place to itself too. `effort` multiplies the work of `search`.
    """

    method: str = METHODS[0]
    objective: str = "poisson"
    seed: int = 0
    spatial: bool = False
    decay: str = FORMS[0]
    hold_decay: bool = False
    loops: bool = False
    effort: float = 1.0

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        require_choice("objective", self.objective, OBJECTIVES)
        require_choice("decay", self.decay, FORMS)
        if not isinstance(self.effort, Real) or not 0 < self.effort <= 1_000:
            raise ExplorerError(f"effort must be above 0 and at most 1,000, not {self.effort!r}.")
        require_whole("seed", self.seed, 0)
        for option in fields(self):  # NumPy's numbers could not be saved
            object.__setattr__(self, option.name, type(option.default)(getattr(self, option.name)))

    def changes(self) -> dict[str, Any]:
        """The method, the seed, and whatever differs from the defaults."""
        usual = asdict(RegionSettings())
        return {k: v for k, v in asdict(self).items() if k in ("method", "seed") or v != usual[k]}

    def describe(self) -> dict[str, Any]:
        return asdict(self)

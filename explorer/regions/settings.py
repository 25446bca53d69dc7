"""The settings of one fit."""

from dataclasses import asdict, dataclass, fields
from numbers import Real
from typing import Any

from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.regions.decay import FORMS
from explorer.regions.objectives import OBJECTIVES

METHODS = ("modular", "search", "paper")
FREE_STRENGTH_SETTINGS = ("objective", "loops")  # `modular` offers no choice of them


@dataclass(frozen=True)
class RegionSettings:
    """Everything that decides a fit, besides the data.

    With `spatial`, distance explains what it can through g(d), in the form that `decay` names.
    g is fitted along with the hierarchy, or with `hold_decay` first and then held.
    `loops` fits flows from a place to itself too. `effort` multiplies the work, except of `paper`.
    Without a `method` it is `modular`, or `search` where `objective` or `loops` needs that.
    """

    method: str = ""
    objective: str = "poisson"
    seed: int = 0
    spatial: bool = False
    decay: str = FORMS[0]
    hold_decay: bool = False
    loops: bool = False
    effort: float = 1.0

    def __post_init__(self) -> None:
        require_choice("objective", self.objective, OBJECTIVES)
        needs_free_strengths = self.objective != "poisson" or self.loops
        if self.method == "":
            object.__setattr__(self, "method", "search" if needs_free_strengths else "modular")
        require_choice("method", self.method, METHODS)
        if self.method == "modular" and needs_free_strengths:
            what = "fit loops" if self.loops else f"use the objective {self.objective}"
            raise ExplorerError(f"The method modular cannot {what}; search and paper can.")
        require_choice("decay", self.decay, FORMS)
        if not isinstance(self.effort, Real) or not 0 < self.effort <= 1_000:
            raise ExplorerError(f"effort must be above 0 and at most 1,000, not {self.effort!r}.")
        require_whole("seed", self.seed, 0)
        for option in fields(self):  # NumPy's numbers could not be saved
            object.__setattr__(self, option.name, type(option.default)(getattr(self, option.name)))

    @property
    def baseline_name(self) -> str:
        return "gravity" if self.spatial else "strengths alone"

    def changes(self) -> dict[str, Any]:
        """The method, the seed, and whatever differs from the defaults."""
        usual = asdict(RegionSettings())
        return {k: v for k, v in asdict(self).items() if k in ("method", "seed") or v != usual[k]}

    def describe(self) -> dict[str, Any]:
        return asdict(self)

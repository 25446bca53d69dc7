"""The settings of one fit."""

from dataclasses import asdict, dataclass
from typing import Any

from explorer.declaring import setting, settle
from explorer.errors import ExplorerError


@dataclass(frozen=True)
class RegionSettings:
    """Everything that decides a fit, besides the data."""

    method: str = setting(
        str, "Method", "the search algorithm; the default is modular, or search if the objective "
        "or loops require it", choices=("modular", "search", "paper"), shown="always",
    )  # fmt: skip
    spatial: bool = setting(
        bool, "Distance", "take out what distance explains, through a factor g(d)", False,
        captions=("left in", "taken out"), shown="always",
    )  # fmt: skip
    objective: str = setting(
        str, "Objective", "the misfit to minimise; modular supports only poisson", "poisson",
        choices=("poisson", "chi2", "squared"), needs={"method": "search"},
    )  # fmt: skip
    decay: str = setting(
        str, "Form of g(d)", "the form of g(d) in a spatial fit", "curve",
        choices=("curve", "bins", "power", "exponential"), needs={"spatial": True},
    )  # fmt: skip
    hold_decay: bool = setting(
        bool, "g(d) is fitted", "fit g(d) first and keep it fixed, instead of fitting it together "
        "with the regions", False, captions=("jointly", "first, then held"),
        needs={"spatial": True},
    )  # fmt: skip
    loops: bool = setting(
        bool, "Loops", "fit flows from a place to itself too; modular cannot", False,
        captions=("left out", "fitted"), needs={"method": "search"},
    )  # fmt: skip
    effort: float = setting(
        float, "Effort", "a factor on the work of the search; paper ignores it", 1.0, high=1_000,
        sweep=(0.01, 0.1, 1),
    )  # fmt: skip
    seed: int = setting(int, "Seed", "the seed of all random choices", 0, can_vary=False)

    def __post_init__(self) -> None:
        settle(self)
        if self.effort == 0:
            raise ExplorerError("effort must be above 0.")
        needs_free_strengths = self.objective != "poisson" or self.loops
        if self.method is None:
            object.__setattr__(self, "method", "search" if needs_free_strengths else "modular")
        if self.method == "modular" and needs_free_strengths:
            what = "fit loops" if self.loops else f"use the objective {self.objective}"
            raise ExplorerError(f"The method modular cannot {what}; search and paper can.")

    def changed(self, name: str, value: Any) -> "RegionSettings":
        """Return a copy with one setting changed.

        If the new value conflicts with the method or the objective, those are reset to suit it.
        """
        values = asdict(self)
        if (name, value) == ("method", "modular"):
            del values["objective"], values["loops"]
        elif self.method == "modular":
            del values["method"]
        return RegionSettings(**values | {name: value})

    @property
    def baseline_name(self) -> str:
        return "gravity" if self.spatial else "strengths alone"

    def changes(self) -> dict[str, Any]:
        """The method, the seed, and whatever differs from the defaults."""
        usual = asdict(RegionSettings())
        return {"method": self.method, "seed": self.seed} | {
            name: value for name, value in asdict(self).items() if value != usual[name]
        }

    def describe(self) -> dict[str, Any]:
        return asdict(self)

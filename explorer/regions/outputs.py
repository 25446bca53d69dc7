"""What is wanted of a fit, as opposed to what decides it."""

from dataclasses import dataclass, replace
from typing import Any

from explorer.declaring import setting
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.rule import VALUES, Rule

USUAL_COUNTS = (5, 12)


@dataclass(frozen=True)
class RegionOutputs(Rule):
    """Each field is a flag of `regions` and of `resume`, and is kept in the saved run."""

    k: tuple[int, ...] = setting(
        int, "Regions", "the number of regions; if not given, 5 and 12", (), low=1,
        is_repeatable=True,
    )  # fmt: skip
    level: float | None = setting(float, "Level h", "also cut at this level", high=1)
    check: bool = setting(bool, "Check", "cross-validate, and write stability.csv", False)
    pairs: bool = setting(bool, "Pairs", "also write pairs.csv", False)
    report: bool = setting(
        bool, "Report", "also write the regions' tables, map and shapes; a rule, a level, a "
        "comparison, towns, a name or a caption implies it", False,
    )  # fmt: skip

    @property
    def counts(self) -> tuple[int, ...]:
        """The numbers of regions that were chosen, or else the usual ones."""
        return self.k or USUAL_COUNTS

    @property
    def cut(self) -> Cut:
        """The cut that is reported: the rule, or else the level, or else the first number."""
        if self.given():
            return Cut(rule=Rule(**self.given()))
        return Cut(self.counts[0]) if self.level is None else Cut(level=self.level)

    def changed(self, **choices: Any) -> "RegionOutputs":
        """A copy with the choices that are not None.

        A preset replaces all four values of the rule, and a rule that changes is searched for.
        """
        choices = {name: value for name, value in choices.items() if value is not None}
        cleared: dict[str, Any] = dict.fromkeys(VALUES) if "preset" in choices else {}
        changed = replace(self, **cleared | choices)
        if "search" not in choices and changed.given() != self.given():
            return replace(changed, search=True)
        return changed

    def showing(self, cut: Cut) -> "RegionOutputs":
        """A copy that reports this cut."""
        if cut == self.cut and (self.k or cut.k is None):
            return self
        k = self.k if cut.k is None else (cut.k,)
        return replace(self, k=k, level=cut.level, **vars(cut.rule or Rule()))

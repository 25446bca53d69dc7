"""What is wanted of a fit, as opposed to what decides it."""

from dataclasses import dataclass

from explorer.declaring import setting, settle

USUAL_COUNTS = (5, 12)


@dataclass(frozen=True)
class RegionOutputs:
    """Each field is a flag of `regions` and of `resume`, and is kept in the saved run."""

    k: tuple[int, ...] = setting(
        int, "Regions", "the number of regions; if not given, 5 and 12", (), low=1,
        is_repeatable=True,
    )  # fmt: skip
    check: bool = setting(bool, "Check", "cross-validate, and write stability.csv", False)
    pairs: bool = setting(bool, "Pairs", "also write pairs.csv", False)

    def __post_init__(self) -> None:
        settle(self)

    @property
    def counts(self) -> tuple[int, ...]:
        """The numbers of regions that were chosen, or else the usual ones."""
        return self.k or USUAL_COUNTS

"""What every region must meet in a cut by rule."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from explorer.declaring import setting, settle
from explorer.errors import ExplorerError

VALUES = ("min_containment", "min_size", "target_containment", "target_size")
PRESETS = {"ons": (0.667, 3_500, 0.75, 25_000), "istat": (0.6, 1_000, 0.75, 10_000)}
_LARGEST_SIZE = 10**15


class Limits(NamedTuple):
    """A rule as plain numbers, for flows that are summed over any periods."""

    min_containment: float
    min_size: float
    target_containment: float
    target_size: float


@dataclass(frozen=True)
class Rule:
    """A setting that is None asks for nothing. A preset turns into its four values."""

    min_containment: float | None = setting(
        float, "Self-containment", "cut by rule: the least self-containment of a region, on both "
        "the supply and the demand side", high=1, shown="always",
    )  # fmt: skip
    min_size: float | None = setting(
        float, "Size", "cut by rule: the least flow that starts in a region, loops included; "
        "with periods, in a mean period", high=_LARGEST_SIZE, shown="always",
    )  # fmt: skip
    contiguous: bool = setting(
        bool, "In one piece", "cut by rule: keep each region in one piece on the map, islands "
        "aside", False, shown="always",
    )  # fmt: skip
    target_containment: float | None = setting(
        float, "Target share", "sliding rule: the self-containment that a region of the least "
        "size needs", high=1, shown="always",
    )  # fmt: skip
    target_size: float | None = setting(
        float, "Target size", "sliding rule: the size from which the least self-containment is "
        "enough", high=_LARGEST_SIZE, shown="always",
    )  # fmt: skip
    preset: str | None = setting(
        str, "Preset", "sliding rule: the four values of a statistical office, for those that are "
        "not given", choices=tuple(PRESETS), captions=("ONS", "Istat"), shown="always",
    )  # fmt: skip
    search: bool = setting(
        bool, "Search", "cut by rule: search on from the hierarchy's cut, for the regions of the "
        "highest interaction index", True,
    )  # fmt: skip

    def __post_init__(self) -> None:
        settle(self)
        if self.preset:
            for name, value in zip(VALUES, PRESETS[self.preset], strict=True):
                if getattr(self, name) is None:
                    object.__setattr__(self, name, float(value))
            object.__setattr__(self, "preset", None)
        if self.target_containment is not None or self.target_size is not None:
            self._require_sliding()

    def _require_sliding(self) -> None:
        if None in (self.min_containment, self.target_containment, self.target_size):
            raise ExplorerError(
                "A sliding rule needs min_containment, target_containment and target_size."
            )
        for what in ("containment", "size"):
            least, target = getattr(self, f"min_{what}") or 0, getattr(self, f"target_{what}")
            if target < least:
                raise ExplorerError(
                    f"target_{what} must be at least min_{what}, which is {least:,.15g}, "
                    f"and not {target:,.15g}."
                )

    @property
    def is_sliding(self) -> bool:
        return self.target_size is not None

    def given(self) -> dict[str, Any]:
        """The settings that are not at their defaults. If none asks for anything, it is no rule."""
        values = {
            field.name: getattr(self, field.name)
            for field in fields(Rule)
            if getattr(self, field.name) is not field.default
        }
        return values if values.keys() - {"search"} else {}

    def limits(self, periods: int) -> Limits:
        """A flat rule has its least values as its targets."""
        share, size, periods = self.min_containment or 0.0, self.min_size or 0.0, max(periods, 1)
        target_share, target_size = self.target_containment or share, self.target_size or size
        return Limits(share, size * periods, target_share, target_size * periods)

    def describe(self, is_of_a_sum: bool = False) -> str:
        """Say what a region must have, for a caption of one period or of their sum.

        >>> Rule(0.667, 3500, True).describe()
        'self-containment at least 66.7%, size at least 3,500, in one piece'
        >>> Rule(preset="istat").describe()
        'self-containment from 75% at the least size of 1,000 to 60% at 10,000'
        """
        parts, (share, size, target_share, target_size) = [], self.limits(1)
        a_period = " a period" if is_of_a_sum else ""
        if self.is_sliding:
            parts.append(
                f"self-containment from {100 * target_share:.6g}% at the least size of "
                f"{size:,.15g}{a_period} to {100 * share:.6g}% at {target_size:,.15g}"
            )
        if share and not self.is_sliding:
            parts.append(f"self-containment at least {100 * share:.6g}%")
        if size and not self.is_sliding:
            parts.append(f"size at least {size:,.15g}{a_period}")
        if self.contiguous:
            parts.append("in one piece")
        return ", ".join(parts) or "no least self-containment or size"

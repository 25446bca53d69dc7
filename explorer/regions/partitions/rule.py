"""What every region must meet in a cut by rule."""

from dataclasses import dataclass, fields
from typing import Any

from explorer.declaring import setting, settle


@dataclass(frozen=True)
class Rule:
    """A setting that is None asks for nothing."""

    min_containment: float | None = setting(
        float, "Self-containment", "cut by rule: the least self-containment of a region, on both "
        "the supply and the demand side", high=1, shown="always",
    )  # fmt: skip
    min_size: float | None = setting(
        float, "Size", "cut by rule: the least flow that starts in a region, loops included; "
        "with periods, in a mean period", high=10**15, shown="always",
    )  # fmt: skip
    contiguous: bool = setting(
        bool, "In one piece", "cut by rule: keep each region in one piece on the map, islands "
        "aside", False, shown="always",
    )  # fmt: skip

    def __post_init__(self) -> None:
        settle(self)

    def given(self) -> dict[str, Any]:
        """The settings of the rule that ask for something. If there are none, there is no rule."""
        values = {field.name: getattr(self, field.name) for field in fields(Rule)}
        return {
            name: value
            for name, value in values.items()
            if value is not None and value is not False
        }

    def describe(self, is_of_a_sum: bool = False) -> str:
        """Say what a region must have, for a caption of one period or of their sum.

        >>> Rule(0.667, 3500, True).describe()
        'self-containment at least 66.7%, size at least 3,500, in one piece'
        """
        parts = []
        if self.min_containment:
            parts.append(f"self-containment at least {100 * self.min_containment:.6g}%")
        if self.min_size:
            parts.append(f"size at least {self.min_size:,.15g}{' a period' * is_of_a_sum}")
        if self.contiguous:
            parts.append("in one piece")
        return ", ".join(parts) or "no least self-containment or size"

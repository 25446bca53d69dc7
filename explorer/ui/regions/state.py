"""All that the visitor decides on the page Regions."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.regions.partitions.cut import USUAL_CUT, Cut, Groups
from explorer.regions.partitions.rule import Rule
from explorer.regions.settings import RegionSettings
from explorer.ui.regions.table_markup import COLUMNS
from explorer.ui.state.address import in_address
from explorer.ui.state.data import FLOWS, Data

MAX_COUNT = 10**6
SAVED = -1  # in place of a step, for a search that was saved before its end
LATEST_FIT, NO_FIT = 0, -1
PANELS = {
    "Table": "table",
    "Place": "place",
    "Review": "review",
    "Nesting": "nesting",
    "Dendrogram": "dendrogram",
    "Four figures": "figures",
    "How many?": "how-many",
    "Fit": "fit",
    "Compare": "compare",
    "Over time": "over-time",
}
_FIRST_DATA, _FIRST_SETTINGS, _FIRST_RULE = Data(FLOWS[0]), RegionSettings(), Rule(0.5)


class Drill(NamedTuple):
    """The region of a place, as far as it is in one of `at` clusters with it, in so many parts.

    `above` has the `at` and the `parts` of each drill that led here.
    """

    place: str
    at: int
    parts: int
    by_level: bool = False
    above: tuple[int, ...] = ()


@dataclass(frozen=True)
class Regions:
    """The fit, and how it is cut and shown.

    Attributes
    ----------
    method : str
        The method that was picked. Without one, the settings have the best that suits them.
    step : int or None
        The step of the search, or `SAVED`. None is its end.
    rule : Rule
        The rule that was last in use, to come back to.
    period : str or None
        Without one, all periods are shown together.
    place : str or None
        The id of the selected place. With `is_region`, its region at any cut is selected.
    picking : str
        "move" or "merge", while the region for an edit of the selection is being picked.
    sort, descending, filter
        The column that orders the table, and the text that its regions or their places must hold.
    other : int
        The number of the fit to compare with.
    """

    data: Data = _FIRST_DATA
    settings: RegionSettings = _FIRST_SETTINGS
    method: str = ""
    step: int | None = None
    cut: Cut = USUAL_CUT
    rule: Rule = _FIRST_RULE
    drill: Drill | None = None
    period: str | None = in_address("period", None, str)
    panel: str = in_address("panel", "table", choices=tuple(PANELS.values()))
    place: str | None = in_address("place", None, str)
    is_region: bool = in_address("whole-region", False)
    picking: str = in_address("picking", "", choices=("", "move", "merge"))
    sort: str = in_address("sort", "region", choices=("region", "name", *COLUMNS))
    descending: bool = in_address("descending", False)
    filter: str = in_address("filter", "")
    other: int = in_address("other", LATEST_FIT, low=NO_FIT, high=MAX_COUNT)
    flows: bool = in_address("show-flows", False)
    alluvial: bool = in_address("show-alluvial", False)
    small_1: int = in_address("show-small-1", 2, low=1)
    small_2: int = in_address("show-small-2", 5, low=1)
    small_3: int = in_address("show-small-3", 12, low=1)

    @property
    def way(self) -> str:
        """How the map is cut: by "number", "level" or "rule". Parts are never cut by rule."""
        if self.drill:
            return "level" if self.drill.by_level else "number"
        if self.cut.rule:
            return "rule"
        return "number" if self.cut.level is None else "level"

    @property
    def small_counts(self) -> tuple[int, int, int]:
        return self.small_1, self.small_2, self.small_3


def settings_with(settings: RegionSettings, method: str, **changes: Any) -> RegionSettings:
    """Without a method, they get the best that suits them."""
    values: dict[str, Any] = settings.describe() | {"method": method or None} | changes
    return RegionSettings(**values)


@dataclass(frozen=True)
class GivenGroups:
    """The partitions that the visitor has given. Like `Annotations`, their owner is the data."""

    groups: tuple[Groups, ...] = ()

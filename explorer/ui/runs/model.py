"""The list of a visit's results, and the one that is chosen."""

from dataclasses import replace
from typing import Any

import param

from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import USUAL_CUT, Annotations, Cut
from explorer.regions.partitions.partition import Partition, of_hierarchy
from explorer.ui.state.belongings import Belongings, Result


class RunChoice(param.Parameterized):
    results: param.Parameter[list[Result]] = param.Parameter([], instantiate=True)
    chosen: param.Parameter[Result | None] = param.Parameter(None)
    regions: param.Parameter[Partition | None] = param.Parameter(
        None, doc="Those that were last on show."
    )

    def __init__(self, belongings: Belongings, **params: Any) -> None:
        super().__init__(**params)
        self._belongings = belongings

    @property
    def k(self) -> int:
        """The number of regions at which hierarchies are compared."""
        return self.regions.cut.k or self.regions.count if self.regions else 5

    def cut_of(self, result: Result) -> Cut:
        own = self._belongings.cut_of(result) if isinstance(result, Hierarchy) else None
        return own or USUAL_CUT

    def number_of(self, result: Result) -> int:
        """A run that is listed at its start has the number that it will get if it goes on."""
        return self._belongings.number_of(result) or self._belongings.next_number

    def label_of(self, result: Result) -> str:
        return self._belongings.label_of(result.dataset)

    def annotations_of(self, fit: Hierarchy) -> Annotations:
        return self._belongings.annotations.get(fit.dataset, fit.annotations)

    def as_saved(self, result: Result) -> Result:
        """A fit with its cut and the visitor's names."""
        if not isinstance(result, Hierarchy):
            return result
        outputs = result.outputs.showing(self.cut_of(result))
        return replace(result, outputs=outputs, annotations=self.annotations_of(result))

    def regions_of(self, fit: Hierarchy) -> Partition:
        if self.regions and self.regions.hierarchy is fit:
            return self.regions
        return of_hierarchy(fit, self.cut_of(fit), self.annotations_of(fit))

"""What a user chooses about a hierarchy: where it is cut, and how the result is labelled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.regions.partitions.rule import Rule

if TYPE_CHECKING:
    from explorer.data.dataset import Dataset


class Cut(NamedTuple):
    """A number of regions, a level or a rule. Exactly one of them is given."""

    k: int | None = None
    level: float | None = None
    rule: Rule | None = None

    def keywords(self) -> dict[str, Any]:
        """The cut as `cut_regions` takes it."""
        if self.rule is not None:
            return self.rule.given()
        return {"k": self.k} if self.level is None else {"level": self.level}


USUAL_CUT = Cut(5)


class Groups(NamedTuple):
    """A partition from outside: its title, and each place's label, which is "" for none."""

    title: str
    labels: tuple[str, ...]


def groups_in_places(dataset: "Dataset") -> list[Groups]:
    """Each column of the places that puts them into groups."""
    # Here, since --help imports this module and must not wait for pandas and numba.
    import pandas as pd

    from explorer.data.labels import label_texts

    columns = dataset.places.groups if dataset.places else {}
    series = (pd.Series(labels, dataset.nodes, object, title) for title, labels in columns.items())
    return [Groups(str(own.name), tuple(label_texts(own, dataset))) for own in series]


@dataclass(frozen=True)
class Annotations:
    """What a user adds to regions. It does not depend on the cut, so it outlasts a change of it.

    `names` has the user's name for a region, by the id of the region's main place.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    source_line: str = ""
    compared: Groups | None = None

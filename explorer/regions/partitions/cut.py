"""What a user chooses about a hierarchy: where it is cut, and how the result is labelled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from explorer.regions.partitions.rule import Rule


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


class Edit(NamedTuple):
    """At one cut, "move" a place, or "merge" its region, into the region of the `target` place."""

    cut: Cut
    kind: str
    place: str
    target: str


class Groups(NamedTuple):
    """A partition from outside: its title, and each place's label, which is "" for none."""

    title: str
    labels: tuple[str, ...]


class Towns(NamedTuple):
    """Each place's town by id, and the file or column that gave them, if it was no object."""

    by_place: Mapping[str, str]
    source: str = ""
    column: str = ""

    def keywords(self) -> dict[str, str]:
        """Their source as `cut_regions` takes it."""
        return {"towns": self.source} | ({"towns_column": self.column} if self.column else {})


@dataclass(frozen=True)
class Annotations:
    """What a user adds to regions. It outlasts a change of the cut.

    `names` has the user's name for a region, by the id of the region's main place. An edit applies
    only at its own cut.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    source_line: str = ""
    compared: Groups | None = None
    towns: Towns | None = None
    edits: tuple[Edit, ...] = ()

    def edits_at(self, cut: Cut) -> tuple[Edit, ...]:
        return tuple(edit for edit in self.edits if edit.cut == cut)

"""Named regions: a cut of a hierarchy, or a partition from outside. Every report starts here."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.labels import Labels, as_section, as_series, label_texts
from explorer.data.look_alikes import look_alikes
from explorer.data.originals import positions_in
from explorer.display import table_html
from explorer.errors import ExplorerError, require_whole, some
from explorer.regions.hierarchy import Hierarchy, level_text
from explorer.regions.lookup import place_position
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions import edits as editing
from explorer.regions.partitions.containment import Containment, is_torn
from explorer.regions.partitions.cut import Annotations, Cut, Edit, Groups
from explorer.regions.partitions.naming import (
    NO_REGION,
    Identity,
    Namesake,
    distinct_names,
    namesakes,
    one_line,
)
from explorer.regions.partitions.overlaps import (
    in_minority,
    mean_agreement,
    mean_best_overlap,
    mean_own_overlap,
)
from explorer.regions.partitions.rule import Rule
from explorer.regions.partitions.scoring import partition_scores
from explorer.regions.partitions.tables import region_flows, region_measures, rule_notes
from explorer.regions.rule_search.search import regions_by_rule
from explorer.regions.rule_search.start import numbered_by_size

_MOST_DISPLAYED = 30


class Family(NamedTuple):
    """The partition of all periods together, and each period's numbers. They share colours."""

    whole: "Partition"
    numberings: tuple[Array, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """Regions with their names, as `cut_regions` and `partition` return them.

    `export`, `figure` and `plot` take it. Its methods never change it, but return a copy.

    Attributes
    ----------
    dataset : Dataset
        The flows.
    numbers : numpy.ndarray
        Each place's region, in the order of the data's nodes. 0 is no region.
    label : str
        What tables and legends call the partition as a whole.
    hierarchy : Hierarchy or None
        The hierarchy that was cut. A partition from outside has none.
    cut : Cut
        The `k`, `level` or `rule` at which it was cut.
    annotations : Annotations
        Your own `names`, the map's `title` and `source_line`, `compared` groups, `towns` and
        `edits`.
    identities : mapping or None
        Each region's main place and usual name, where these do not follow from its places.
    refits : tuple of Merges
        The refits of a check, from which the regions' stability is measured.
    family : Family or None
        The other periods, if these are the regions of one period.
    parent : Partition or None
        The regions of all places, if these are the parts of one of them, as the app shows them.
    earlier : tuple of numpy.ndarray
        The `numbers` before each edit by hand.

    Examples
    --------
    >>> import explorer as ex
    >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=1)
    >>> regions.names.to_dict()
    {1: 'Medici'}
    """

    dataset: Dataset
    numbers: Array
    label: str = "regions"
    hierarchy: Hierarchy | None = None
    cut: Cut = field(default_factory=Cut)
    annotations: Annotations = field(default_factory=Annotations)
    identities: Mapping[int, Identity] | None = None
    refits: tuple[Merges, ...] = ()
    family: Family | None = None
    parent: "Partition | None" = None
    earlier: tuple[Array, ...] = ()

    @property
    def section(self) -> pd.Series:
        """Each place's region number, indexed by node. Places in no region have 0."""
        return as_section(self.numbers, self.dataset.nodes, "region")

    @cached
    def members(self) -> dict[int, Array]:
        """For each region, the positions of its places in the data, from most flow to least."""
        order = np.lexsort((-self.dataset.flows.volume, self.numbers))
        regions, firsts = np.unique(self.numbers[order], return_index=True)
        members = dict(zip(regions.tolist(), np.split(order, firsts[1:]), strict=True))
        members.pop(SET_ASIDE, None)
        return members

    @property
    def count(self) -> int:
        """The number of regions."""
        return len(self.members)

    @cached
    def named_after(self) -> dict[int, Identity]:
        """For each region, the id of its `main_place`, and the `name` that it has by default."""
        if self.identities is not None:
            return {region: self.identities[region] for region in self.members}
        # The user's name for a region stays with it, whichever places an edit moves.
        ids, unedited = self.dataset.flows.ids, self.after_edits(0).members
        return {
            region: Identity(ids[unedited[region][0]], self.namesakes[region].name)
            for region in self.members
        }

    @cached
    def towns(self) -> tuple[str, ...]:
        """Each place's town, or "", in the order of the data. It is empty if none were given."""
        given = self.annotations.towns
        return tuple(given.by_place.get(id_, "") for id_ in self.dataset.flows.ids) if given else ()

    @cached
    def namesakes(self) -> dict[int, Namesake]:
        """For each region, the `name` that its places give it, and the position of its `centre`."""
        return namesakes(self.dataset, self.members, self.towns)

    @cached
    def names(self) -> pd.Series:
        """Each region's name, indexed by its number. No two are the same."""
        names = distinct_names(self.named_after, self.annotations.names)
        return pd.Series(names, dtype=object, name="name").rename_axis("region")

    @property
    def place_labels(self) -> pd.Series:
        """The name of each place's region, indexed by node. Places in no region have ""."""
        labels = self.names.reindex(self.numbers, fill_value="")
        return labels.set_axis(self.dataset.nodes).rename(self.label)

    @property
    def level(self) -> float | None:
        """The level of the cut. A cut by rule has none, nor has a partition from outside."""
        if self.hierarchy and self.cut.k is not None:
            return self.hierarchy.level_at(self.cut.k)
        return self.cut.level

    @property
    def description(self) -> str:
        """How many regions there are and how they were cut, for a caption."""
        if self.hierarchy is None:
            return f"{self.count:,} {'group' if self.count == 1 else 'groups'} of {self.label}"
        unfinished = "" if self.hierarchy.is_final else " of an unfinished search"
        if self.parent:
            parts = "1 part" if self.count == 1 else f"{self.count:,} parts"
            return f"{self.label} in {parts}{unfinished}"
        regions = ("1 region" if self.count == 1 else f"{self.count:,} regions") + unfinished
        k, level, rule = self.cut
        if rule is not None:
            regions += f" by rule: {rule.describe(bool(self.dataset.periods))}"
        elif level is not None:
            regions += f" at h = {level_text(level)}"
        elif k is not None:
            regions += f" at {self.hierarchy.describe_cut(k)}"
        return f"{regions}; edited by hand" if self.edits else regions

    @property
    def notes(self) -> list[str]:
        """Sentences on what could not meet the rule, and on the places that are in no region."""
        own, rule, is_edited = self._containment, self.cut.rule, bool(self.edits)
        notes = rule_notes(self.dataset, own, rule, self.names, self._meets_rule, is_edited)
        if not self.parent and (unused := len(self.annotations.edits) - len(self.edits)):
            notes.append(f"Edits that are kept for another cut, and do not apply here: {unused:,}.")
        if self.hierarchy is None:
            notes += look_alikes("Groups", self.names.tolist())
            if self.parent:
                notes.append("Each group counts only with its places in this region.")
        outside = [self.dataset.names[at] for at in np.flatnonzero(self.numbers == SET_ASIDE)]
        if outside and not self.parent:
            where = "in no region" if self.hierarchy else f"without a group in {self.label}"
            notes.append(f"Places {where}: {len(outside):,} ({some(outside)}).")
        return notes

    @cached
    def compared(self) -> "Partition | None":
        """The partition that was given to `compared_with`; among a region's parts, its share."""
        groups = self.annotations.compared
        if groups is None:
            return None
        if self.parent:
            labels = np.where(self.numbers == SET_ASIDE, "", groups.labels)
            groups = groups._replace(labels=tuple(labels.tolist()))
        return replace(of_groups(self.dataset, groups), parent=self.parent)

    def renamed(self, names: Mapping[int | str, str]) -> "Partition":
        """Give regions your own names.

        A name belongs to the region's main place, so it is kept when the cut changes.

        Parameters
        ----------
        names : mapping
            New names, by a region's number or its present name. "" restores the usual name.

        Returns
        -------
        Partition
            A copy with those names.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=1)
        >>> regions.renamed({"Medici": "Florence"}).names[1]
        'Florence'
        """
        number = {name: region for region, name in self.names.items()}
        own, wanted = dict(self.annotations.names), {}
        for old, new in names.items():
            region = number.get(old, old)
            if region not in self.members:
                raise ExplorerError(f"There is no region {old!r}; there are {some(list(number))}.")
            wanted[region] = one_line("A region's name", new)
            own[self.named_after[region].main_place] = wanted[region]
        given = [wanted.get(region, name) for region, name in self.names.items()]
        if twice := [name for name in wanted.values() if name and given.count(name) > 1]:
            raise ExplorerError(f"Two regions cannot both be called {twice[0]!r}.")
        return self._annotated(names={place: name for place, name in own.items() if name})

    def moved(self, place: Hashable, region: int | str) -> "Partition":
        """Move a place to another region. The rule is tested again, but not enforced.

        Regions keep their numbers. An edit belongs to this cut, and is saved with the run.

        Parameters
        ----------
        place : hashable
            A node, or its name.
        region : int or str
            The number or the name of its new region.

        Returns
        -------
        Partition
            A copy with that edit.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=2)
        >>> int(regions.moved("Pazzi", 2).section["Pazzi"])
        2
        """
        at = place_position(self.dataset, place)
        return editing.with_edit(self, "move", at, editing.region_number(self, region))

    def merged(self, region: int | str, into: int | str) -> "Partition":
        """Join two regions, as an edit like that of `moved`.

        Parameters
        ----------
        region, into : int or str
            Their numbers or names. The result has the number of `into`, unless only the other has
            a name that you gave.

        Returns
        -------
        Partition
            A copy with that edit.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=3).merged(3, 1).count
        2
        """
        return editing.merged(self, *(editing.region_number(self, own) for own in (region, into)))

    def undone(self, count: int = 1) -> "Partition":
        """Take back the last edits.

        Parameters
        ----------
        count : int
            How many.

        Returns
        -------
        Partition
            A copy without them.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=3).merged(3, 1).undone().count
        3
        """
        if require_whole("The number of edits to undo", count, 0) > len(self.earlier):
            raise ExplorerError(f"Edits to undo: {count:,}, but this cut has {len(self.earlier)}.")
        return self.after_edits(len(self.earlier) - count)

    def after_edits(self, count: int) -> "Partition":
        """Go back to the regions after the first few edits.

        Parameters
        ----------
        count : int
            How many. 0 gives the regions as they were cut.

        Returns
        -------
        Partition
            A copy without the later edits.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=3)
        >>> regions.merged(3, 1).after_edits(0).count
        3
        """
        if count >= len(self.earlier):
            return self
        others = tuple(edit for edit in self.annotations.edits if edit.cut != self.cut)
        earlier = self._annotated(edits=others + self.edits[:count])
        return replace(earlier, numbers=self.earlier[count], earlier=self.earlier[:count])

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The edits by hand that apply at this cut, in order."""
        return () if self.parent else self.annotations.edits_at(self.cut)

    def edit_table(self) -> pd.DataFrame:
        """List the edits by hand, with their regions before and after.

        Returns
        -------
        pandas.DataFrame
            A row for each region that an edit touched: the `step`, the `edit` in words, the
            `region` and its `name`; and its `places`, `flow_from`, `self_containment`, and any
            `pieces` and `meets_rule`, each with `_before` and `_after`.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=2)
        >>> regions.merged(2, 1).edit_table()["places_after"].tolist()
        [0, 15]
        """
        return editing.edit_table(self)

    def captioned(self, *, title: str | None = None, source_line: str | None = None) -> "Partition":
        """Give the map your own title and source line.

        Parameters
        ----------
        title : str, optional
            What stands above the map. "" restores the data's name.
        source_line : str, optional
            What stands below it, as you write it. "" restores the data's credit or file name.

        Returns
        -------
        Partition
            A copy with those captions.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=2)
        >>> ex.figure(regions.captioned(title="Two camps")).get_suptitle()
        'Two camps'
        """
        given = {"title": title, "source_line": source_line}
        return self._annotated(
            **{name: one_line(name, text) for name, text in given.items() if text is not None}
        )

    def compared_with(self, other: "Labels | Partition | None") -> "Partition":
        """Set another partition beside this one, for `scores`, `differences` and the map.

        Parameters
        ----------
        other : pandas.Series, dict, array, Partition or None
            Each place's group, as `partition` takes it. None ends a comparison.

        Returns
        -------
        Partition
            A copy whose map also shows the other's borders.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> regions = ex.cut_regions(ex.infer_regions(data), k=2)
        >>> regions.compared_with(ex.modularity_section(data)).scores().index.tolist()
        ['regions', 'modularity']
        """
        if other is None:
            return self._annotated(compared=None)
        return self._annotated(compared=groups_of(self.dataset, other))

    def table(self) -> pd.DataFrame:
        """Describe each region. All flows count loops: those who stay in their own place.

        Returns
        -------
        pandas.DataFrame
            A row for each region, by number: its `name`; the number of its `places`; `flow_from`,
            `flow_to` and `flow_within` it; `supply_containment` (within over from) and
            `demand_containment` (within over to), which are NaN where there is no such flow;
            `self_containment`, the lower of the two; and its `members`, from most flow to least.
            Where they apply, it also has `pieces` on the map, `stability`, `meets_rule` and
            `flow_from_per_period`. If flows are unknown, the sums are those of the known ones, a
            share that depends on the rest is NaN, and there are also `unknown_pairs` and each
            share's bounds, such as `self_containment_at_least` and `self_containment_at_most`.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=1)
        >>> regions.table()[["name", "places", "self_containment"]].to_dict("index")
        {1: {'name': 'Medici', 'places': 15, 'self_containment': 1.0}}
        """
        nodes = self.dataset.flows.nodes
        table = self.measures.iloc[self.names.index].rename_axis("region")
        if self.refits:
            stability = mean_best_overlap(self.numbers, self._refit_cuts)[table.index]
            table.insert(table.shape[1] - bool(self.cut.rule), "stability", stability)
        table.insert(0, "name", self.names)
        table["members"] = [[nodes[at] for at in own.tolist()] for own in self.members.values()]
        return table

    def flows(self) -> pd.DataFrame:
        """List the flow from each region to each, where there is any.

        Returns
        -------
        pandas.DataFrame
            The `origin` and `destination` by number and by name, the `flow`, and its `share` of
            all that starts in the origin. The rows from a region to itself have the flow within.
            If flows are unknown, it also has `unknown_pairs`, and NaN for what depends on them.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=2)
        >>> regions.flows().shape
        (4, 6)
        """
        elsewhere = "Other regions" if self.parent else NO_REGION
        names = self.names.reindex(range(self.numbers.max() + 1), fill_value=elsewhere)
        return region_flows(self._containment, names.to_numpy())

    def scores(self) -> pd.DataFrame:
        """Score the partition as a whole, and any that it is compared with.

        Returns
        -------
        pandas.DataFrame
            A row for each partition: the number of `regions`; `kept_inside`, the share of their
            flow that stays in one; the `lowest_containment` and the `median_containment`; and the
            directed `modularity`, without loops. Where they apply, it also has the numbers of
            regions `failing_rule`, by self-containment or size, and `in_pieces`; under a rule, the
            `interaction_index`; and the `agreement` with the compared partition, as an adjusted
            Rand index. A share that depends on unknown flows is NaN, and has its bounds beside it,
            as in `table`.

        Examples
        --------
        >>> import explorer as ex
        >>> regions = ex.cut_regions(ex.infer_regions(ex.load("florentine")), k=1)
        >>> regions.scores().loc["regions", ["kept_inside", "modularity"]].tolist()
        [1.0, 0.0]
        """
        return scores_beside(self, {self.label: self.numbers})

    def differences(self) -> pd.DataFrame:
        """List the places on which this partition and the compared one disagree.

        A place differs if its group is not the main one of its region, and its region is not the
        main one of its group, by flow. So nothing differs where one partition subdivides the other.

        Returns
        -------
        pandas.DataFrame
            The place's `name`, its `region` and `region_name`, and its `group`, indexed by node.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> len(ex.cut_regions(hierarchy, k=2).compared_with(hierarchy.section(5)).differences())
        0
        """
        if self.compared is None:
            raise ExplorerError("There is nothing to differ from: call compared_with first.")
        table = pd.DataFrame(
            {
                "name": self.dataset.names,
                "region": self.numbers,
                "region_name": self.place_labels.to_numpy(),
                "group": self.compared.place_labels.to_numpy(),
            },
            self.dataset.nodes,
        )
        return table[self.differs].sort_values(["region", "group"], kind="stable")

    def leaning(self) -> pd.DataFrame:
        """List the places that have more flow with another region than with the rest of their own.

        Shares are of the place's known flow, in and out together, as in `place_card`. A place that
        is a region by itself is not listed.

        Returns
        -------
        pandas.DataFrame
            A row for each such place, indexed by node, from the widest gap down: its `name`,
            `region` and `region_name`; the `other_region` and `other_name`; its shares of flow
            `within_place`, with the `rest_of_region` and `with_other`; and whether the gap is
            `within_noise`.

        Examples
        --------
        >>> import explorer as ex
        >>> len(ex.cut_regions(ex.infer_regions(ex.load("karate")), k=1).leaning())
        0
        """
        return self._leaning.copy()

    @cached
    def _leaning(self) -> pd.DataFrame:
        from explorer.regions.partitions.leaning import leaning_places  # which imports this module

        return leaning_places(self)

    @cached
    def differs(self) -> Array:
        """For each place, whether `differences` lists it."""
        if self.compared is None:
            return np.zeros(len(self.numbers), bool)
        return in_minority(self.numbers, self.compared.numbers, self.dataset.flows.volume)

    @cached
    def place_stability(self) -> Array | None:
        """After a check: each place's `Check.place_stability`, in the order of the data."""
        return mean_own_overlap(self.numbers, self._refit_cuts) if self.refits else None

    @property
    def stability(self) -> float | None:
        """After a check: the mean adjusted Rand index between these regions and the refits'."""
        return mean_agreement(self.numbers, self._refit_cuts) if self.refits else None

    def _annotated(self, **changes: Any) -> "Partition":
        return replace(self, annotations=replace(self.annotations, **changes))

    @cached
    def _containment(self) -> Containment:
        return Containment(self.dataset, self.numbers)

    @cached
    def measures(self) -> pd.DataFrame:
        """The numbers of `table` that need no check, with a row for every number from 0."""
        table = region_measures(self.dataset, self.numbers, self._containment)
        return table if self.cut.rule is None else table.assign(meets_rule=self._meets_rule)

    @cached
    def _meets_rule(self) -> Array:
        rule, places = self.cut.rule or Rule(), self.dataset.places
        meets = self._containment.meets(rule)
        return meets & ~is_torn(places, self.numbers) if rule.contiguous and places else meets

    @cached
    def _refit_cuts(self) -> list[Array]:
        return [self._cut_of(number, refit) for number, refit in enumerate(self.refits, 1)]

    def _cut_of(self, number: int, refit: Merges) -> Array:
        assert self.hierarchy
        k, level, rule = self.cut
        if rule is None:
            numbers = refit.cut(k or self.hierarchy.count_at(level or 0))
        else:
            numbers = regions_by_rule(self.hierarchy, rule, refit=(number, refit))
        return editing.numberings(self.hierarchy, numbers, self.edits)[-1]

    def _repr_html_(self) -> str:
        table = self.table().drop(columns="members").head(_MOST_DISPLAYED).reset_index()
        shown = f", the first {len(table)}" if len(table) < self.count else ""
        return table_html(table, f"{self.dataset.title}: {self.description}{shown}")

    def __repr__(self) -> str:
        return f"Partition({self.dataset.title!r}, {self.description})"


def of_hierarchy(hierarchy: Hierarchy, cut: Cut, annotations: Annotations) -> Partition:
    if cut.rule is not None:
        numbers = regions_by_rule(hierarchy, cut.rule)
    else:
        numbers = hierarchy.section(cut.k, level=cut.level).to_numpy()
    *earlier, numbers = editing.numberings(hierarchy, numbers, annotations.edits_at(cut))
    return Partition(
        hierarchy.dataset, numbers, "regions", hierarchy, cut, annotations, earlier=tuple(earlier)
    )


def recut(regions: Partition, cut: Cut) -> Partition:
    """Another cut of the same hierarchy, with the same annotations and check."""
    assert regions.hierarchy
    return replace(of_hierarchy(regions.hierarchy, cut, regions.annotations), refits=regions.refits)


def rule_baseline(regions: Partition) -> Partition | None:
    """The hierarchy's own cut by the same rule, if these regions were searched for."""
    rule = regions.cut.rule
    if regions.hierarchy is None or rule is None or not rule.search:
        return None
    return of_hierarchy(regions.hierarchy, Cut(rule=replace(rule, search=False)), Annotations())


def scores_beside(partition: Partition, numberings: Mapping[str, Array]) -> pd.DataFrame:
    """Score several numberings by a partition's rule, and then the one that it is compared with."""
    numberings, other = dict(numberings), partition.compared
    if other is not None:
        is_taken = other.label in numberings
        numberings[f"other {other.label}" if is_taken else other.label] = other.numbers
    reference = None if other is None else other.numbers
    rows = [
        partition_scores(partition.dataset, numbers, partition.cut.rule, reference)
        for numbers in numberings.values()
    ]
    return pd.DataFrame(rows, pd.Index(numberings, name="partition"))


def parts_of(parent: Partition, chosen: Array, k: int) -> Partition:
    """Some places of one region, as the hierarchy's section of `k` regions divides them."""
    assert parent.hierarchy
    numbers = np.zeros_like(parent.numbers)
    numbers[chosen] = np.unique(parent.hierarchy.merges.cut(k)[chosen], return_inverse=True)[1] + 1
    region = int(parent.numbers[chosen][0])
    label = parent.names[region]
    if chosen.sum() < len(parent.members[region]):
        label = f"Part of {label}"
    parts = Partition(
        parent.dataset, numbers, label, parent.hierarchy, Cut(k), parent.annotations, parent=parent
    )
    # A name belongs to a main place, so the part that has the region's needs a key of its own.
    main_place, identities = parent.named_after[region].main_place, dict(parts.named_after)
    for part, identity in identities.items():
        if identity.main_place == main_place:
            identities[part] = identity._replace(main_place=f"part with {main_place}")
    return replace(parts, identities=identities)


def of_labels(dataset: Dataset, labels: Labels) -> Partition:
    """Regions that are numbered from 1 keep their numbers. Any other labels become the names."""
    series = as_series(labels, dataset.nodes)
    texts = label_texts(series, dataset)
    groups = _by_place(dataset, series, texts)
    most = max(len(series), len(dataset.nodes))
    if series.dtype.kind not in "iu" or not series[texts != ""].between(1, most).all():
        return of_groups(dataset, groups)
    numbers = np.array([int(label or SET_ASIDE) for label in groups.labels])
    return Partition(dataset, numbers, groups.title)


def of_groups(dataset: Dataset, groups: Groups) -> Partition:
    labels, codes = np.unique(np.array(groups.labels, object), return_inverse=True)
    plain = Partition(dataset, numbered_by_size(dataset, codes, labels[codes] != ""), groups.title)
    identities = {
        region: Identity(dataset.flows.ids[own[0]], groups.labels[own[0]])
        for region, own in plain.members.items()
    }
    return replace(plain, identities=identities)


def groups_of(dataset: Dataset, other: Labels | Partition) -> Groups:
    """Each place's group by name, which is the form that is compared and saved."""
    named = other if isinstance(other, Partition) else of_labels(dataset, other)
    return _by_place(dataset, named.place_labels, named.place_labels.to_numpy())


def _by_place(dataset: Dataset, series: pd.Series, texts: Array) -> Groups:
    """Put the `texts` of a Series' labels in the order of the data."""
    title = "groups" if series.name is None else str(series.name)
    if series.index.has_duplicates:
        twice = series.index[series.index.duplicated()].tolist()[0]
        raise ExplorerError(f"{title} lists the place {twice!r} more than once.")
    positions = positions_in(series.index, dataset.nodes)
    labels = tuple(np.append(texts, "")[positions])  # the last is for a place that is not listed
    if not any(labels):
        raise ExplorerError(
            f"{title} has no group for any place of {dataset.title}. "
            f"Its index must hold nodes such as {some(dataset.flows.ids[:3])}."
        )
    return Groups(title, labels)


def groups_in_places(dataset: Dataset) -> list[Groups]:
    """Each column of the places that puts them into groups."""
    columns = dataset.places.groups if dataset.places else {}
    series = (pd.Series(labels, dataset.nodes, object, title) for title, labels in columns.items())
    return [Groups(str(own.name), tuple(label_texts(own, dataset))) for own in series]

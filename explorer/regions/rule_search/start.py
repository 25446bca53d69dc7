"""Cutting a hierarchy into as many regions as can each meet a rule.

The smallest clusters that meet the rule are the cores, and the largest clusters without a core are
the scraps. The piece that is furthest from the rule then joins the one that it is most tied to,
until all meet it. The search of `rule_search` goes on from there.

Only known flows decide the cut. To join regions until no unknown pair lies between two would let
one such pair merge half of a map, so `Containment.meets` denies those regions the rule instead.
"""

import heapq
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.data.flows import Flows
from explorer.errors import ExplorerError
from explorer.regions.ancestors import lowest_common_merges, node_sums
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions.containment import Totals, connected_pieces, sums_between
from explorer.regions.partitions.rule import Rule
from explorer.stopping import checkpoint

# A piece may join a partner with this share of its strongest tie, if that keeps a region alive.
_NEARLY_AS_TIED = 0.5
# A slider asks for many rules on one hierarchy. Merges belong to one set of flows.
_TOTALS: WeakKeyDictionary[Merges, Totals] = WeakKeyDictionary()


def require_rule_fits(dataset: Dataset, rule: Rule) -> None:
    if rule.contiguous and dataset.places is None:
        raise ExplorerError(f"contiguous needs places, and {dataset.title} has none.")


def plain_cut(dataset: Dataset, merges: Merges, rule: Rule) -> Array:
    """The regions without a search. Runs of formats 1 and 2 count on this never changing."""
    neighbours = dataset.places.neighbours if rule.contiguous and dataset.places else None
    labels = cut_by_rule(dataset, merges, rule, neighbours)
    return numbered_by_size(dataset, labels, merges.cut(1) != SET_ASIDE)


def cut_by_rule(dataset: Dataset, merges: Merges, rule: Rule, neighbours: Array | None) -> Array:
    """Label each place's region. Any pairs of `neighbours` hold each region together."""
    is_counted = merges.cut(1) != SET_ASIDE
    if merges not in _TOTALS:
        _TOTALS[merges] = _cluster_totals(dataset.flows, merges)
    periods = len(dataset.periods)
    pieces = _cores_and_scraps(merges, _TOTALS[merges].meets(rule, periods))
    if neighbours is None:
        neighbours = np.empty((0, 2), int)
    else:
        neighbours = neighbours[is_counted[neighbours].all(axis=1)]
        pieces = connected_pieces(pieces, neighbours)
    pieces = np.unique(np.where(is_counted, pieces, -1), return_inverse=True)[1]
    between = sums_between(dataset.flows.with_loops, pieces)
    joining = _Joining(between, pieces[neighbours], rule, periods)
    return np.asarray(joining.run(np.unique(pieces[is_counted]))[pieces])


def numbered_by_size(dataset: Dataset, labels: Array, is_counted: Array) -> Array:
    """Turn labels from 0 into region numbers from 1."""
    sizes = np.bincount(labels, dataset.flows.with_loops.sum(axis=1) * is_counted)
    present = pd.unique(labels[is_counted])  # equal sizes go by their first place
    number = np.zeros(len(sizes), int)
    number[present[np.argsort(-sizes[present], kind="stable")]] = np.arange(1, len(present) + 1)
    return np.where(is_counted, number[labels], SET_ASIDE)


def _cluster_totals(flows: Flows, merges: Merges) -> Totals:
    """The totals of every place and then of every merge."""
    pairs, count = flows.both_ways().tocoo(), len(flows.ids)
    joins = lowest_common_merges(merges.parts, *(end.astype(np.int64) for end in pairs.coords))
    totals = np.zeros((2 * count - 1, 3))
    totals[:count] = np.column_stack(Totals.of(flows.with_loops))
    totals[count:, 2] = np.bincount(joins, pairs.data, count - 1)
    return Totals(*node_sums(merges.parts, totals).T)


def _cores_and_scraps(merges: Merges, meets_rule: Array) -> Array:
    """Undo every merge that has a cluster below it which meets the rule. Label what is left."""
    count, parts = len(merges.parts) + 1, merges.parts.tolist()
    holds_a_core = meets_rule.tolist()
    is_undone = np.zeros(count - 1, bool)
    for merge, (first, second) in enumerate(parts):
        if holds_a_core[first] or holds_a_core[second]:
            holds_a_core[count + merge] = is_undone[merge] = True
    firsts = np.sort(merges.starts[merges.parts[is_undone, 1]])
    return np.asarray(np.searchsorted(firsts, merges.starts[:count], "right"))


class _Joining:
    """Pieces that grow into regions. A region goes by the number of one of its pieces."""

    def __init__(
        self, between: sparse.csr_array, touching: Array, rule: Rule, periods: int
    ) -> None:
        self._rule, self._periods, self._totals = rule, periods, np.array(Totals.of(between))
        count = between.shape[0]
        self._region = np.arange(count)
        self._members = [[piece] for piece in range(count)]
        first, second = np.vstack([touching, touching[:, ::-1]]).T
        borders = sparse.csr_array((np.ones(len(first)), (first, second)), shape=between.shape)
        # For each region, the pieces that it sends to, receives from and touches, with amounts.
        self._links = [_rows(matrix) for matrix in (between, between.T.tocsr(), borders)]

    def run(self, pieces: Array) -> Array:
        """Join those of these pieces that fail the rule. Return each piece's region."""
        met = Totals(*self._totals).attainment(self._rule, self._periods)
        waiting = [(met[piece], piece) for piece in pieces.tolist() if met[piece] < 1]
        heapq.heapify(waiting)
        while waiting:
            checkpoint()
            attained, region = heapq.heappop(waiting)
            if self._region[region] != region or attained != met[region]:
                continue  # it has grown or gone since
            if (joined := self._join_best_partner(region, met)) is not None and met[joined] < 1:
                heapq.heappush(waiting, (met[joined], joined))
        return self._region

    def _join_best_partner(self, region: int, met: Floats) -> int | None:
        """Return the joined region and update `met`, or return None if there is no partner."""
        others, (sent, received, border) = self._sums_by_region(region)
        is_partner = (border if border.any() else sent + received) > 0
        if not is_partner.any():
            return None
        partners, sent, received = others[is_partner], sent[is_partner], received[is_partner]
        own, theirs = self._totals[:, region], self._totals[:, partners]
        # The index of Coombes, Green and Openshaw (1986), which defines travel-to-work areas.
        tie = _squared_share(sent, own[0], theirs[1]) + _squared_share(received, own[1], theirs[0])
        together = theirs + own[:, None]
        together[2] += sent + received
        attained = Totals(*together).attainment(self._rule, self._periods)
        is_harmless = (attained == 1) | (met[partners] < 1)
        is_preferred = is_harmless & (tie >= _NEARLY_AS_TIED * tie.max())
        best = int(np.where(is_preferred, tie, -1).argmax() if is_preferred.any() else tie.argmax())
        partner = int(partners[best])

        self._totals[:, partner], met[partner] = together[:, best], attained[best]
        self._region[self._members[region]] = partner
        self._members[partner] += self._members[region]
        for links in self._links:
            links[partner] += links[region]
        return partner

    def _sums_by_region(self, region: int) -> tuple[Array, list[Array]]:
        """The regions at the other end of its links, and each kind's sums, which it then keeps."""
        lists = [[*map(np.concatenate, zip(*links[region], strict=True))] for links in self._links]
        others = np.unique(self._region[np.concatenate([ends for ends, _ in lists])])
        is_other, by_kind = others != region, []
        for links, (ends, amounts) in zip(self._links, lists, strict=True):
            sums = np.bincount(others.searchsorted(self._region[ends]), amounts, len(others))
            sums = sums * is_other
            links[region] = [(others[sums > 0], sums[sums > 0])]
            by_kind.append(sums)
        return others, by_kind


def _rows(matrix: sparse.csr_array) -> list[list[tuple[Array, Array]]]:
    ends = matrix.indptr.tolist()
    rows = map(slice, ends[:-1], ends[1:])
    return [[(matrix.indices[row], matrix.data[row])] for row in rows]


def _squared_share(flow: Floats, own_total: float, their_totals: Floats) -> Floats:
    """The flow's share of one total times its share of the other."""
    return (flow / (own_total or 1)) * (flow / np.where(their_totals > 0, their_totals, 1))

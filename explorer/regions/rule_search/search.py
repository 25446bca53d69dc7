"""The search, round by round.

It starts from the hierarchy's cut. A round lumps the places of large regions together, rebuilds
regions from the lumps in two chains, takes the better of the two wherever they differ, and then
moves single places.
"""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.cores import core_count
from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions.containment import Totals, connected_pieces
from explorer.regions.partitions.rule import Rule
from explorer.regions.rule_search.grouping import contracted, lumps, region_totals
from explorer.regions.rule_search.moves import STRICT, move_nodes
from explorer.regions.rule_search.rebuilding import rebuilt
from explorer.regions.rule_search.start import (
    cut_by_rule,
    numbered_by_size,
    plain_cut,
    require_rule_fits,
)
from explorer.regions.rule_search.ties import FLOW, NEAR_FLOW, Links, Ties, ties_among
from explorer.stopping import StoppableThreads, checkpoint, interruptibly, stop_flag

# Effort is counted in steps and not in seconds, so that one seed gives one result on any machine.
_LEAST_WORK, _WORK_PER_PAIR, _WORK, _WORK_PER_PLACE = 3e6, 1e3, 2.5e8, 1e4
_ROUNDS = 12
_FAR = 0.1  # the discount on a trip of three times the usual length
_LUMPS_IN_A_REGION = (25, 50, 100)  # at most, by round
_FOUND: WeakKeyDictionary[Merges, dict[Rule, Array]] = WeakKeyDictionary()


def regions_by_rule(
    hierarchy: Hierarchy,
    rule: Rule,
    on_step: Callable[[float], object] = lambda done: None,
    refit: tuple[int, Merges] | None = None,
) -> Array:
    """Number each place's region, from the largest down. Places that are set aside get 0.

    A `refit` of the hierarchy, with its number from 1, gets a search with a seed of its own.
    """
    dataset, settings = hierarchy.dataset, hierarchy.settings
    number, merges = refit or (0, hierarchy.merges)
    require_rule_fits(dataset, rule)
    found = found_regions(merges)
    if rule not in found and rule.search and hierarchy.is_final:
        seed = settings.seed + number
        search = partial(_search, dataset, merges, rule, seed, settings.effort, on_step)
        found[rule] = interruptibly(search)
    elif rule not in found:
        found[rule] = plain_cut(dataset, merges, rule)
    return found[rule].copy()


def found_regions(merges: Merges) -> dict[Rule, Array]:
    """The regions that were found from these merges, or that were saved with them."""
    return _FOUND.setdefault(merges, {})


def _search(
    dataset: Dataset,
    merges: Merges,
    rule: Rule,
    seed: int,
    effort: float,
    on_step: Callable[[float], object],
) -> Array:
    is_counted = merges.cut(1) != SET_ASIDE
    places, limits = np.flatnonzero(is_counted), rule.limits(len(dataset.periods))
    ties, links = ties_among(dataset, places, rule)
    labels = cut_by_rule(dataset, merges, rule, places[links.pairs])
    region, rng = _from_zero(labels[places]), np.random.default_rng(seed)
    work = effort * _usual_work(len(places))
    rounds = int(np.clip(_ROUNDS * effort, 3, 10 * _ROUNDS))
    with StoppableThreads(core_count()) as pool:
        for done in range(rounds):
            lump = _lumped(region, links, _LUMPS_IN_A_REGION[done % len(_LUMPS_IN_A_REGION)], rng)
            order, firsts = np.argsort(lump, kind="stable"), np.unique(lump, return_index=True)[1]
            coarse = contracted(ties, order.astype(np.int32), lump, len(firsts))
            task = coarse, _from_zero(region[firsts]), limits, work / rounds
            seeds = rng.integers(2**31, size=2).tolist()
            chains = [pool.submit(rebuilt, *task, own, stop_flag()) for own in seeds]
            region = _better_of(coarse, *(chain.result() for chain in chains))[lump]
            checkpoint()
            move_nodes(ties, region, region_totals(ties, region), limits, STRICT)
            on_step((done + 1) / rounds)
    # Where strong ties are no guide, as among hubs, the links can cost more than the search gains.
    plain = plain_cut(dataset, merges, rule)
    own = _from_zero(plain[places])
    if _indices(ties, own).sum() > _indices(ties, region).sum() and not _has_far_parts(ties, own):
        return plain
    labels[places] = region
    return numbered_by_size(dataset, labels, is_counted)


def _usual_work(count: int) -> float:
    """A few hundred places need as much as thousands, since their regions are fewer and harder."""
    most = max(_WORK, _WORK_PER_PLACE * count)
    return min(max(_WORK_PER_PAIR * count**2, _LEAST_WORK), most)


def _from_zero(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)


def _lumped(region: Array, links: Links, most: int, rng: np.random.Generator) -> Array:
    """Split each region into at most so many lumps that strong links connect."""
    is_inside = region[links.pairs[:, 0]] == region[links.pairs[:, 1]]
    order = np.argsort(-links.strengths[is_inside] * rng.random(is_inside.sum()), kind="stable")
    return _from_zero(lumps(links.pairs[is_inside][order], np.bincount(region)[region] / most))


def _indices(ties: Ties, region: Array) -> Floats:
    return Totals(*region_totals(ties, region).T).interaction


def _has_far_parts(ties: Ties, region: Array) -> bool:
    """Whether only trips of several times the usual length hold some region together."""
    origins = np.repeat(np.arange(len(region)), np.diff(ties.first))
    is_near = ties.amounts[:, NEAR_FLOW] >= _FAR * ties.amounts[:, FLOW]
    pairs = np.column_stack([origins[is_near], ties.others[is_near]])
    return bool(connected_pieces(region, pairs).max() > region.max())


def _better_of(ties: Ties, one: Array, other: Array) -> Array:
    """Take the better of two partitions in each part that both cover with whole regions."""
    count = len(one)
    overlaps = sparse.csr_array((np.ones(count), (one, count + other)), (2 * count, 2 * count))
    part = connected_components(overlaps, directed=False)[1]
    is_ahead = np.bincount(part, np.append(_indices(ties, one), -_indices(ties, other))) >= 0
    return _from_zero(np.where(is_ahead[part[one]], one, count + other))

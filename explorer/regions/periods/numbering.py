"""One number for each region through all periods."""

from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.matching import in_both, renumbered, successors
from explorer.regions.partitions.overlaps import overlaps
from explorer.stopping import checkpoint


def numbered_through(
    periods: Sequence[Array], volumes: Sequence[Floats], whole: Array
) -> list[Array]:
    """Number each period's regions after those of the period before.

    Each line of regions through time then takes the number of the region of the sum, `whole`, with
    which it shares the most flow. That changes no move.
    """
    numberings = [periods[0]]
    for regions in periods[1:]:
        checkpoint()
        numberings.append(_continued(regions, numberings, volumes))
    lines, count = np.concatenate(numberings), len(numberings)
    number = successors(lines, np.tile(whole, count), np.concatenate(volumes))
    return np.split(renumbered(lines, number, whole.max() + 1), count)


def _continued(now: Array, earlier: list[Array], volumes: Sequence[Floats]) -> Array:
    """A region takes the number of the one that it continues, or of one that is back, or a new."""
    *past, before = earlier
    volume = volumes[len(past)] + volumes[len(earlier)]
    pairs = successors(before, now, volume)
    refused = {old: pairs[old] for old in _left_to_guests(past, before, now, pairs, volume)}
    number = {new: old for old, new in pairs.items() if old not in refused}
    count = len(set(np.unique(now).tolist()) - {SET_ASIDE})
    seen = set(np.unique(before).tolist())  # a region comes back as it last was
    for period in reversed(range(len(past))):
        if len(number) == count:
            break
        checkpoint()
        present = set(np.unique(past[period]).tolist())
        free = (present - seen | set(refused)) - set(number.values())
        seen |= present
        if not free:
            continue
        heirs = successors(past[period], now, volumes[period] + volumes[len(earlier)])
        for old, new in heirs.items():
            if old in free and refused.get(old) != new:
                number.setdefault(new, old)
    return renumbered(now, number, max(own.max() for own in earlier) + 1)


def _left_to_guests(
    past: list[Array], before: Array, now: Array, pairs: dict[int, int], volume: Floats
) -> set[int]:
    """The regions whose successor is another region of the past, which parts from them again.

    When a merged region splits, its larger part would continue it. If that is the part that was
    taken in, it must not leave with the number of its host.
    """
    successor = np.full(before.max() + 1, -1)
    successor[list(pairs)] = list(pairs.values())
    stays, found = successor[before] == now, set[int]()
    for then in past:
        own = volume * ((then == before) & (now != SET_ASIDE))
        loses_its_own = 2 * np.bincount(before, own * stays) < np.bincount(before, own)
        if not loses_its_own.any():
            continue
        was = _same_regions(now, then, volume * in_both(now, then))
        hosts = np.flatnonzero(loses_its_own).tolist()
        found |= {host for host in hosts if host in pairs and was.get(pairs[host], host) != host}
    return found


def _same_regions(first: Array, second: Array, volume: Floats) -> dict[int, int]:
    """The pairs of regions that share more than half of the flow that is in either."""
    table = overlaps(first, second, volume).tocoo()
    either = table.sum(axis=1)[table.row] + table.sum(axis=0)[table.col] - table.data
    is_same = 2 * table.data > either
    return dict(zip(table.row[is_same].tolist(), table.col[is_same].tolist(), strict=True))

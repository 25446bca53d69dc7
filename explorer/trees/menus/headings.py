"""Laying a menu out from the top down, so that each heading stands for the pages below it.

Annealing moves pages between headings well, but hardly ever replaces a heading near the root.
"""

from collections import deque

import numpy as np

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Limits
from explorer.data.topics.relatedness import Relatedness, misfit_table
from explorer.data.topics.sections import DETOUR
from explorer.stopping import checkpoint
from explorer.trees.menus.growing import UNPLACED, links_down

_MOST_JUDGED = 1_500  # pages by which a choice of headings is judged; more are sampled
_MOST_HEADINGS = 50
_ROUNDS = 2


def choose_headings(
    limits: Limits, root: int, related: Relatedness, visits: Floats, rng: np.random.Generator
) -> Nodes:
    """Return the parents of the upper part of a tree. The other nodes have `UNPLACED`.

    Each heading takes the children that best cover its pages, and shares the pages out among them.
    """
    down, count = links_down(limits), len(visits)
    has_no_choice = np.diff(limits.indptr) == 1
    parent = np.full(count, UNPLACED, np.int32)
    parent[root] = -1
    pending = deque([(root, np.arange(count))])
    while pending:
        checkpoint()
        heading, pages = pending.popleft()
        pages = pages[parent[pages] == UNPLACED]
        linked = down.indices[down.indptr[heading] : down.indptr[heading + 1]]
        linked = linked[parent[linked] == UNPLACED]
        bound, free = linked[has_no_choice[linked]], linked[~has_no_choice[linked]]
        room = min(limits.max_children, _MOST_HEADINGS) - len(bound)
        if len(pages) <= limits.max_children or len(linked) == 0:
            continue
        free = free[np.isin(free, pages)]
        if len(free) > room:
            judged = rng.permutation(pages)[:_MOST_JUDGED]
            free = _best_cover(related, bound, free, judged, visits[judged], room)
        children = np.append(bound, free)
        if len(children):
            parent[children] = heading
            nearest = misfit_table(related, children, pages).argmin(axis=0)
            pending += [(child, pages[nearest == at]) for at, child in enumerate(children)]
    return parent


def _best_cover(
    related: Relatedness, bound: Nodes, free: Nodes, pages: Array, visits: Floats, room: int
) -> Nodes:
    """Pick headings so that each page has a related one: greedily, and then each one anew."""
    offered = misfit_table(related, free, pages)
    covered = misfit_table(related, bound, pages).min(axis=0, initial=DETOUR)
    chosen: list[int] = []
    for _ in range(_ROUNDS * room):
        checkpoint()
        chosen = chosen[1:] if len(chosen) == room else chosen
        nearest = np.vstack([covered, offered[chosen]]).min(axis=0)
        left = np.einsum("hp,p->h", np.minimum(offered, nearest).astype(float), visits)
        left[chosen] = np.inf
        chosen.append(int(left.argmin()))
    return free[chosen]

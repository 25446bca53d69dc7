"""Proving that a menu's constraints cannot all hold, and naming the nodes that are the cause."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from explorer.data.arrays import Array
from explorer.data.constraints import Limits
from explorer.errors import ExplorerError, some
from explorer.trees.menus.growing import links_down


def require_feasible(
    ids: Sequence[str], limits: Limits, root: int, kept: dict[int, int], has_closed: bool
) -> None:
    """Refuse kept edges that form a cycle, overfill a node, or cut nodes off from the root."""
    for child in kept:
        path, node = {child: None}, kept[child]
        while node in kept and node not in path and len(path) < 1_000:
            path[node], node = None, kept[node]
        if node == child:
            raise ExplorerError(f"The edges to keep form a cycle: {_named(ids, list(path))}.")
    if root in kept:
        raise ExplorerError(f"keep puts the root {ids[root]!r} under {ids[kept[root]]!r}.")
    kept_under = np.bincount(list(kept.values()), minlength=1)
    if kept_under.max() > limits.max_children:
        above = int(kept_under.argmax())
        below = [child for child in kept if kept[child] == above]
        raise ExplorerError(
            f"keep gives {ids[above]!r} {len(below):,} children, and max_children is "
            f"{limits.max_children:,}: {_named(ids, below)}."
        )
    reached, _ = breadth_first_order(links_down(limits), root)
    if len(reached) < len(ids) and has_closed:
        apart = np.setdiff1d(np.arange(len(ids)), reached)
        raise ExplorerError(
            f"With the closed headings and the edges to keep, no way leads from {ids[root]!r} to "
            f"{_named(ids, apart)}. Keep them under a heading, or open one."
        )
    if len(reached) < len(ids):
        cause = np.setdiff1d(list(kept), reached)
        raise ExplorerError(
            f"keep puts {_named(ids, cause)} under nodes that the root {ids[root]!r} reaches only "
            "through them."
        )


def require_room(ids: Sequence[str], limits: Limits) -> None:
    """Refuse a cap under which some nodes outnumber the places that their possible parents have.

    By Hall's theorem a maximum flow finds such nodes if there are any.
    """
    count, cap = len(ids), limits.max_children
    everyone, source, sink = np.arange(count), 2 * count, 2 * count + 1
    tails = np.concatenate([np.full(count, source), limits.children, count + everyone])
    heads = np.concatenate([everyone, count + limits.parents, np.full(count, sink)])
    room = np.repeat([1, 2, cap], [count, len(limits.parents), count]).astype(np.int32)
    pipes = sparse.csr_array(
        (room, (tails.astype(np.int32), heads.astype(np.int32))), (sink + 1,) * 2
    )
    left = sparse.csr_array((pipes - maximum_flow(pipes, source, sink).flow) > 0)
    homeless = [node for node in left[[source]].indices if len(limits.parents_of(node))]
    if not homeless:
        return
    involved = np.sort(breadth_first_order(left[:source, :source], homeless[0])[0])
    parents = involved[involved >= count] - count
    choices = np.diff(limits.indptr)
    among_them = np.bincount(limits.children[np.isin(limits.parents, parents)], minlength=count)
    children = np.flatnonzero((among_them == choices) & (choices > 0))
    waiting = np.bincount(limits.parents[np.isin(limits.children, children)], minlength=count)
    parents = parents[np.argsort(-waiting[parents], kind="stable")]
    raise ExplorerError(
        f"max_children is {cap:,}, but {len(children):,} nodes ({_named(ids, children)}) can "
        f"only hang under {_named(ids, parents)}. Raise it to at least "
        f"{-(-len(children) // len(parents)):,}, or leave some of them out."
    )


def no_room(ids: Sequence[str], limits: Limits, children: Array) -> ExplorerError:
    """The error for a search that found no tree, where it is not proved that there is none."""
    crowded = np.flatnonzero(children > limits.max_children)
    return ExplorerError(
        f"No tree was found with max_children at {limits.max_children:,}. These nodes keep more "
        f"children, which found no other place: {_named(ids, crowded)}. Raise max_children."
    )


def _named(ids: Sequence[str], nodes: Array | list[int]) -> str:
    return some([ids[node] for node in nodes])

"""Annealing that hangs subtrees under other parents, and never leaves the limits of a menu.

The cost of a tree is a weighted sum of tree distances, depths and edges. With a subtree S taken
off, a step down from a parent to its child v changes the cost of hanging S there by S's weight to
all other nodes, less twice its weight to those below v. So the places for S are priced by one walk
over their ancestors.

Under a cap the best parents are full. A subtree may then push one of its new siblings out, which
may push out another; the whole chain is kept or undone.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from explorer.compiling import inlined, inner, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Limits
from explorer.data.heat_bath import heat_bath_step
from explorer.data.shape import Shape, subtree_sums
from explorer.data.topics.relatedness import Relatedness, misfit
from explorer.stopping import Flag, checkpoint, stop_flag

_LONGEST_CHAIN = 4
_ROUNDING = 1e-9


class Costs(NamedTuple):
    """What a tree pays. The scale is such that a typical node pays 1 for hanging one level lower.

    A pair s, t pays `mass[s] * mass[t]` for each hop between them. A node pays `per_edge` for its
    parent, in the order of `Limits.parents`. It pays `per_level` for each of its ancestors h, and
    `per_misfit` times their `misfit`, unless that is empty.
    """

    mass: Floats
    per_edge: Floats
    per_level: Floats
    related: Relatedness
    per_misfit: Floats


class _Menu(NamedTuple):
    """A tree that changes in place. `mass` and `per_level` are sums over subtrees."""

    parent: Nodes
    children: Nodes
    first_child: Nodes
    next_sibling: Nodes
    previous_sibling: Nodes
    mass: Floats
    per_level: Floats


class _Prices(NamedTuple):
    """Scratch space for pricing. A node's entries are current if `seen` has the latest stamp."""

    seen: Array
    listed: Nodes
    pull: Floats
    cost: Floats


def rehang(
    shape: Shape,
    limits: Limits,
    costs: Costs,
    temperatures: Floats,
    steps: int,
    rng: np.random.Generator,
) -> Nodes:
    """Return the parents after annealing, with an equal share of the steps at each temperature."""
    menu, prices = _opened(shape, costs)
    _anneal(menu, limits, costs, prices, temperatures, steps // len(temperatures), rng, stop_flag())
    checkpoint()
    return menu.parent


def best_places(shape: Shape, limits: Limits, costs: Costs, tops: Array) -> tuple[Nodes, Floats]:
    """For each subtree, the cheapest other parent with room, or -1, and what it would save."""
    places, savings = np.full(len(tops), -1, np.int32), np.zeros(len(tops))
    menu, prices = _opened(shape, costs)
    _find_places(menu, limits, costs, prices, tops.astype(np.int32), places, savings, stop_flag())
    checkpoint()
    return places, savings


def _opened(shape: Shape, costs: Costs) -> tuple[_Menu, _Prices]:
    count = len(shape.parent)
    menu = _Menu(
        shape.parent.copy(),
        np.zeros(count, np.int32),
        np.full(count, -1, np.int32),
        np.full(count, -1, np.int32),
        np.full(count, -1, np.int32),
        subtree_sums(shape, costs.mass),
        subtree_sums(shape, costs.per_level),
    )
    _link_all(menu)
    prices = _Prices(
        np.zeros(count, np.int64), np.empty(count, np.int32), np.empty(count), np.empty(count)
    )
    return menu, prices


@partial(kernel, _nrt=False)
def _link_all(menu: _Menu) -> None:
    for node in range(len(menu.parent)):
        if menu.parent[node] >= 0:
            _link(menu, node, menu.parent[node])


@partial(kernel, _nrt=False)
def _find_places(
    menu: _Menu,
    limits: Limits,
    costs: Costs,
    prices: _Prices,
    tops: Nodes,
    places: Nodes,
    savings: Floats,
    stopping: Flag,
) -> None:
    total_mass = costs.mass.sum()
    for at in range(len(tops)):
        top, stamp, now, least = int64(tops[at]), 2 * at + 2, 0.0, np.inf
        if stopping[0] or menu.parent[top] < 0:
            continue
        _price(menu, limits, costs, prices, top, total_mass, stamp)
        for link in range(limits.indptr[top], limits.indptr[top + 1]):
            other = limits.parents[link]
            if prices.seen[other] != stamp:
                continue
            cost = prices.cost[other] + costs.per_edge[link]
            if other == menu.parent[top]:
                now = cost
            elif cost < least and menu.children[other] < limits.max_children:
                places[at], least = other, cost
        savings[at] = now - least


@kernel
def _anneal(
    menu: _Menu,
    limits: Limits,
    costs: Costs,
    prices: _Prices,
    temperatures: Floats,
    steps_each: int,
    rng: np.random.Generator,
    stopping: Flag,
) -> None:
    parent, count = menu.parent, len(menu.parent)
    toll = np.zeros(count)  # what it has lately cost to push a child out of each node
    moved, left = np.empty(_LONGEST_CHAIN, np.int32), np.empty(_LONGEST_CHAIN, np.int32)
    changes = np.empty(_LONGEST_CHAIN)
    total_mass, stamp = costs.mass.sum(), 0
    for temperature in temperatures:
        steps = 0
        while steps < steps_each and not stopping[0]:
            top, length, total, is_valid = int(rng.random() * count), 0, 0.0, False
            steps += 1
            while parent[top] >= 0 and limits.indptr[top + 1] - limits.indptr[top] > 1:
                stamp += 2
                steps += _price(menu, limits, costs, prices, top, total_mass, stamp)
                place, change = _choose(
                    menu, limits, costs, prices, toll, top, length, stamp, temperature, rng
                )
                if place < 0:
                    break
                moved[length], left[length], changes[length] = top, parent[top], change
                length, total = length + 1, total + change
                _move(menu, top, place)
                is_valid = menu.children[place] <= limits.max_children
                if is_valid:
                    break
                top = _light_child(menu, limits, place, top, rng)
            if length > 1 and is_valid:
                rest = 0.0
                for at in range(length - 1, 0, -1):
                    rest += changes[at]
                    toll[left[at]] += (0.5 if rest < toll[left[at]] else 0.05) * (
                        rest - toll[left[at]]
                    )
                is_valid = total < -temperature * np.log(1 - rng.random()) + _ROUNDING
            elif length and not is_valid:
                toll[parent[moved[length - 1]]] += 0.1
            if not is_valid:
                for at in range(length - 1, -1, -1):
                    _move(menu, moved[at], left[at])


@inner
def _choose(
    menu: _Menu,
    limits: Limits,
    costs: Costs,
    prices: _Prices,
    toll: Floats,
    top: int,
    pushes: int,
    stamp: int,
    temperature: float,
    rng: np.random.Generator,
) -> tuple[int, float]:
    """Draw a new parent, and return it with the change in cost; or -1 if the subtree stays."""
    home, now = menu.parent[top], 0.0
    place, chosen, least, total_weight = -1, 0.0, np.inf, 0.0
    for link in range(limits.indptr[top], limits.indptr[top + 1]):
        other = limits.parents[link]
        if prices.seen[other] != stamp:
            continue
        cost, extra = prices.cost[other] + costs.per_edge[link], 0.0
        if other == home:
            now = cost
            if pushes:
                continue
        elif menu.children[other] >= limits.max_children:
            if pushes == _LONGEST_CHAIN - 1:
                continue
            extra = max(toll[other], 0.0) * (0.5 + rng.random())
        is_chosen, least, total_weight = heat_bath_step(
            cost + extra, least, total_weight, temperature, rng
        )
        if is_chosen:
            place, chosen = other, cost
    return (-1 if place == home else place), chosen - now


@inner
def _price(
    menu: _Menu,
    limits: Limits,
    costs: Costs,
    prices: _Prices,
    top: int,
    total_mass: float,
    stamp: int,
) -> int:
    """Fill in the cost of hanging a subtree under each possible parent. Return the steps taken.

    Nodes with a cost get the stamp. Those within the subtree get one less, or none.
    """
    parent, (seen, listed, pull, cost) = menu.parent, prices
    mass, inside, steps, length = menu.mass[top], stamp - 1, 0, 0
    seen[top] = inside
    length = _list_ancestors(parent, prices, parent[top], length, stamp)
    pull[parent[top]] = -mass * mass  # the ancestors' masses still include the subtree
    for link in range(limits.indptr[top], limits.indptr[top + 1]):
        length = _list_ancestors(parent, prices, limits.parents[link], length, stamp)
    for at in range(length - 1, 0, -1):
        pull[parent[listed[at]]] += pull[listed[at]]
    step_down = mass * (total_mass - mass) + menu.per_level[top]
    for node in listed[:length]:
        cost[node] = step_down - 2 * (pull[node] + mass * menu.mass[node])
    member = top if len(costs.per_misfit) else -1
    while member >= 0:
        weight = costs.per_misfit[member]
        for node in listed[:length]:
            cost[uint64(node)] += weight * misfit(costs.related, member, node)
        member, steps = _next_in_subtree(menu, member, top), steps + 4 + length // 4
    cost[listed[0]] = 0.0
    for node in listed[1:length]:
        cost[node] += cost[parent[node]]
    return 10 + steps + 2 * length + limits.indptr[top + 1] - limits.indptr[top]


@inlined
def _list_ancestors(parent: Nodes, prices: _Prices, node: int, length: int, stamp: int) -> int:
    """List a node and its unlisted ancestors, parents first, unless it is within the subtree."""
    seen, above, added = prices.seen, node, 0
    while above >= 0 and seen[above] < stamp - 1:
        above, added = parent[above], added + 1
    is_outside = above < 0 or seen[above] == stamp
    for at in range(length + added - 1, length - 1, -1):
        seen[node], prices.pull[node] = stamp if is_outside else stamp - 1, 0.0
        prices.listed[at], node = node, parent[node]
    return length + added if is_outside else length


@inlined
def _next_in_subtree(menu: _Menu, node: int, top: int) -> int:
    """The next node in preorder, or -1 after the last one below `top`."""
    if menu.first_child[node] >= 0:
        return menu.first_child[node]
    while node != top and menu.next_sibling[node] < 0:
        node = menu.parent[node]
    return -1 if node == top else menu.next_sibling[node]


@inner
def _light_child(
    menu: _Menu, limits: Limits, node: int, newcomer: int, rng: np.random.Generator
) -> int:
    """Draw a child to push out. Light subtrees are cheap to move, so they are likelier."""
    child, chosen, least = menu.first_child[node], newcomer, np.inf
    while child >= 0:
        if child != newcomer and limits.indptr[child + 1] - limits.indptr[child] > 1:
            weight = (menu.mass[child] + menu.per_level[child] + _ROUNDING) * rng.random()
            if weight < least:
                chosen, least = child, weight
        child = menu.next_sibling[child]
    return chosen


@inner
def _move(menu: _Menu, top: int, place: int) -> None:
    home, before, after = menu.parent[top], menu.previous_sibling[top], menu.next_sibling[top]
    if before >= 0:
        menu.next_sibling[before] = after
    else:
        menu.first_child[home] = after
    if after >= 0:
        menu.previous_sibling[after] = before
    menu.children[home] -= 1
    _link(menu, top, place)
    for node, sign in ((np.int64(home), -1.0), (np.int64(place), 1.0)):
        while node >= 0:
            menu.mass[node] += sign * menu.mass[top]
            menu.per_level[node] += sign * menu.per_level[top]
            node = menu.parent[node]


@inlined
def _link(menu: _Menu, child: int, place: int) -> None:
    after = menu.first_child[place]
    menu.parent[child], menu.first_child[place] = place, child
    menu.previous_sibling[child], menu.next_sibling[child] = -1, after
    if after >= 0:
        menu.previous_sibling[after] = child
    menu.children[place] += 1

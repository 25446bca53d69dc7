"""Flows drawn from hierarchies that are known."""

from itertools import permutations
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse


class Planted(NamedTuple):
    flows: np.ndarray
    top: np.ndarray
    lower: np.ndarray
    lon_lat: np.ndarray


def plant(count, seed, groups=4, subgroups=3, mean_flow=30.0, ratios=(4, 4), decay=0.0, spread=0.8):
    """Poisson flows among groups of uneven sizes, with uneven strengths, scattered over a map."""
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet(np.full(groups, 6.0))[:, None] * rng.dirichlet(
        np.full(subgroups, 6.0), groups
    )
    sizes = 3 + rng.multinomial(count - 3 * shares.size, shares.ravel())
    lower = rng.permutation(np.repeat(np.arange(shares.size), sizes))
    top = lower // subgroups
    strength = rng.lognormal(0, spread, count)
    mean = np.outer(*(strength * rng.lognormal(0, 0.2, (2, count))))
    mean *= np.where(top[:, None] == top, ratios[0], 1) * np.where(
        lower[:, None] == lower, ratios[1], 1
    )
    # One place to a cell of a fine grid: two at nearly one spot would take nearly all the flow.
    side = 2 * int(np.sqrt(count)) + 2
    cells = np.column_stack(np.divmod(rng.choice(side**2, count, replace=False), side))
    lon_lat = (cells + rng.uniform(0.2, 0.8, (count, 2))) * 10 / side - (0, 5)
    mean /= (np.hypot(*(lon_lat[:, None] - lon_lat).T) + np.eye(count)) ** decay
    np.fill_diagonal(mean, 0)
    return Planted(rng.poisson(mean * mean_flow / mean.mean()), top, lower, lon_lat)


def plant_trips(count, trips, seed, groups=20, subgroups=10, shares=(0.65, 0.25), spread=0.8):
    """The same for very many places, as a sparse matrix.

    `shares` of the trips pick their end in the own subgroup and the own group; the rest anywhere.
    """
    rng = np.random.default_rng(seed)
    lower = np.sort(rng.integers(groups * subgroups, size=count))
    running = np.append(0, rng.lognormal(0, spread, count).cumsum())

    def draw(first, stop):
        return np.searchsorted(running, rng.uniform(running[first], running[stop], trips)) - 1

    origin = draw(0, count)
    width = rng.choice([1, subgroups, groups * subgroups], trips, p=[*shares, 1 - sum(shares)])
    first = lower[origin] // width * width
    destination = draw(np.searchsorted(lower, first), np.searchsorted(lower, first + width))
    number = rng.permutation(count)
    flows = sparse.csr_array(
        (np.ones(trips), (number[origin], number[destination])), shape=(count, count)
    )
    lower = lower[np.argsort(number)]
    return Planted(flows, lower // subgroups, lower, None)


def misfiled_site(seed, misfiled=3):
    """Five sections whose pages link to each other, a menu, and where some of its pages belong."""
    rng, graph = np.random.default_rng(seed), nx.DiGraph()
    menu = dict.fromkeys("abcde", "home")
    menu |= {f"{section}{page}": section for section in "abcde" for page in range(9)}
    for one, other in permutations(list(menu)[5:], 2):
        if rng.random() < (0.7 if one[0] == other[0] else 0.01):
            graph.add_edge(one, other)
    right = {f"{section}{rng.integers(6)}": section for section in "abc"[:misfiled]}
    menu |= dict(zip(right, "dea", strict=False))
    graph.add_edges_from(menu.items())
    graph.add_edges_from((above, page) for page, above in menu.items())
    return graph, menu, right

"""The model on an unrooted binary tree, which is the form that the search works on."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Floats, Nodes, cell_by_cell
from explorer.data.shape import centred_shape, index_tree, shape_of
from explorer.regions.fitted.model import Fit, Problem, scalar_power, update_strengths
from explorer.regions.fitted.regraft import reroot_with_lengths, sweep
from explorer.stopping import Flag, checkpoint, stop_flag

_DEEPEST = 200.0  # in log f; `squared` on a long chain of places would overflow otherwise


class Unrooted(NamedTuple):
    """m(a, b) = u(a) v(b) exp(−path length). The first nodes are places, whose edges are 0 long."""

    parent: Nodes
    length: Floats
    u: Floats
    v: Floats

    def affinity(self) -> Floats:
        """exp(−path length) for all pairs."""
        checkpoint()
        closeness = np.empty((len(self.u), len(self.u)))
        _fill_affinity(self.parent, self.length, closeness)
        return closeness

    def swept(self, problem: Problem, temperatures: Floats, rng: np.random.Generator) -> "Unrooted":
        """A copy after a sweep of subtree moves and a refit of u and v at each temperature."""
        copy, objective = deepcopy(self), problem.objective
        powers = objective.data_power, objective.low, objective.high
        _sweeps(*copy, problem.observed, problem.gain, *powers, temperatures, rng, stop_flag())
        checkpoint()
        return copy

    def rooted(self, g_parameters: Floats) -> Fit:
        """The same model with a root, for now at the centroid."""
        parent, length = self.parent.copy(), self.length.copy()
        reroot_with_lengths(parent, length, centred_shape(parent).preorder[0])
        depth = np.zeros(len(parent))
        for node in shape_of(parent).preorder[1:]:
            depth[node] = depth[parent[node]] + length[node]
        depth *= min(1, _DEEPEST / (2 * depth.max() + 1))
        # A path is the two depths, less twice the depth of the lowest shared cluster.
        own = np.exp(-depth[: len(self.u)])
        return Fit(parent, 2 * depth, self.u * own, self.v * own, g_parameters)


def agglomerate(problem: Problem, u: Floats, v: Floats) -> Unrooted:
    """Repeatedly join the two clusters with the highest ratio of observed to expected flow."""
    count, expected = len(problem), problem.fitted(1.0, u, v)
    flow = cell_by_cell(np.add, problem.observed, problem.observed.T)
    expected = cell_by_cell(lambda there, back: there + back + 1e-300, expected, expected.T)
    parent, log_f = np.full(2 * count - 1, -1, np.int32), np.zeros(2 * count - 1)
    node, alive = np.arange(count), np.ones(count, bool)
    chain: list[int] = []
    for joined in range(count, 2 * count - 1):
        checkpoint()
        while True:  # follow nearest neighbours until two are each other's
            chain = chain or [int(alive.argmax())]
            ratio = np.where(alive, flow[chain[-1]] / expected[chain[-1]], -1)
            ratio[chain[-1]] = -1
            if len(chain) > 1 and ratio[chain[-2]] >= ratio.max() * (1 - 1e-9):
                break
            nearest = int(ratio.argmax())
            if nearest in chain:
                del chain[chain.index(nearest) :]
            chain.append(nearest)
        gone, kept = chain.pop(), chain.pop()
        parent[node[[gone, kept]]], log_f[joined] = joined, np.log(max(ratio[kept], 1e-9))
        node[kept], alive[gone] = joined, False
        for sums in (flow, expected):
            sums[kept] += sums[gone]
            sums[:, kept] = sums[kept]
    # Levels of few flows are noisy, so the start takes only short steps.
    length = np.clip((log_f - log_f[parent]) / 2, 0, 0.25)
    other, top = np.flatnonzero(parent == len(parent) - 1)
    parent[other], parent[top], length[other] = top, -1, length[other] + length[top]
    length[:count] = length[top] = 0
    start = Unrooted(parent[:-1], length[:-1], u, v)
    return Unrooted(
        start.parent, start.length, *problem.fit_strengths(start.affinity(), v, rounds=30)
    )


@kernel
def _sweeps(
    parent: Nodes,
    length: Floats,
    u: Floats,
    v: Floats,
    observed: Floats,
    gain: Floats,
    data_power: int,
    low: int,
    high: int,
    temperatures: Floats,
    rng: np.random.Generator,
    stopping: Flag,
) -> None:
    count = len(u)
    pull, mass = np.empty((count, count)), np.empty((count, count))
    for temperature in temperatures:
        for a in range(count):
            if stopping[0]:
                return
            for b in range(a + 1):
                there, back = u[a] * v[b] * gain[a, b], u[b] * v[a] * gain[b, a]
                pull_there = scalar_power(observed[a, b], data_power) * scalar_power(there, low)
                pull_back = scalar_power(observed[b, a], data_power) * scalar_power(back, low)
                pull[a, b] = pull[b, a] = pull_there + pull_back
                mass[a, b] = mass[b, a] = scalar_power(there, high) + scalar_power(back, high)
        root = int(rng.random() * count)
        reroot_with_lengths(parent, length, root)
        sweep(parent, length, pull, mass, low, high, temperature, rng, stopping)
        if stopping[0]:
            return
        for node in range(len(parent)):  # the places' own edges go into u and v
            if parent[node] >= 0 and (node < count or parent[node] == root):
                place = node if node < count else root
                u[place] *= np.exp(-length[node])
                v[place] *= np.exp(-length[node])
                length[node] = 0

        _fill_affinity(parent, length, mass)
        for a in range(count):
            for b in range(count):
                others = mass[a, b] * gain[a, b]
                pull[a, b] = scalar_power(observed[a, b], data_power) * scalar_power(others, low)
                mass[a, b] = scalar_power(others, high)
        u[:] = update_strengths(pull, mass, low, high, v, 0.0, 2, stopping)


@kernel
def _fill_affinity(parent: Nodes, length: Floats, affinity: Floats) -> None:
    preorder = index_tree(parent)[0]
    factor, reach = np.exp(-length), np.empty(len(parent))
    on_path = np.full(len(parent), -1)
    for place in range(len(affinity)):
        node, product = place, 1.0
        while node >= 0:
            reach[node], on_path[node] = product, place
            node, product = parent[node], product * factor[node]
        for node in preorder:
            if on_path[node] != place:
                reach[node] = reach[parent[node]] * factor[node]
        for other in range(len(affinity)):
            affinity[place, other] = reach[other]

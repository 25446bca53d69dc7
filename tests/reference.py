"""Slow and obviously right versions of what the kernels compute, and data to try them on."""

from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy.stats import entropy, hypergeom

import explorer as ex


def random_network(count, extra_edges, seed):
    graph = nx.random_labeled_tree(count, seed=seed)
    rng = np.random.default_rng(seed)
    graph.add_edges_from(
        (a, b) for a, b in rng.integers(count, size=(extra_edges, 2)).tolist() if a != b
    )
    return graph


networks = st.builds(random_network, st.integers(2, 40), st.integers(0, 80), st.integers(0, 999))
seeds = st.integers(0, 999)


def random_spanning_tree(graph, seed):
    rng = np.random.default_rng(seed)
    weighted = nx.Graph()
    weighted.add_weighted_edges_from((a, b, rng.random()) for a, b in graph.edges)
    return nx.Graph(nx.minimum_spanning_tree(weighted).edges)


def as_tree(graph, tree):
    return ex.Tree.from_edges(ex.load(graph).network, tree.edges)


def criteria(graph, tree):
    """Stretch, local fitness and tree-step fitness, straight from their definitions."""
    return np.mean(pair_scores(graph, tree), axis=0)


def pair_scores(graph, tree):
    d, d_tree = (dict(nx.all_pairs_shortest_path_length(g)) for g in (graph, tree))

    def nearest(distance, s, t):
        least = min(distance[u][t] for u in graph[s])
        return {u for u in graph[s] if distance[u][t] == least}

    rows = []
    for s, t in permutations(graph, 2):
        right, suggested = nearest(d, s, t), nearest(d_tree, s, t)
        step = min(tree[s], key=lambda u: d_tree[u][t])
        rows.append(
            (d_tree[s][t] / d[s][t], len(right & suggested) / len(suggested), step in right)
        )
    return rows


def assert_spans(tree):
    network = tree.network
    edges = [(child, parent) for child, parent in enumerate(tree.parent.tolist()) if parent >= 0]
    assert len(edges) == network.node_count - 1
    assert all(network.adjacency[a, b] for a, b in edges)
    assert nx.is_tree(nx.Graph(edges))


def objective_value(name, observed, fitted):
    total = 0.0
    for a, m in zip(observed, fitted, strict=True):
        if name == "squared":
            total += (a - m) ** 2
        elif a or m:
            log_term = a * np.log(a / m) if a else 0
            total += (a - m) ** 2 / m if name == "chi2" else 2 * (log_term - a + m)
    return total


def adjusted_rand_index(first, second):
    table = np.zeros((np.max(first) + 1, np.max(second) + 1))
    np.add.at(table, (np.asarray(first), np.asarray(second)), 1)
    both, rows, columns, everything = (
        (counts * (counts - 1)).sum()
        for counts in (table, table.sum(1), table.sum(0), table.sum(keepdims=True))
    )
    chance = rows * columns / everything
    return (both - chance) / ((rows + columns) / 2 - chance)


def adjusted_mutual_information(first, second):
    table = pd.crosstab(np.array(first), np.array(second)).to_numpy()
    total, rows, columns = table.sum(), table.sum(axis=1), table.sum(axis=0)
    chance = 0.0
    for a, b in product(rows, columns):
        both = np.arange(1, min(a, b) + 1)
        chance += hypergeom.pmf(both, total, a, b) @ (both / total * np.log(total * both / (a * b)))
    mutual = entropy(rows) + entropy(columns) - entropy(table.ravel())
    return (mutual - chance) / ((entropy(rows) + entropy(columns)) / 2 - chance)


def subject_agreement(menu, categories):
    """Between each page's top branch and the subject of its first category."""
    tops = menu[menu.graph["root"]]
    top_of = {page: top for top in tops for page in nx.descendants(menu, top) | {top}}
    pages = [page for page in top_of if page in categories]
    return adjusted_mutual_information(
        [top_of[page] for page in pages], [categories[page][0][1] for page in pages]
    )

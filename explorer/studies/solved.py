"""Networks whose best tree is known."""

from explorer.data.dataset import Dataset
from explorer.data.samplers import shrink
from explorer.reading.loading import load
from explorer.trees.optimum import MAX_OPTIMUM_NODES, known_optimum
from explorer.trees.scoring.criteria import COST, Criterion

_OWN, _SAMPLE = "the data", "a sample of it"
_FAMILIES = {
    "grid 4 × 4": ("grid_2d_graph", 4, 4),
    "hypercube": ("hypercube_graph", 4),
    "Petersen": ("petersen_graph",),
    "wheel of 100": ("wheel_graph", 100),
    "bipartite 30 + 70": ("complete_bipartite_graph", 30, 70),
}
_SMALL_FAMILIES = 3  # the first ones; the others' optima are known for stretch alone


def solved_names(data: Dataset, criterion: Criterion) -> list[str]:
    """Name the networks to test: the data or a solvable sample of it, and standard ones."""
    families = [*_FAMILIES][: _SMALL_FAMILIES if criterion == COST else None]
    if known_optimum(data.network, criterion):
        return [_OWN, *families]
    demand = solved_network(data, _SAMPLE).demand
    return families if demand is not None and not demand.nnz else [_SAMPLE, *families]


def solved_network(data: Dataset, name: str) -> Dataset:
    import networkx as nx

    if name in _FAMILIES:
        maker, *arguments = _FAMILIES[name]
        return load(nx.convert_node_labels_to_integers(getattr(nx, str(maker))(*arguments), 1))
    return data if name == _OWN else shrink(data, MAX_OPTIMUM_NODES, "induced-walk")

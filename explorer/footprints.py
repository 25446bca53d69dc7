"""How much memory a job takes at its peak, beyond its data.

The figures are measured ones, rounded up: `python -m tests.benchmarks memory` compares the two.
"""

from explorer.cores import core_count
from explorer.data.dataset import Dataset
from explorer.data.network import MAX_EXACT_NODES
from explorer.data.trips import closeness_type
from explorer.regions.checking.cross_validation import has_gravity_rival
from explorer.regions.inference import max_places
from explorer.regions.settings import RegionSettings
from explorer.trees.scoring.criteria import COST, LOCAL_FITNESS, TOPICS
from explorer.trees.settings import Settings

# Bytes for each pair of places, by whether the method is `modular` and whether it is spatial.
# A fit includes the making of one stage's hierarchy while the search goes on.
_FIT_PER_PAIR = {(True, False): 0, (True, True): 40, (False, False): 105, (False, True): 135}
_CHECK_PER_PAIR = {(True, False): 0, (True, True): 75, (False, False): 105, (False, True): 155}
_GRAVITY_PER_PAIR = 30
_FIT_PER_PLACE, _CHECK_PER_PLACE, _PER_FLOW = 1_500, 2_000, 120

_DISTANCES_PER_PAIR, _LOCAL_SEARCH_PER_PAIR = 4, 4
_UNRELATEDNESS_PER_PAIR, _TREE_DISTANCES_PER_PAIR = 1, 2  # the second for each thread
_PER_PAIR_OF_DEMAND = 120
_PER_NODE, _PER_NODE_OF_A_TREE, _PER_LINK = 2_000, 56, 40


def memory_needed(data: Dataset, settings: Settings | RegionSettings, check: bool = False) -> int:
    """Estimate the bytes that a run of trees, a fit of regions or the `check` of a fit takes.

    It takes no time, and leaves out distances that the data already holds.
    """
    if isinstance(settings, Settings):
        return _for_trees(data, settings)
    count = len(data.names)
    if count > max_places(settings):
        return 0  # the fit is refused, with a message that names the limit
    kind = settings.method == "modular", settings.spatial
    per_place, per_pair = _FIT_PER_PLACE, _FIT_PER_PAIR[kind]
    if check:
        per_place, per_pair = _CHECK_PER_PLACE, _CHECK_PER_PAIR[kind]
        if has_gravity_rival(data):
            per_pair = max(per_pair, _GRAVITY_PER_PAIR)
    return per_pair * count**2 + per_place * count + _PER_FLOW * data.flows.weights.nnz


def _for_trees(data: Dataset, settings: Settings) -> int:
    network = vars(data).get("network")  # making it would take time
    count = network.node_count if network else len(data.names)
    distances = vars(network).get("distances") if network else None
    if settings.follow_links:  # the nodes that the root reaches have distances of their own
        distances = None
    per_pair, of_demand = 0, 0
    if data.demand is not None:
        of_demand = _PER_PAIR_OF_DEMAND * data.demand.nnz
    elif count <= MAX_EXACT_NODES and (data.lengths is not None or settings.criterion == COST):
        is_held = network and "trips" in vars(network) and not settings.constraints
        per_pair += 0 if is_held else closeness_type(count).itemsize
    if count <= MAX_EXACT_NODES and data.lengths is None and data.demand is None:
        if distances is None:
            per_pair += _DISTANCES_PER_PAIR
        if settings.criterion == TOPICS:
            per_pair += _UNRELATEDNESS_PER_PAIR
        elif settings.local_search and settings.criterion == LOCAL_FITNESS:
            per_pair += _TREE_DISTANCES_PER_PAIR * min(core_count(), settings.population)
        elif settings.local_search and (distances is None or "reciprocals" not in vars(distances)):
            per_pair += _LOCAL_SEARCH_PER_PAIR
    per_node = _PER_NODE + _PER_NODE_OF_A_TREE * settings.population
    return per_pair * count**2 + per_node * count + _PER_LINK * data.flows.weights.nnz + of_demand

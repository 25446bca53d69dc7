"""Routes in words."""

from collections.abc import Sequence
from html import escape

from explorer.data.dataset import Dataset
from explorer.ui.style.text import counted

AGAINST = "<b>←</b> marks a hop against the direction of its link."
_FIRST_NAMES, _LAST_NAMES = 20, 40


def outcome(route: Sequence[int], target: int) -> str:
    hops = counted(len(route) - 1, "hop")
    return hops if route[-1] == target else f"gave up after {hops}"


def against_links(dataset: Dataset, starts: Sequence[int], ends: Sequence[int]) -> list[bool]:
    """For each hop between nodes of the network, whether its link runs only the other way."""
    flows, ids = dataset.flows, dataset.network.ids
    if not flows.directed or not starts:
        return [False] * len(starts)
    wanted = {ids[node] for node in (*starts, *ends)}
    place = {id_: at for at, id_ in enumerate(flows.ids) if id_ in wanted}
    rows, columns = ([place[ids[node]] for node in nodes] for nodes in (starts, ends))
    return [weight == 0 for weight in flows.weights[rows, columns].tolist()]


def arrows(dataset: Dataset, route: Sequence[int]) -> list[str]:
    """What stands before each node of a route, as markup."""
    against = against_links(dataset, route[:-1], route[1:])
    return ["", *(" <b>←</b> " if is_against else " → " for is_against in against)]


def route_markup(dataset: Dataset, route: Sequence[int]) -> str:
    """A long route loses its middle, and says so."""
    names = dataset.network.names
    steps = [
        arrow + escape(names[node])
        for arrow, node in zip(arrows(dataset, route), route, strict=True)
    ]
    hidden = len(steps) - _FIRST_NAMES - _LAST_NAMES
    if hidden > 1:
        steps[_FIRST_NAMES:-_LAST_NAMES] = [f" <i>… {hidden:,} more nodes …</i>"]
    return "".join(steps)

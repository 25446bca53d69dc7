"""Finding a place by what a user calls it."""

from collections.abc import Hashable

from explorer.data.dataset import Dataset
from explorer.data.originals import node_index, positions_in
from explorer.errors import ExplorerError, some


def place_position(dataset: Dataset, place: Hashable) -> int:
    """The position in the data of a node, or else of the one place with that name."""
    is_it = positions_in(node_index([place]), dataset.nodes) >= 0
    if is_it.any():
        return int(is_it.argmax())
    text = str(place).casefold()
    named = [at for at, name in enumerate(dataset.names) if name.casefold() == text]
    if len(named) == 1:
        return named[0]
    if named:
        ids = some([dataset.flows.ids[at] for at in named])
        raise ExplorerError(f"Several places are called {place!r}. Give one of their ids: {ids}.")
    alike = [name for name in dataset.names if text in name.casefold()]
    hint = f" It has {some(alike)}." if alike else ""
    raise ExplorerError(f"{dataset.title} has no place {place!r}.{hint}")

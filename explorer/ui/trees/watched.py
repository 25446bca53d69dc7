"""The run that the pages on trees share, and the actions on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.plots.trees.tree_figure import MEASURES
from explorer.trees.scoring.criteria import COST, STRETCH
from explorer.trees.settings import MAX_GENERATIONS, TABLES, Settings
from explorer.ui.state.address import in_address, read, under_prefix, with_prefix, written
from explorer.ui.state.data import NETWORKS, Data, data_in
from explorer.ui.state.page import Page, S
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.presets import BEST, PRESETS, preset, preset_name
from explorer.ui.trees.settings_address import address_values, settings_in

PINNED, UNLIMITED = "earlier settings", "without limits"
PRICE = "Price of a menu"  # the best method under a cap, in a race against itself without limits
_USUAL_CAP = 12
_FIRST_SETTINGS = preset(next(iter(PRESETS)))
_FIRST_DATA = Data(NETWORKS[0])


@dataclass(frozen=True)
class Watched:
    """`reached` is the furthest generation that has been on show.

    The rival is a preset, `UNLIMITED`, or `PINNED` for the settings in `pinned`.
    """

    data: Data = _FIRST_DATA
    settings: Settings = _FIRST_SETTINGS
    generation: int = in_address("generation", 0, high=MAX_GENERATIONS)
    reached: int = in_address("reached", 0, high=MAX_GENERATIONS)
    rival: str = in_address("rival", "", choices=(*PRESETS, PINNED, UNLIMITED))
    pinned: Settings = _FIRST_SETTINGS
    outline: bool = in_address("outline", False)

    @property
    def rival_settings(self) -> Settings:
        """A rival has the same criterion, and a preset the same seed too."""
        own = self.settings
        if self.rival == UNLIMITED:
            return own.without("max_children", "follow_links", "keep", "closed", "max_moves")
        rival = preset(self.rival, own) if self.rival in PRESETS else self.pinned
        return rival.changed("criterion", own.criterion)

    @property
    def preset_name(self) -> str:
        name = preset_name(self.settings) or "Your own"
        shows_price = self.rival == UNLIMITED and self.settings.max_children
        return PRICE if name == BEST and shows_price else name


@dataclass(frozen=True)
class TreeLooks:
    """How a tree is drawn. Each page has a subclass, and so looks of its own."""

    colour: str = in_address("show-colour", MEASURES[0], choices=MEASURES)
    network: bool = in_address("show-network", False)
    springs: bool = in_address("show-springs", False)


class TreePage(Page[S]):
    """A page whose address holds the run too."""

    def started(self, state: State, given: Sequence[Dataset]) -> State:
        return state.changed(Watched, data=Data(given[0])) if given else state

    def address(self, state: State, results: Results) -> dict[str, Any]:
        watched, belongings = state.of(Watched), results.belongings
        values = watched.data.address(results) | address_values(watched.settings, belongings)
        values |= {"generation": watched.generation} | written(watched)
        if watched.reached <= watched.generation:
            values.pop("reached", None)
        if watched.rival == PINNED:
            values |= with_prefix("rival", address_values(watched.pinned, belongings))
        return values

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        watched = Watched(
            data=data_in(values, results, state.of(Watched).data),
            settings=settings_in(values, results.belongings),
            pinned=settings_in(under_prefix("rival", values), results.belongings),
            **read(Watched, values),
        )
        return state.having(replace(watched, reached=max(watched.reached, watched.generation)))


def restarted(state: State, **changes: Any) -> State:
    return state.changed(Watched, generation=0, reached=0, **changes)


def with_setting(state: State, name: str, value: Any) -> State:
    settings = state.of(Watched).settings
    changed = settings.changed(name, value)
    return state if changed == settings else restarted(state, settings=changed)


def with_network(state: State, data: Data) -> State:
    """Constraints that name the nodes of the other data are dropped."""
    watched = state.of(Watched)
    if data == watched.data:
        return state
    settings, pinned = (
        own.without("root", "closed", *TABLES) for own in (watched.settings, watched.pinned)
    )
    if data.is_weighted:
        settings = _for_travel(settings)
    elif watched.data.is_weighted and settings.criterion == COST:
        settings = settings.changed("criterion", STRETCH)
    return restarted(state, data=data, settings=settings, pinned=pinned)


def with_travel(state: State, name: str, value: str) -> State:
    """Another "length" or "demand" for the same network."""
    watched = state.of(Watched)
    changes: dict[str, Any] = {name: value}
    data, settings = replace(watched.data, **changes), watched.settings
    if data == watched.data:
        return state
    return restarted(state, data=data, settings=_for_travel(settings) if value else settings)


def _for_travel(settings: Settings) -> Settings:
    """Whoever gives lengths or a demand mostly asks for the cost."""
    return settings.changed("criterion", COST) if settings.criterion.is_built_in else settings


def with_preset(state: State, name: str) -> State:
    watched = state.of(Watched)
    if name == watched.preset_name:
        return state
    settings = preset(BEST if name == PRICE else name, watched.settings)
    if settings.constraints != watched.settings.constraints:
        raise ExplorerError(
            "Paper stays as published, and takes no constraints. "
            "Clear them first, under Evolve's Menu."
        )
    if name == PRICE:
        capped = settings.changed("max_children", settings.max_children or _USUAL_CAP)
        return restarted(state, settings=capped, rival=UNLIMITED)
    rival = "" if watched.preset_name == PRICE else watched.rival
    return restarted(state, settings=settings, rival=rival)


def with_rival(state: State, rival: str) -> State:
    pinned = state.of(Watched).settings if rival == PINNED else _FIRST_SETTINGS
    return state.changed(Watched, rival=rival, pinned=pinned)

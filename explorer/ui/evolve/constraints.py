"""The controls for a menu's constraints."""

from functools import partial

from explorer.declaring import declared
from explorer.reading.file import File
from explorer.trees.settings import MAX_MOVES, Settings
from explorer.ui.controls.choices import Segments, Select
from explorer.ui.controls.entry_box import count_box
from explorer.ui.controls.file_button import MAX_BYTES, FileButton
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.controls.view import View
from explorer.ui.evolve.pins import run_to_its_end, unconstrained, waiting_count, with_table
from explorer.ui.evolve.scene import EvolveScene
from explorer.ui.state.state import State
from explorer.ui.style.text import Markup, counted, link
from explorer.ui.trees.watched import Watched, restarted, with_setting
from explorer.ui.updates import update

_DECLARED = declared(Settings)


class ConstraintControls:
    """`bar` shows the constraints of the run. A change starts the run again."""

    def __init__(self, view: View[EvolveScene]) -> None:
        self._tab, follows = view.tab, _DECLARED["follow_links"]
        self._root = NameSearch(_DECLARED["root"].label, view.does_in_scene(_with_root))
        self._cap = count_box(
            f"{_DECLARED['max_children'].label} (0: any)", 175, view.does(_capped)
        )
        self._moves = count_box(
            _DECLARED["max_moves"].label, 110, view.does(_with_most_moves), end=MAX_MOVES
        )
        directions = dict(zip(follows.captions, (False, True), strict=True))
        self._links = Select(
            follows.label, directions, 160, view.does(with_setting, "follow_links")
        )
        self._side = Segments({"Curves": False, "Outline": True}, view.sets(Watched, "outline"))
        self._chips = Markup(on_click=view.does(_clicked), sizing_mode="fixed", margin=(6, 5))
        self.bar = toolbar(
            self._root,
            self._cap,
            self._links,
            FileButton("Pins from a file", partial(self._read, "keep")),
            FileButton("Visits from a file", partial(self._read, "visits")),
            FileButton("Present menu", partial(self._read, "menu")),
            self._moves,
            self._side,
            self._chips,
        )

    def show(self, state: State, scene: EvolveScene | None) -> None:
        watched = state.of(Watched)
        settings, root, chips = watched.settings, watched.settings.root or "", []
        update(self._cap, value=settings.max_children or 0)
        update(self._moves, value=settings.max_moves, visible=settings.menu is not None)
        self._links.display(settings.follow_links)
        self._side.display(watched.outline)
        if settings.keep:
            pins = counted(len(settings.keep), "pin")
            chips.append(link("keep", 0, f"{pins} ×", "chip", f"Drop {pins}"))
        if settings.visits is not None:
            visits = f"{counted(len(settings.visits), 'row')} of visits"
            chips.append(link("visits", 0, f"{visits} ×", "chip", f"Drop the {visits}"))
        if settings.menu:
            chips.append(link("menu", 0, "present menu ×", "chip", "Drop the present menu"))
        if settings.max_moves is not None:
            chips.append(link("max_moves", 0, "most moves ×", "chip", "Allow any number of moves"))
        if settings.constraints:
            chips.append(link("all", 0, "Clear all", "chip"))
        if scene:
            dataset = scene.run.dataset
            self._root.offer(dataset.names, dataset.flows.ids)
            if root and scene.run.network.root is not None:
                root = scene.run.network.names[scene.run.network.root]
            if not watched.outline and (waiting := waiting_count(state, dataset)):
                text = f"Waiting: {counted(waiting, 'change')} to the pins"
                chips.append(link("outline", 0, text, "chip"))
        update(self._root, shown=root)
        update(self._chips, object="".join(chips))

    def _read(self, setting: str, file: File | None) -> None:
        if file is None:
            self._tab.results.tell(error=f"Such a file is limited to {MAX_BYTES // 10**6} MB.")
        else:
            self._tab.attempt(partial(with_table, setting, file))


def _with_root(state: State, scene: EvolveScene, node: int | None) -> State:
    return with_setting(state, "root", None if node is None else scene.run.dataset.flows.ids[node])


def _capped(state: State, cap: int) -> State:
    return with_setting(state, "max_children", cap or None)


def _with_most_moves(state: State, most: int) -> State:
    return run_to_its_end(state, state.of(Watched).settings.changed("max_moves", most))


def _clicked(state: State, chip: str, _: int) -> State:
    if chip in _DECLARED:
        dropped = ("keep", "closed") if chip == "keep" else (chip,)
        return restarted(state, settings=state.of(Watched).settings.without(*dropped))
    return unconstrained(state) if chip == "all" else state.changed(Watched, outline=True)

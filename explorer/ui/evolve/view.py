"""Watch the genetic algorithm at work."""

from functools import partial

import pandas as pd
import panel as pn

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.exports.exporters import Exporters, run_exporters, table_exporters
from explorer.exports.pictures import run_title
from explorer.plots.legend import trajectory_keys
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.controls.choices import Select
from explorer.ui.controls.form import Form
from explorer.ui.controls.layout import after_the_picture, side_column, toolbar, unfold
from explorer.ui.controls.transport import Transport
from explorer.ui.controls.view import View
from explorer.ui.evolve.constraints import ConstraintControls
from explorer.ui.evolve.curve import Curve
from explorer.ui.evolve.film import Columns, Film, Values
from explorer.ui.evolve.menu_editor import MenuEditor
from explorer.ui.evolve.pins import waiting_pins, wanted_pins
from explorer.ui.evolve.scene import EvolveLooks, EvolveScene
from explorer.ui.evolve.travel import TravelPanel
from explorer.ui.evolve.work import criteria_of
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, counted, heading, provenance
from explorer.ui.trees.presets import PRESETS
from explorer.ui.trees.run_controls import PresetSelect, network_select
from explorer.ui.trees.tree_view import TreeView
from explorer.ui.trees.watched import (
    PINNED,
    UNLIMITED,
    Watched,
    restarted,
    with_rival,
    with_setting,
)
from explorer.ui.updates import update, when_changed

_RIVALS = {
    "Nothing": "",
    **{name: name for name in PRESETS},
    "These settings": PINNED,
    "Without limits": UNLIMITED,
}
_ANY_START = "This is where the search begins."
_STARTS = {
    "depth-first": "A depth-first tree is nearly one long path.",
    "random": "A random tree straggles in all directions.",
}


class EvolveView(View[EvolveScene]):
    """The best tree and the curves of a run."""

    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._data, self._preset = network_select(self), PresetSelect(self)
        self._form = Form(Settings, self.does(with_setting))
        self._race = Select("Race against", _RIVALS, 165, self.does(with_rival))
        self._transport = Transport(tab, "Generation", self._reset)
        self._tree, self._film = TreeView(self, EvolveLooks), Film()
        self._transport.scrubber.append(self._film)
        self._constraints = ConstraintControls(self)
        self._editor = MenuEditor(self, self._tree.figure)
        self._travel = TravelPanel(self, self._tree.figure.plot)
        self._curves: list[Curve] = []
        self._before: EvolveScene | None = None
        self._has_curves = False
        # Panel would replace a `min_height` of 0 with the sum of the curves' heights.
        self._curve_column = pn.Column(
            sizing_mode="stretch_both", styles={"overflow": "hidden auto", "min-height": "0"}
        )
        self._provenance, self._legend = Markup(), Markup()
        details = toolbar(*self._travel.selects, *self._form.shown("folded"), self._race)
        bar = toolbar(
            self._data,
            self._preset,
            *self._form.shown("always"),
            *self._transport.buttons,
            unfold("Parameters", details),
            unfold("Menu", self._constraints.bar),
        )
        side = side_column(
            self._travel.switch, self._curve_column, self._legend, self._travel.layout,
            self._editor.layout,
        )  # fmt: skip
        self.layout = self.page_of(
            [bar, details, self._constraints.bar],
            pn.Row(self._tree.layout, side, sizing_mode="stretch_both", margin=(4, 0, 0, 0)),
            self._transport.scrubber,
            self._provenance,
        )
        tools = bar, details, self._constraints.bar, self._tree.tools
        after_the_picture(*tools, then=self._add_curves)

    def _reset(self) -> None:
        self.tab.player.is_playing = False
        self.tab.act(restarted)

    def _add_curves(self) -> None:
        self._has_curves = True
        if isinstance(self.tab.scene, EvolveScene):
            self._show_curves(self.tab.scene)

    def show_controls(self, state: State) -> None:
        watched = state.of(Watched)
        self._data.show_data(watched.data)
        self._preset.show_run(watched)
        self._form.show(watched.settings)
        self._race.display(watched.rival)
        self._constraints.show(state, self.tab.scene)
        self._transport.show()
        update(self._editor.layout, visible=watched.outline)
        self._travel.show_controls(state, self.tab.scene)
        for part in (self._curve_column, self._legend):
            update(part, visible=not (watched.outline or self._travel.layout.visible))

    def show_scene(self, state: State, scene: EvolveScene) -> None:
        looks = state.of(EvolveLooks)
        self._tree.show(scene.drawing, looks)
        listed = None if scene.watched.outline else scene.listed
        self._travel.show(self._tree.shown(scene.drawing), listed, looks.side, looks.row)
        update(self._tree.title, object=_heading(scene, scene.generation))
        self._show_provenance(scene.run.dataset, scene.run.network, scene.settings)
        if scene.watched.outline:
            self._editor.show(state, scene)
        if self._has_curves:
            self._show_curves(scene)
        self._show_film(self._before, scene)
        self._before = scene

    def exporters_of(self, state: State, scene: EvolveScene) -> Exporters:
        run, rival = scene.run, scene.rival
        exporters = self._tree.exporters(
            f"{run_title(run)}, generation {scene.generation}",
            self._travel.keys,
            run.settings.criterion,
        )
        exporters |= run_exporters(run, rival.curve, rival.label) if rival else run_exporters(run)
        if waiting_pins(state, run.dataset):
            rows = list(wanted_pins(state, run).items())
            table = partial(pd.DataFrame, rows, columns=["child", "parent"])
            exporters |= table_exporters(next_pins=table)
        return exporters

    @when_changed
    def _show_provenance(self, dataset: Dataset, network: Network, settings: Settings) -> None:
        counts = f"{network.node_count:,} nodes, {counted(network.edge_count, 'edge')}"
        if unreached := network.constraints.unreached:
            counts += f"; {len(unreached):,} more not reached from the root"
        if limits := settings.constraints_text:
            counts += f"; {limits}"
        label, notes = self.tab.belongings.label_of(dataset), [*network.notes, *dataset.notes]
        self._provenance.object = provenance(label, dataset, counts, notes)

    def _show_curves(self, scene: EvolveScene) -> None:
        self._make_curves(criteria_of(scene.settings, scene.run.network))
        scores, rival = scene.scores, scene.rival.caption if scene.rival else ""
        self._show_legend(scores.baseline_name, scores.optimum is not None, rival)
        for curve in self._curves:
            curve.show(scene)

    @when_changed
    def _make_curves(self, criteria: tuple[Criterion, ...]) -> None:
        self._curves[:] = map(Curve, criteria)
        self._curve_column.objects = [part for curve in self._curves for part in curve.parts]

    @when_changed
    def _show_legend(self, baseline: str, has_optimum: bool, rival: str) -> None:
        keys = legend(trajectory_keys(baseline, has_optimum, rival))
        self._legend.object = f'<div class="curve">{keys}</div>'

    def _show_film(self, before: EvolveScene | None, scene: EvolveScene) -> None:
        """The generations that play has passed over since the last picture."""
        is_playing = self.tab.player.is_playing
        if is_playing and before and before.generation == scene.generation:
            return
        passed = {}
        if is_playing and before and before.run.network is scene.run.network:
            passed = scene.drawn_since(before.generation)
        if not passed:
            self._film.stop()
            return
        columns: dict[Tree, Columns] = {scene.tree: {}}
        frames = []
        for at, drawing in passed.items():
            if drawing.tree not in columns:
                columns[drawing.tree] = self._tree.figure.columns_for(self._tree.shown(drawing))
            values: Values = {
                (self._tree.title, "object"): _heading(scene, at),
                (self._transport.slider, "value"): at,
                **{(one.title, "object"): one.heading(scene, at) for one in self._curves},
            }
            frames.append((columns[drawing.tree], values))
        self._film.play(frames, 1 / self.tab.speed)


def _heading(scene: EvolveScene, generation: int) -> str:
    settings, detail = scene.settings, "" if scene.is_final else "· on the way"
    sentence = "Look for short branches around a few hubs: they make a tree quick to navigate."
    if scene.run.network.is_weighted:
        sentence = "Wider edges carry more traffic. Look for trunks that run the way most trips go."
    if generation == 0:
        start = _STARTS.get(settings.start) if isinstance(settings.start, str) else None
        sentence = f"{start or _ANY_START} Press Play, and watch it improve."
    if generation == scene.last == settings.generations:
        detail = "· the last"
    elif generation == scene.last == 0:
        detail = "· the last, since no tree is better"
    elif generation == scene.last:
        detail = f"· the last, after {settings.patience} without gain"
    if scene.last == 0:
        sentence = "There is nothing to search for."
    return heading(f"Best tree of generation {generation}", detail, sentence)

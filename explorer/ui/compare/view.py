"""The good, the bad and the ugly, side by side."""

from html import escape
from typing import Any

import panel as pn

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.exports.pictures import structure_picture, tree_caption
from explorer.plots.charts.distributions import degree_chart, depth_chart
from explorer.plots.legend import Picture, tree_keys
from explorer.plots.trees.tree_figure import Drawing, TreeFigure
from explorer.trees.comparison import is_comparable
from explorer.trees.run import Run
from explorer.trees.tree import Tree
from explorer.ui.compare.page import pick_in, with_next_seeds, with_run_in, with_runs, with_tree_in
from explorer.ui.compare.scene import MOST_RUNS, CompareScene, Comparison, Pick, Slot
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import count_box
from explorer.ui.controls.layout import chart_pane, figure_pane, toolbar
from explorer.ui.controls.name_search import node_search
from explorer.ui.controls.view import View
from explorer.ui.state.address import LARGEST
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, counted, heading
from explorer.ui.trees.run_controls import colour_select, layout_switch, network_select
from explorer.ui.trees.tree_view import facts
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import update, when_changed

_ROLES = (
    ("The good", "the best of the runs’ best"),
    ("The bad", "the median of the runs’ worst"),
    ("The ugly", "the worst of the runs’ worst"),
)
_BASELINE = "Breadth-first baseline"


class _SlotView:
    def __init__(self, view: View[CompareScene], at: int, hovered: Any) -> None:
        self._at, self.figure = at, TreeFigure(pixels=300, hovered=hovered)
        self._drawing: Drawing | None = None
        self._title, self._facts = Markup(), Markup()
        self._run = Select("Run", (), 205, view.does(with_run_in, at))
        self._generation, self._rank = (
            count_box(
                name.capitalize(), width, view.does_in_scene(with_tree_in, at, name), start=low
            )
            for name, width, low in (("generation", 100, 0), ("rank", 85, 1))
        )
        self._charts = chart_pane(0), chart_pane(0)
        self.layout = pn.Column(
            self._title,
            toolbar(self._run, self._generation, self._rank),
            figure_pane(self.figure.plot, min_height=180),
            self._facts,
            pn.Row(*self._charts, height=165, sizing_mode="stretch_width", margin=(4, 10, 0, 0)),
            sizing_mode="stretch_both",
            min_width=0,
        )

    def show_controls(self, scene: CompareScene, runs: dict[str, Run]) -> None:
        pick, slot = pick_in(scene, self._at), scene.slots[self._at]
        run = next((run for run in runs.values() if pick and run.settings == pick.settings), None)
        is_weighted = scene.dataset.network.is_weighted
        self._run.display(run, runs | {"Baseline" if is_weighted else _BASELINE: None})
        if pick:
            last = run.last_generation if run and run.has_ended else pick.settings.generations
            update(self._generation, end=last, value=pick.generation, disabled=False)
            update(self._rank, end=pick.settings.population, value=pick.rank + 1, disabled=False)
        else:
            for box in (self._generation, self._rank):
                update(box, end=None, value=None, disabled=True)
        title, detail = _ROLES[self._at]
        if slot.wish:
            title, detail = "Your choice", "" if pick else "the baseline"
        if pick is None and slot.wish is None:
            detail = "to come; this is the baseline"
        elif slot.drawing is None:
            detail = "on its way"
        elif slot.wish is None and len(scene.runs) < scene.wanted:
            detail = f"so far, of {counted(len(scene.runs), 'run')}"
        update(self._title, object=heading(title, detail and f"· {detail}"))

    def drawing_for(self, scene: CompareScene) -> Drawing:
        """A tree that is on its way leaves the one before it on show, or else the baseline."""
        slot, before = scene.slots[self._at], self._drawing
        if slot.drawing:
            return slot.drawing
        is_near = before and before.tree.network.ids == scene.baseline.tree.network.ids
        return before if before and is_near and pick_in(scene, self._at) else scene.baseline

    @when_changed
    def show_tree(self, drawing: Drawing, measure: str, springs: bool) -> None:
        self._drawing = drawing
        self.figure.show(drawing.in_layout(springs), measure)
        self._facts.object = facts(drawing.tree)

    @when_changed
    def show_charts(self, trees: tuple[Tree, ...]) -> None:
        structures = [tree.structure for tree in trees]
        for pane, chart in zip(self._charts, (degree_chart, depth_chart), strict=True):
            pane.object = chart(structures[self._at], structures)


class CompareView(View[CompareScene]):
    """Three trees on one colour scale."""

    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        first = _SlotView(self, 0, None)
        self._slots = [first, *(_SlotView(self, at, first.figure.hovered) for at in (1, 2))]
        for slot in self._slots:
            slot.figure.on_select(self._link_selection)
        self._data = network_select(self)
        self._count = count_box("Runs", 85, self.does(with_runs, "runs"), start=1, end=MOST_RUNS)
        self._seed = count_box("First seed", 100, self.does(with_runs, "first"), end=LARGEST)
        self._colour = colour_select(self.sets(Comparison, "colour"))
        self._layouts = layout_switch(self.sets(Comparison, "springs"))
        self._search = node_search(first.figure)
        self._legend, self._reading = Markup(), Markup()
        again = Button("Next seeds", "again", self.does(with_next_seeds))
        looks = self._layouts, self._colour, self._search
        self.layout = self.page_of(
            [toolbar(self._data, self._count, self._seed, again, *looks)],
            pn.Row(*(slot.layout for slot in self._slots), sizing_mode="stretch_both"),
            self._legend,
            self._reading,
        )

    def show_controls(self, state: State) -> None:
        comparison = state.of(Comparison)
        self._data.show_data(state.of(Watched).data)
        update(self._count, value=comparison.runs)
        update(self._seed, value=comparison.first)
        self._colour.display(comparison.colour)

    def show_scene(self, state: State, scene: CompareScene) -> None:
        measure, network = state.of(Comparison).colour, scene.baseline.tree.network
        springs = state.of(Comparison).springs
        self._layouts.display(springs, visible=scene.baseline.on_map is not None)
        drawings, runs = [slot.drawing_for(scene) for slot in self._slots], self._runs_on(scene)
        trees = tuple(drawing.tree for drawing in drawings)
        for slot, drawing in zip(self._slots, drawings, strict=True):
            slot.show_controls(scene, runs)
            slot.show_tree(drawing, measure, springs)
            if scene.is_final or trees == (scene.baseline.tree,) * 3:  # charts are slow to draw
                slot.show_charts(trees)
        self._search.offer(network.names, network.ids)
        update(self._legend, object=legend(tree_keys(scene.baseline.in_layout(springs), measure)))
        update(self._reading, object=_reading(scene, self.tab.belongings.label_of(scene.dataset)))

    def exporters_of(self, state: State, scene: CompareScene) -> Exporters:
        if not scene.is_final:
            return {}
        title, looks = self.tab.belongings.label_of(scene.dataset), state.of(Comparison)
        keys = tree_keys(scene.baseline.in_layout(looks.springs), looks.colour)
        trees, panels = {}, []
        for at, view in enumerate(self._slots):
            name = f"({'abc'[at]}) {_described(scene.slots[at], at)}"
            trees[name] = tree = view.drawing_for(scene).tree
            panels.append((f"{name}\n{tree_caption(tree)}", view.figure.plot))
        return picture_exporters(
            trees=lambda: Picture(title, panels, keys, 3),
            structure=lambda: structure_picture(title, trees),
        )

    def _runs_on(self, scene: CompareScene) -> dict[str, Run]:
        """The visitor's runs that a slot can take, by label."""
        return {
            f"{number}. {run.settings.caption}": run
            for number, run, _ in self.tab.belongings.listed.values()
            if isinstance(run, Run) and run.dataset is scene.dataset and is_comparable(run)
        }

    def _link_selection(self, nodes: list[int]) -> None:
        for slot in self._slots:
            slot.figure.select(nodes)


def _described(slot: Slot, at: int) -> str:
    if isinstance(slot.wish, Pick):
        settings, generation, rank = slot.wish
        return f"{settings.caption}, generation {generation}, rank {rank + 1}"
    return "The baseline" if slot.wish else _ROLES[at][0]


def _reading(scene: CompareScene, label: str) -> str:
    baseline = scene.baseline.tree
    methods = " and ".join(dict.fromkeys(run.settings.label for run in scene.runs)) or "paper"
    runs = f"{counted(scene.wanted, 'run')} of {methods}"
    if len(scene.runs) < scene.wanted:
        runs += f", of which {len(scene.runs)} have ended"
    opening = f"<b>{escape(label)}, {escape(runs)}.</b> "
    if baseline.network.is_weighted:
        scores = f"stretch {baseline.stretch:.4f}</b> and cost {baseline.cost:.4f}"
        return f"{opening}Wider edges carry more traffic. The <b>baseline has {scores}."
    return (
        f"{opening}"
        "Good trees gather round one hub; bad ones string out along a spine. The breadth-first "
        f"<b>baseline has stretch {baseline.score('stretch'):.4f}</b>, local fitness "
        f"{baseline.score('local_fitness'):.3f} and diameter {baseline.structure.diameter}."
    )

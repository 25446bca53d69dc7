"""The good, the bad and the ugly, side by side."""

from collections.abc import Sequence
from html import escape
from typing import Any

import panel as pn

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.exports.pictures import structure_picture, tree_caption
from explorer.plots.charts.distributions import degree_chart, depth_chart
from explorer.plots.legend import Picture, tree_keys
from explorer.plots.trees.tree_figure import TreeFigure
from explorer.trees.comparison import Choice
from explorer.trees.run import Run
from explorer.trees.tree import Tree
from explorer.ui.compare.model import MOST_RUNS, Comparison, Slot
from explorer.ui.controls.button import Button
from explorer.ui.controls.curtain import curtained
from explorer.ui.controls.layout import (
    colour_choice,
    figure_pane,
    number,
    on_input,
    on_value,
    select,
    toolbar,
)
from explorer.ui.controls.name_search import node_search
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading

_ROLES = (
    ("The good", "the best of the runs’ best"),
    ("The bad", "the median of the runs’ worst"),
    ("The ugly", "the worst of the runs’ worst"),
)
_BASELINE = "Breadth-first baseline"


def facts(tree: Tree) -> str:
    """A tree's measures, as markup."""
    structure = tree.structure
    cells = {
        "stretch": f"{tree.stretch:,.2f}" if tree.stretch >= 2 else f"{tree.stretch:.4f}",
        "local fitness": f"{tree.local_fitness:.3f}",
        "diameter": f"{structure.diameter:,}",
        "leaves": f"{structure.leaf_share:.0%}",
        "nav. hubs": f"{len(structure.navigation_hubs):,}",
        "degree hubs": f"{len(structure.degree_hubs):,}",
    }
    if tree.network.is_sampled:
        scores = {f"estimated {name}": cells.pop(name) for name in ("stretch", "local fitness")}
        cells = scores | cells
    shown = "".join(f"<span><b>{value}</b>{name}</span>" for name, value in cells.items())
    return f'<div class="facts">{shown}</div>'


class _SlotView:
    def __init__(
        self, comparison: Comparison, slot: Slot, role: tuple[str, str], hovered: Any
    ) -> None:
        self._comparison, self._slot, self._role = comparison, slot, role
        self.figure = TreeFigure(pixels=300, hovered=hovered)
        self._title, self._facts = Markup(), Markup()
        self._run = select("Run", [_BASELINE], 205)
        self._generation = number("Generation", 0, 100, start=0)
        self._rank = number("Rank", 1, 85, start=1)
        self._charts = [
            pn.pane.HoloViews(sizing_mode="stretch_both", margin=0, linked_axes=False)
            for _ in range(2)
        ]
        slot.param.watch(self._follow, ["choice", "is_default"], onlychanged=False)
        comparison.param.watch(self._follow, "offered")
        self._follow()
        on_input(self._run, lambda: slot.choice.run if slot.choice else _BASELINE, self._choose_run)
        on_input(self._generation, lambda: self._numbers()[0], self._choose_generation)
        on_input(self._rank, lambda: self._numbers()[1], self._choose_rank)
        self.panel = pn.Column(
            self._title,
            toolbar(self._run, self._generation, self._rank),
            figure_pane(self.figure.plot, min_height=180),
            self._facts,
            pn.Row(*self._charts, height=165, sizing_mode="stretch_width", margin=(4, 10, 0, 0)),
            sizing_mode="stretch_both",
            min_width=0,
        )

    def show_measures(self, tree: Tree, peers: Sequence[Tree]) -> None:
        structures = [peer.structure for peer in peers]
        self._facts.object = facts(tree)
        for pane, chart in zip(self._charts, (degree_chart, depth_chart), strict=True):
            pane.object = chart(tree.structure, structures)

    def _numbers(self) -> tuple[int | None, int | None]:
        """The generation and the rank on show. Ranks count from 1 here."""
        choice = self._slot.choice
        return (choice.generation, choice.rank + 1) if choice else (None, None)

    def _choose_run(self, run: Run | str) -> None:
        choice = Choice(run, run.best_generation, 0) if isinstance(run, Run) else None
        self._comparison.place(self._slot, choice)

    def _choose_generation(self, generation: int) -> None:
        if choice := self._slot.choice:
            self._comparison.place(self._slot, Choice(choice.run, generation, self._rank.value - 1))

    def _choose_rank(self, rank: int) -> None:
        if choice := self._slot.choice:
            self._comparison.place(self._slot, Choice(choice.run, self._generation.value, rank - 1))

    def _follow(self, *_: Any) -> None:
        choice = self._slot.choice
        runs = dict.fromkeys([*self._comparison.current_runs, *([choice.run] if choice else [])])
        options: dict[str, Any] = {}
        for run in runs:
            options[_run_label(self._comparison.belongings.number_of(run), run)] = run
        self._run.param.update(
            options=options | {_BASELINE: _BASELINE}, value=choice.run if choice else _BASELINE
        )
        self._generation.disabled = self._rank.disabled = choice is None
        if choice:
            self._generation.param.update(end=choice.run.last_generation, value=choice.generation)
            self._rank.param.update(end=choice.run.settings.population, value=choice.rank + 1)
        else:
            self._generation.value = self._rank.value = None
        title, detail = (
            self._role
            if self._slot.is_default
            else ("Your choice", "" if choice else "the baseline")
        )
        self.name = title if self._slot.is_default else _described(choice)
        self._title.object = heading(title, detail and f"· {detail}")


def _described(choice: Choice | None) -> str:
    if choice is None:
        return "The baseline"
    return f"{choice.run.settings.caption}, generation {choice.generation}, rank {choice.rank + 1}"


def _run_label(number: int | None, run: Run) -> str:
    return f"{number}. {run.settings.caption}" if number else run.settings.caption


class CompareView(pn.viewable.Viewer):
    """Three trees on one colour scale. `leading` controls stand first in the toolbar."""

    def __init__(self, comparison: Comparison, leading: Sequence[Any] = (), **params: Any) -> None:
        super().__init__(**params)
        self._comparison = comparison
        self._views: list[_SlotView] = []
        for slot, role in zip(comparison.slots, _ROLES, strict=True):
            hovered = self._views[0].figure.hovered if self._views else None
            self._views.append(_SlotView(comparison, slot, role, hovered))
            self._views[-1].figure.on_select(self._link_selection)
        self._colour = colour_choice()
        self.looks = {"colour": self._colour}
        self._search = node_search(self._views[0].figure)
        self._legend, self._reading = Markup(), Markup()
        count = number("Runs", comparison.run_count, 85, start=1, end=MOST_RUNS)
        seed = number("First seed", comparison.seed, 100, start=0)

        def run_again() -> None:
            comparison.compare(seeds=range(seed.value, seed.value + count.value))

        def follow(*_: Any) -> None:
            count.value, seed.value = comparison.run_count, comparison.seed

        comparison.param.watch(follow, "offered")

        self._toolbar = toolbar(
            *leading,
            count,
            seed,
            Button("Evolve", "again", run_again),
            self._colour,
            self._search,
        )
        on_value(self._colour, self._show_trees)
        comparison.param.watch(self._show, "placed")
        self._show()

    def exporters(self) -> Exporters:
        comparison = self._comparison
        if not comparison.is_ready or comparison.baseline is None or comparison.dataset is None:
            return {}
        title, keys = (
            comparison.belongings.label_of(comparison.dataset),
            tree_keys(comparison.baseline.network, self._colour.value),
        )
        trees = {
            f"({letter}) {view.name}": drawing.tree
            for letter, view, drawing in zip("abc", self._views, comparison.drawings, strict=True)
        }
        panels = [
            (f"{name}\n{tree_caption(tree)}", view.figure.plot)
            for (name, tree), view in zip(trees.items(), self._views, strict=True)
        ]
        return picture_exporters(
            trees=lambda: Picture(title, panels, keys, 3),
            structure=lambda: structure_picture(title, trees),
        )

    def _link_selection(self, nodes: list[int]) -> None:
        for view in self._views:
            view.figure.select(nodes)

    def _show(self, *_: Any) -> None:
        baseline, dataset = self._comparison.baseline, self._comparison.dataset
        if baseline is None or dataset is None:
            return
        self._show_trees()
        self._search.offer(baseline.network.names, baseline.network.ids)
        trees = [drawing.tree for drawing in self._comparison.drawings]
        for view, tree in zip(self._views, trees, strict=True):
            view.show_measures(tree, trees)
        label = self._comparison.belongings.label_of(dataset)
        self._reading.object = (
            f"<b>{escape(label)}, {escape(self._comparison.drawn_from)}.</b> "
            "Good trees gather round one hub; bad ones string out along a spine. The breadth-first "
            f"<b>baseline has stretch {baseline.score('stretch'):.4f}</b>, local fitness "
            f"{baseline.score('local_fitness'):.3f} and diameter {baseline.structure.diameter}."
        )

    def _show_trees(self, *_: Any) -> None:
        if baseline := self._comparison.baseline:
            for view, drawing in zip(self._views, self._comparison.drawings, strict=True):
                view.figure.show(drawing, self._colour.value)
            self._legend.object = legend(tree_keys(baseline.network, self._colour.value))

    def __panel__(self) -> Any:
        return pn.Column(
            self._toolbar,
            *curtained(
                self._comparison,
                pn.Row(*(view.panel for view in self._views), sizing_mode="stretch_both"),
                self._legend,
                self._reading,
            ),
            sizing_mode="stretch_both",
        )

"""A page for notebooks alone: one tree, with its measures."""

from dataclasses import dataclass

from explorer.exports.exporters import Exporters
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.tree import Tree
from explorer.ui.controls.view import View
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.trees.tree_view import TreeView, facts
from explorer.ui.trees.watched import TreeLooks


@dataclass(frozen=True)
class OneTree(TreeLooks):
    pass


@dataclass(frozen=True, eq=False)
class OneTreeScene(Scene):
    tree: Tree
    drawing: Drawing


class OneTreePage(Page[OneTreeScene]):
    name = title = "tree"

    def __init__(self, tree: Tree) -> None:
        self._scene = OneTreeScene(tree, Drawing.of(tree, with_map=True))

    def scene(self, state: State, results: Results) -> OneTreeScene:
        return self._scene


class OneTreeView(View[OneTreeScene]):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab, in_app=False)
        self._tree = TreeView(self, OneTree)
        self.layout = self._tree.layout

    def show_scene(self, state: State, scene: OneTreeScene) -> None:
        self._tree.show(scene.drawing, state.of(OneTree))
        self._tree.title.object = facts(scene.tree)

    def exporters_of(self, state: State, scene: OneTreeScene) -> Exporters:
        return self._tree.exporters()

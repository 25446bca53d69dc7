"""Try a search yourself: the links of the node where the visitor stands."""

from html import escape
from itertools import compress

import numpy as np

from explorer.trees.navigation import tree_guide
from explorer.ui.navigate.page import NavigateScene
from explorer.ui.navigate.routes import AGAINST, against_links, arrows, outcome
from explorer.ui.style.text import link

_MOST_CHOICES = 2_500


def own_search_markup(scene: NavigateScene, with_hints: bool) -> str:
    names, walk, target = scene.dataset.network.names, scene.walk, scene.ends[1]
    crumbs = "".join(
        arrow + link("go", node, names[node])
        for arrow, node in zip(arrows(scene.dataset, walk), walk, strict=True)
    )
    if walk[-1] == target:
        shortest, guided = (outcome(scene.routes[name], target) for name in ("shortest", "search"))
        body = (
            f"<h2>You arrived in {len(walk) - 1}.</h2>The shortest path: {shortest}. "
            f"The guided search: {guided}."
        )
    else:
        body = _choices(scene, with_hints)
    return f'<nav class="crumbs" data-place="{walk[-1]}">{crumbs}</nav>{body}'


def _choices(scene: NavigateScene, with_hints: bool) -> str:
    network, here, target = scene.dataset.network, scene.walk[-1], scene.ends[1]
    names, hint = network.names, ""
    choices = sorted(network.neighbours(here).tolist(), key=names.__getitem__)
    labels = {node: names[node] for node in choices}
    if with_hints:
        hops_left = tree_guide(scene.drawing.tree)(target)
        choices = [choices[at] for at in np.argsort(hops_left[choices], kind="stable")]
        labels = {node: f"{names[node]} ({hops_left[node]})" for node in choices}
        hint = " Brackets give the hops left along the tree."
    against = against_links(scene.dataset, [here] * len(choices), choices)
    for node in compress(choices, against):
        labels[node] = f"← {labels[node]}"
    if any(against):
        hint += f" {AGAINST}"
    chips = (link("go", node, labels[node], "chip") for node in choices[:_MOST_CHOICES])
    return f"<p>Click your way to <b>{escape(names[target])}</b>.{hint}</p>{''.join(chips)}"

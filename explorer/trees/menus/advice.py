"""What to tell a site's editor: the moves with their reasons, and what is popular and deep."""

import numpy as np
import pandas as pd

from explorer.data.network import Network
from explorer.data.shape import Shape, is_below
from explorer.errors import ExplorerError
from explorer.trees.menus.few_moves import moved_tree
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.settings import MAX_MOVES
from explorer.trees.tree import Tree

_COLUMNS = ["node", "name", "from", "to", "gain", "pages", "reason", "links"]
_MOST_LINKS, _MOST_POPULAR = 5, 20
_DEEP, _POPULAR = 3, 2  # clicks, and times the mean


def move_table(tree: Tree, criterion: Criterion) -> pd.DataFrame:
    """One row for each page with another parent than in the present menu, the best first.

    The moves are made from the top down, and each gain is that of its own step. So they add up.
    """
    network, menu, shape = tree.network, tree.network.menu, tree.shape
    if menu is None:
        raise ExplorerError("Moves count from the site's present menu. Give that as menu.")
    moved, ids, rows = menu.moved(shape.parent), network.ids, []
    before = Tree.unchecked(network, menu.shape.parent)
    for page in moved[np.argsort(shape.position[moved])]:
        home, place, gain, reason, links = (
            menu.shape.parent[page],
            shape.parent[page],
            np.nan,
            "",
            "",
        )
        if len(moved) <= MAX_MOVES:  # nobody reads more, and each takes a score of its own
            after = moved_tree(before, page, place)
            gain = criterion.sign * (criterion(before) - criterion(after))
            reason, links = _reason(network, before.shape, page, place, gain)
            before = after
        rows.append(
            (
                ids[page],
                network.names[page],
                ids[home],
                ids[place],
                gain,
                shape.size[page],
                reason,
                links,
            )
        )
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.sort_values("gain", ascending=False, kind="stable", ignore_index=True)


def _reason(network: Network, shape: Shape, page: int, place: int, gain: float) -> tuple[str, str]:
    """Sentences, and the linked pages that speak for the move."""
    names, home = network.names, shape.parent[page]
    if home not in network.limits.parents_of(page):
        return "It was pinned, or its heading is closed.", ""
    moving = shape.preorder[shape.position[page] :][: shape.size[page]]
    linked = np.unique(network.topical_links[moving].indices)
    linked = linked[~is_below(shape, linked, page) & (linked != home)]
    is_here, is_there = is_below(shape, linked, home), is_below(shape, linked, place)
    if shape.depth[place] < shape.depth[home]:
        is_there &= ~is_below(shape, np.array([home]), place)
    there, sentences = linked[is_there], []
    there = there[
        np.argsort(network.degrees[there] + (there == place) * len(names), kind="stable")[
            :_MOST_LINKS
        ]
    ]
    if len(there):
        subject = "It is" if len(moving) == 1 else f"Its {len(moving):,} pages are"
        examples = " and ".join(f"“{names[other]}”" for other in there[:2])
        count, here = int(is_there.sum()), int((is_here & ~is_there).sum())
        sentences.append(
            f"{subject} linked with {count:,} {'page' if count == 1 else 'pages'} there "
            f"({'such as ' * (count > 2)}{examples}), "
            f"and with {here or 'none'} in its present section."
        )
    if _is_filed_under(network, page, place) and not _is_filed_under(network, page, home):
        sentences.append(f"It lies in the folder of “{names[place]}”.")
    if (risen := shape.depth[home] - shape.depth[place]) > 0:
        sentence = f"It comes {risen:,} {'click' if risen == 1 else 'clicks'} nearer the top"
        if network.visits is not None:
            sentence += f", with {network.visits[moving].sum() / len(names):.1%} of all visits"
        sentences.append(f"{sentence}.")
    if np.count_nonzero(shape.parent == home) > network.limits.max_children:
        sentences.append(f"“{names[home]}” has too many entries.")
    elif gain <= 0:
        sentences.append("It only helps together with other moves.")
    text = " ".join(sentences) or "The ways between it and the other pages get shorter."
    return text, "; ".join(network.ids[other] for other in there)


def _is_filed_under(network: Network, page: int, heading: int) -> bool:
    folders = network.folders
    if folders is None or folders.headed[heading] < 0:
        return False
    headed = folders.headed[heading]
    return bool(headed <= folders.of_page[page] < folders.stop[headed])


def popular_table(tree: Tree) -> pd.DataFrame:
    """The popular pages that lie deep in the present menu, or without one in the tree.

    A page's share is that of the visits, or without them that of the links.
    """
    network = tree.network
    shape = network.menu.shape if network.menu else tree.shape
    counts, column = network.visits, "share_of_visits"
    if counts is None:
        counts, column = network.topical_links.sum(axis=0), "share_of_links"
    share = counts / max(counts.sum(), 1)
    pages = np.flatnonzero((shape.depth >= _DEEP) & (share > _POPULAR / len(share)))
    pages = pages[np.argsort(-share[pages] * shape.depth[pages], kind="stable")[:_MOST_POPULAR]]
    table = pd.DataFrame(
        {
            "node": [network.ids[page] for page in pages],
            "name": [network.names[page] for page in pages],
            column: share[pages].round(5),
            "clicks": shape.depth[pages],
        }
    )
    return table.assign(clicks_after=tree.shape.depth[pages]) if network.menu else table

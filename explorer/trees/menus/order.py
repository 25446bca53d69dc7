"""The order in which a menu lists the entries of a heading."""

import re
from unicodedata import combining, normalize

import numpy as np

from explorer.trees.tree import Tree


def reading_order(tree: Tree) -> list[int]:
    """That of the present menu, with moved pages last. Without one it is that of the alphabet."""
    menu, names = tree.network.menu, tree.network.names
    if menu:
        return list(np.lexsort((menu.rank, tree.shape.parent != menu.shape.parent)).tolist())
    return sorted(range(len(names)), key=lambda node: in_the_alphabet(names[node]))


def in_the_alphabet(name: str) -> list[tuple[str, int, str]]:
    """Accents do not count, and numbers go by their value, so that 2.10 follows 2.9."""
    letters = "".join(own for own in normalize("NFD", name.casefold()) if not combining(own))
    parts = re.findall(r"([^0-9]*)0*([0-9]*)", letters)
    return [(text, len(digits), digits) for text, digits in parts]

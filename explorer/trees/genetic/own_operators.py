"""Calling a user's own selection, crossover and mutation, and checking what they return."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import ExplorerError
from explorer.trees.tree import Tree
from explorer.trees.validity import InvalidTree

Selection = Callable[[Sequence[Tree], Floats, np.random.Generator], Tree]
Crossover = Callable[[Tree, Tree, np.random.Generator], Sequence[Tree]]
Mutation = Callable[[Tree, np.random.Generator], Tree]

ARGUMENTS = {
    "selection": ("population", "scores", "rng"),
    "crossover": ("first", "second", "rng"),
    "mutation": ("tree", "rng"),
}


def operator_name(operator: Any) -> str:
    """The name of a function, of the function inside a `partial`, or of an object's class."""
    function = getattr(operator, "func", operator)
    return str(getattr(function, "__name__", type(function).__name__))


def require_operator(role: str, operator: Any) -> None:
    """Refuse anything that cannot be called with the arguments of its role."""
    call = f"{role}({', '.join(ARGUMENTS[role])})"
    if not callable(operator):
        raise ExplorerError(f"{role} must be a plain value or a function {call}, not {operator!r}.")
    try:
        inspect.signature(operator).bind(*ARGUMENTS[role])
    except TypeError as error:
        raise ExplorerError(
            f"The {role} {operator_name(operator)!r} must accept the call {call}: {error}."
        ) from None
    except ValueError:
        pass  # a compiled function may have no signature to check


def selected_ranks(
    selection: Selection,
    population: Sequence[Tree],
    scores: Floats,
    count: int,
    rng: np.random.Generator,
) -> Array:
    """Call a selection `count` times, and return the rank of each tree that it chose."""
    trees = [_read_only(tree) for tree in population]
    rank_of = {id(tree): rank for rank, tree in enumerate(trees)}
    ranks = []
    with _naming_in_errors("selection", selection):
        for _ in range(count):
            chosen = selection(list(trees), scores.copy(), rng)
            if id(chosen) not in rank_of:
                raise ExplorerError(
                    f"The selection {operator_name(selection)!r} must return one tree of the "
                    f"population that it was given, not {_kind_of(chosen)}."
                )
            ranks.append(rank_of[id(chosen)])
    return np.array(ranks, int)


def crossed(
    crossover: Crossover, first: Tree, second: Tree, rng: np.random.Generator
) -> list[Tree]:
    with _naming_in_errors("crossover", crossover):
        children = crossover(_read_only(first), _read_only(second), rng)
        if not isinstance(children, tuple | list) or len(children) != 2:
            raise InvalidTree(f"It must return two trees, not {_kind_of(children)}.")
        return [_checked_child(child, first) for child in children]


def mutated(mutation: Mutation, tree: Tree, rng: np.random.Generator) -> Tree:
    with _naming_in_errors("mutation", mutation):
        return _checked_child(mutation(_read_only(tree), rng), tree)


def _read_only(tree: Tree) -> Tree:
    """The same tree with parents that cannot be changed, since the run still needs them."""
    guarded, parent = copy(tree), tree.parent.view()
    parent.flags.writeable = False
    vars(guarded)["parent"] = parent
    return guarded


def _checked_child(child: Any, mate: Tree) -> Tree:
    if not isinstance(child, Tree):
        raise InvalidTree(f"A child must be a Tree, not {_kind_of(child)}.")
    if child.network.ids != mate.network.ids:
        raise InvalidTree("The child is a tree of another network.")
    return Tree(mate.network, child.parent)


def _kind_of(value: Any) -> str:
    if value is None:
        return "None"
    size = f" of length {len(value)}" if isinstance(value, tuple | list) else ""
    return f"a value of type {type(value).__name__}{size}"


@contextmanager
def _naming_in_errors(role: str, operator: Any) -> Iterator[None]:
    """Name the operator in its errors. Bugs in its own code keep their type and traceback."""
    name = operator_name(operator)
    try:
        yield
    except InvalidTree as error:
        raise ExplorerError(f"The {role} {name!r} made an invalid child. {error}") from None
    except ExplorerError:
        raise
    except Exception as error:
        error.add_note(f"This happened in your {role} {name!r}.")
        if "read-only" in str(error):
            error.add_note("Change a copy of the parents instead: parent = tree.parent.copy()")
        raise

"""Applying a recipe to the links of an edge list, a matrix or a graph. Nothing is guessed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.errors import ExplorerError, Question, some
from explorer.reading.column import Column
from explorer.reading.ids import respellings, spelled
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.names import is_total_word
from explorer.reading.tables.numbers import Weights, is_number, parse_weights
from explorer.reading.tables.where import passing

NO_END = ""
_ALL_CLASSES = ("t", "_t", "tot", "both", "both sexes", "persons")


class Listing(NamedTuple):
    """Links as cells. `rows` has each link's row of the table; `empty` is an empty cell's weight.

    An end that is missing is `NO_END`. `used` are the columns that gave the ends and weights.
    """

    links: Links
    cells: Column | None
    rows: Array
    used: Sequence[int]
    empty: float = np.nan

    def take(self, chosen: Array) -> "Listing":
        cells = self.cells and self.cells.take(chosen)
        return self._replace(links=self.links.take(chosen), cells=cells, rows=self.rows[chosen])


class Applied(NamedTuple):
    """The links that a recipe keeps. Their `positions` are those in the listing and in `weights`.

    `without_end` are the positions of the links that lack an end, and would else have been kept.
    """

    links: Links
    listing: Listing
    weights: Weights | None
    without_end: Array
    before_exclusion: Links

    @property
    def rows(self) -> Array:
        return np.asarray(self.listing.rows[self.links.positions])

    def questions(self, place_of: Callable[[int], str]) -> list[Question]:
        """Ask about the weights that cannot be read. `place_of` says where a row is."""
        if self.weights is None:
            return []
        return self.weights.questions(self.links.positions, lambda at: place_of(self.rows[at]))


def apply_recipe(columns: Columns, listing: Listing, recipe: ReadOptions) -> Applied:
    """Weights that cannot be read are unknown here, and listed among the `faults` of `weights`."""
    title = columns.table.name
    links, weights = replace(listing.links, positions=np.arange(len(listing.rows))), None
    if listing.cells is not None:
        weights = parse_weights(listing.cells, listing.empty, columns.table.separator, recipe)
        links = replace(links, weights=weights.values).noting(*weights.notes)
    for text in recipe.where:
        passed = passing(columns, text)[listing.rows[links.positions]]
        links = links.dropping(~passed, f"by where {text!r}")
    if recipe.copies == "once":
        links = links.dropping(copied_rows(columns)[listing.rows[links.positions]], "as copies")
    without_end = np.zeros(0, int)
    if listing.links.from_a_table and (lacks_end := links.touching([NO_END])).any():
        without_end = links.positions[lacks_end]
        line = columns.table.lines[listing.rows[without_end[0]]]
        links = links.dropping(lacks_end, f"because an end is missing, first on line {line}")
    if len(links) == 0 and recipe.where:
        raise ExplorerError(f"{title} has no links: no row passes all tests of the option where.")
    before_exclusion = with_ids(links, recipe)
    links = before_exclusion.excluding(recipe)
    if recipe.period is not None:
        at = columns.find("period", recipe.period)
        if at in listing.used:
            raise ExplorerError(
                f"{title}: {recipe.period!r} holds the links' ends or weights, and so cannot be "
                "the period (options: source, target, weight)."
            )
        links = replace(links, periods=columns.column(at).take(listing.rows[links.positions]))
    for name in recipe.sum_over:
        column = columns.column(columns.find("sum_over", name))
        links = _summed(links, name, column.take(listing.rows[links.positions]))
    if recipe.layout == "matrix" and weights is not None:
        links, weights = _with_marks_unknown(links, weights)
    return Applied(links, listing, weights, without_end, before_exclusion)


def with_ids(links: Links, recipe: ReadOptions) -> Links:
    """Apply the options that spell ids, and then the option `ids`."""
    links = spelled_links(links, recipe)
    if recipe.ids == "two-kinds":
        sources = links.sources.renamed(f"left {id_}" for id_ in links.sources.texts)
        targets = links.targets.renamed(f"right {id_}" for id_ in links.targets.texts)
        note = "Two kinds of nodes: ids begin with 'left' and 'right' (option: ids)."
        return replace(links, sources=sources, targets=targets, nodes=()).noting(note)
    if recipe.ids in (None, "text") or not (changes := respellings(*sides(links), recipe.ids)):
        return links
    old = min(changes)
    return _renamed(links, lambda id_: changes.get(id_, id_)).noting(
        f"Ids respelled to meet others: {len(changes):,}, such as {old!r} as {changes[old]!r} "
        "(option: ids)."
    )


def spelled_links(links: Links, recipe: ReadOptions) -> Links:
    if not (recipe.id_before or recipe.id_after or recipe.alias):
        return links
    return _renamed(links, lambda id_: spelled(id_, recipe))


def _renamed(links: Links, new_id: Callable[[str], str]) -> Links:
    return replace(
        links,
        sources=links.sources.renamed(map(new_id, links.sources.texts)),
        targets=links.targets.renamed(map(new_id, links.targets.texts)),
        nodes=list(map(new_id, links.nodes)),
    )


def sides(links: Links) -> tuple[list[str], list[str]]:
    """The distinct origins and destinations. A matrix's labels count even if they have no link."""
    origins, destinations = (
        list(filter(None, end.texts if len(links.nodes) else end.present()))
        for end in (links.sources, links.targets)
    )
    return origins, destinations


def pair_keys(links: Links, *more: Column) -> Array:
    """A number for each link, equal where the ends, the period and these columns all are."""
    keys = links.sources.codes * len(links.targets.texts) + links.targets.codes
    return refined(keys, more if links.periods is None else [*more, links.periods])


def copied_rows(columns: Columns) -> Array:
    """For each row, whether an earlier one has the same in all cells."""
    every = [columns.column(at) for at in range(len(columns.names))]
    return np.asarray(pd.Series(refined(np.zeros(len(columns.table), int), every)).duplicated())


def refined(keys: Array, columns: Sequence[Column]) -> Array:
    """Keys that also differ wherever one of the columns does."""
    for column in columns:
        keys = pd.factorize(keys)[0] * len(column.texts) + column.codes
    return keys


def parts_of_total(column: Column, links: Links) -> tuple[str, Array] | None:
    """Find a value such as Total beside Male and Female, and the links that it includes.

    Its name is not enough, as T may be anything. It must be no less than its parts.
    """
    for text in column.present():
        if links.weights is not None and (is_total_word(text) or text.casefold() in _ALL_CLASSES):
            pairs, is_total = pd.factorize(pair_keys(links))[0], column.passes(text.__eq__)
            weights, parts = np.nan_to_num(links.weights), pd.factorize(pair_keys(links, column))[0]
            is_part = ~is_total & np.isin(pairs, pairs[is_total])
            total = np.bincount(pairs, weights * is_total)[pairs]
            is_within = total >= 0.95 * np.bincount(parts, weights)[parts]
            if is_within[is_part].sum() > 0.9 * is_part.sum():
                return text, is_part
    return None


def _summed(links: Links, name: str, column: Column) -> Links:
    """Repeats add up by themselves. Where a pair has a total, that stands for its parts."""
    links = links.noting(f"Added up over {name!r}: {some(column.present())}.")
    if total := parts_of_total(column, links):
        return links.dropping(total[1], f"since {total[0]!r} in {name!r} holds them")
    return links


def _with_marks_unknown(links: Links, weights: Weights) -> tuple[Links, Weights]:
    """Any mark may stand on a matrix's diagonal. Only a number there is a loop of known weight."""
    column_of_row = pd.Index(links.targets.texts).get_indexer(pd.Index(links.sources.texts))
    marks = links.positions[column_of_row[links.sources.codes] == links.targets.codes]
    marks = marks[weights.cells.take(marks).passes(lambda cell: cell and not is_number(cell))]
    weights = weights.unknown_at(marks)
    return replace(links, weights=weights.values[links.positions]), weights

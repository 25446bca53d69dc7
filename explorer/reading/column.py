"""A dictionary-encoded column of text, so that each distinct text is processed only once."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime, time
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.errors import ExplorerError


class Column(NamedTuple):
    """Row i holds `texts[codes[i]]`. No text occurs twice, and some may be in no row."""

    codes: Array
    texts: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        return cls(*pd.factorize(np.fromiter(texts, object)))

    @classmethod
    def of_values(cls, values: Any, clean: Callable[[Any], str]) -> "Column":
        """From a pandas Series of any type. A missing value is the empty text."""
        codes, found = pd.factorize(values.to_numpy() if values.dtype == object else values)
        texts = [clean(value) for value in np.asarray(found, object).tolist()]
        if len(codes) and codes.min() < 0:
            codes = np.where(codes < 0, len(texts), codes)
            texts.append("")
        return cls(codes, np.arange(len(texts))).renamed(texts)

    def renamed(self, texts: Iterable[str]) -> "Column":
        """Replace the texts, merging any that become equal."""
        merged = Column.of(texts)
        is_same_order = len(merged.texts) == len(self.texts)
        return Column(self.codes if is_same_order else merged.codes[self.codes], merged.texts)

    def take(self, rows: Array | slice) -> "Column":
        return Column(self.codes[rows], self.texts)

    def passes(self, test: Callable[[str], object]) -> Array:
        """For each row, whether its text passes a test."""
        passing = np.array([bool(test(text)) for text in self.texts], bool)
        return passing[self.codes] if passing.any() else np.zeros(len(self.codes), bool)

    def present(self) -> list[str]:
        """The texts that some row holds."""
        is_present = np.zeros(len(self.texts), bool)
        is_present[self.codes] = True
        return list(self.texts[is_present])

    def tolist(self) -> list[str]:
        return list(self.texts[self.codes])

    def text_at(self, row: int) -> str:
        return str(self.texts[self.codes[row]])


def on_common_texts(*columns: Column) -> list[Column]:
    """The same columns, with one list of texts for all."""
    common = Column.of(text for column in columns for text in column.texts)
    firsts = np.cumsum([len(column.texts) for column in columns])[:-1]
    later = zip(columns[1:], np.split(common.codes, firsts)[1:], strict=True)
    codes = [columns[0].codes, *(numbers[column.codes] for column, numbers in later)]
    return [Column(own, common.texts) for own in codes]


def nodes_by_id(ids: Iterable[str], values: Iterable[Any]) -> dict[str, Hashable]:
    """The values that are not text and can be nodes, by id. As in `cell_text`, 7.0 becomes 7."""
    return {
        id_: _whole(value) if isinstance(value, float) and value.is_integer() else value
        for id_, value in zip(ids, values, strict=True)
        if not isinstance(value, str) and pd.api.types.is_hashable(value)
    }


def _whole(id_: float) -> int:
    if abs(id_) >= 2**53:  # from here on, several whole numbers become one float
        raise ExplorerError(
            f"Ids such as {id_:.0f} are floats, which have lost their last digits. pandas does "
            "that to a column with an empty cell: read the ids with dtype=str or dtype='Int64'."
        )
    return int(id_)


def cell_text(value: Any) -> str:
    """Convert a typed cell to text as it was entered, so that 7.0 becomes the id 7."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return normalize("NFC", str(value)).strip()

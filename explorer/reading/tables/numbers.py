"""Parse weights in local formats: 1234.5, 1,234.5, 1.234,5 or 1 234,5."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import Answer, Question, one_of, some
from explorer.reading.column import Column
from explorer.reading.options import ReadOptions

UNKNOWN_WORDS = frozenset(
    {"n/a", "#n/a", "na", "n.a.", "nan", "null", "\\n", "none", "?", "(x)", "..", ":"}
)
_MAX_MARKERS = 12
_NO_NUMBER, _NEGATIVE = "is not a number.", "is negative."
_AMBIGUOUS = "could have a decimal mark or a thousands mark."
# How spreadsheets and statistics offices write zero, and truth values.
_SIGNS = {"-": 0.0, "–": 0.0, "\u2014": 0.0, "false": 0.0, "true": 1.0}
_STAND_INS = UNKNOWN_WORDS.union(_SIGNS)
_GROUP_MARKS = " '’\u00a0\u202f\u2009"


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_GROUP_MARKS}]\d{{2,3}})*"
    whole = rf"(?:\d+|{grouped}[{thousands}{_GROUP_MARKS}]\d{{3}})"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return re.compile(rf"[-+−]?{number}(?:[eE][-+]?\d+)?", re.ASCII)


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_TO_PLAIN = {
    decimal: str.maketrans(decimal + "−", ".-", _GROUP_MARKS + thousands)
    for decimal, thousands in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return bool(_SPELLINGS["."].fullmatch(cell) or _SPELLINGS[","].fullmatch(cell))


def number_in(cell: str) -> float:
    """The value of a number that stands alone, and else NaN. A point is a decimal mark."""
    for decimal, spelling in _SPELLINGS.items():
        if spelling.fullmatch(cell):
            return float(cell.translate(_TO_PLAIN[decimal]))
    return np.nan


def is_weight(cell: str) -> bool:
    """Whether a cell is a number, or stands in for one."""
    return not cell or is_number(cell) or cell.casefold() in _STAND_INS


class Weights(NamedTuple):
    """A weight for each row, which is NaN where it is unknown or has one of the `faults`."""

    values: Floats
    cells: Column
    faults: dict[str, str]  # what is wrong with a text
    notes: list[str]
    decimal: str | None  # None if it is open

    def unknown_at(self, rows: Array) -> "Weights":
        """Take the cells of some rows as unknown, whatever they hold."""
        codes, values = self.cells.codes.copy(), self.values.copy()
        codes[rows], values[rows] = len(self.cells.texts), np.nan
        cells = Column(codes, np.append(self.cells.texts, "NaN"))
        return self._replace(values=values, cells=cells.renamed(cells.texts))

    @property
    def is_ambiguous(self) -> bool:
        """Whether its only fault is that the decimal mark is open."""
        return set(self.faults.values()) == {_AMBIGUOUS}

    def questions(self, rows: Array | slice, place_of: Callable[[int], str]) -> list[Question]:
        """Ask about each kind of fault in some rows. `place_of` says where one of those is."""
        if not self.faults:
            return []
        cells, questions = self.cells.take(rows), []
        present = [cell for cell in cells.present() if cell in self.faults]
        for fault in dict.fromkeys(map(self.faults.__getitem__, present)):
            wrong = [cell for cell in present if self.faults[cell] == fault]
            row = int(cells.passes(set(wrong).__contains__).argmax())
            cause = f"The weight {some([cells.text_at(row)])} {place_of(row)} {fault}"
            questions.append(_question(cause, fault, wrong))
        return questions


def _question(cause: str, fault: str, wrong: list[str]) -> Question:
    if fault == _AMBIGUOUS:
        marks = one_of("decimal", ",." if "." in wrong[0] else ".,")
        return Question(cause, "Set the option decimal to '.' or ','.", marks)
    if len(wrong) > _MAX_MARKERS or max(map(len, wrong)) > _MAX_MARKERS:
        advice = "Set the option weight to another column or to 'none', or use where or missing."
        return Question(cause, advice, [Answer("Count each row as 1", (("weight", "none"),))])
    answers = [Answer(f"Take {some(wrong)} as unknown", tuple(("missing", x) for x in wrong))]
    advice = f"If it means unknown, set the option missing to {some(wrong, _MAX_MARKERS)}."
    if fault == _NEGATIVE:  # as in a network of likes and dislikes
        answers.append(Answer("Count each row as 1", (("weight", "none"),)))
        advice += " To count each row as 1, set the option weight to 'none'."
    # A cell with a digit may hold an amount, as "12 p" and "-4" do.
    has_digits = any(letter.isdecimal() for cell in wrong for letter in cell)
    return Question(cause, advice, answers, has_evidence=not has_digits)


def parse_weights(cells: Column, empty: float, separator: str, options: ReadOptions) -> Weights:
    """Read cells with one decimal mark for all.

    >>> cells = Column.of(["1,204,500", "930", "N/A"])
    >>> parse_weights(cells, 1, ",", ReadOptions()).values.tolist()
    [1204500.0, 930.0, nan]
    """
    missing = {*options.missing, *(number_in(marker) for marker in options.missing)} - {np.nan}
    values, faults, notes = dict.fromkeys(cells.texts, np.nan), {}, list[str]()
    numbers = []
    for cell in cells.present():
        if cell in missing or (options.missing and number_in(cell) in missing):
            continue
        if is_number(cell):
            numbers.append(cell)
        elif cell.casefold() in _SIGNS or not cell:
            values[cell] = _SIGNS.get(cell.casefold(), empty)
        elif not is_weight(cell):
            faults[cell] = _NO_NUMBER
    decimal = options.decimal or _find_decimal(numbers, separator, notes)
    for cell in numbers:
        if decimal is None and _is_marked(cell):
            faults[cell] = _AMBIGUOUS
        elif not _SPELLINGS[decimal or "."].fullmatch(cell):
            faults[cell] = f"does not fit the file's decimal mark, {decimal!r}."
        elif (value := float(cell.translate(_TO_PLAIN[decimal or "."]))) < 0:
            faults[cell] = _NEGATIVE
        else:
            values[cell] = value
    return Weights(np.fromiter(values.values(), float)[cells.codes], cells, faults, notes, decimal)


def _is_marked(cell: str) -> bool:
    return "," in cell or "." in cell


def _find_decimal(numbers: list[str], separator: str, notes: list[str]) -> str | None:
    marked = list(filter(_is_marked, numbers))
    for cell in marked:
        fitting = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(cell)]
        if len(fitting) == 1:
            return fitting[0]
    if not marked:
        return "."
    # Every mark has three digits after it. Commas between columns settle it, and so do points
    # in every cell, unless semicolons speak of a place where points group thousands.
    only_points = not any("," in cell for cell in marked) and len(marked) == len(numbers)
    if separator == "," or (only_points and separator != ";"):
        notes.append(f"Numbers such as {marked[0]} have '.' as decimal mark (option: decimal).")
        return "."
    return None

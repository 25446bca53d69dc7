"""Keeping ids as text in a CSV file, where they could pass for formulas or comments."""

import re

# Apostrophes already in front of a formula are escaped too, so that undoing is exact.
_FORMULA = re.compile(r"'*(?![-+]\d+(\.\d+)?\Z)[-+=@\t\r]")
# "# text" and "% text" are comments; "C#", "#tag" and "%C3%81" are ids.
COMMENT = re.compile(r"\s*(#+|%+)(\s|$)|\s*(##|%%|#-|#=)")


def escape(id_: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> escape("=1+1"), escape("-5"), escape("Ash")
    ("'=1+1", '-5', 'Ash')
    """
    return f"'{id_}" if _FORMULA.match(id_) else id_


def unescape(cell: str) -> str:
    """Undo `escape`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell

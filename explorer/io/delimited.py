"""From delimited text to a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Any

from explorer.errors import ExplorerError
from explorer.io.cells import unescape
from explorer.io.options import ReadOptions
from explorer.io.source import File
from explorer.io.table import Row, Table, trimmed

_SAMPLE = 200
_SEPARATORS = {"tab": "\t", ";": ";", ",": ",", "|": "|", "space": " "}
# "# text" and "% text" are comments; "C#", "#tag" and "%C3%81" are ids.
COMMENT = re.compile(r"\s*(#+|%+)(\s|$)|\s*(##|%%|#-|#=)")
_SPACED_DECIMAL_COMMA = re.compile(r"[^,\s]+ +[^,\s]+ +\d+(,\d+)?\s*$")
_EXCEL_HINT = re.compile(r'"?sep=.?"?\s*$')


def read_table(file: File, options: ReadOptions) -> Table:
    """Read a delimited file, with the separator that parts its lines most evenly."""
    notes: list[str] = []
    content = file.text(options.encoding, notes).encode(errors="replace")

    def lines() -> Iterator[str]:  # StringIO would hold four bytes a letter
        stream = io.TextIOWrapper(io.BytesIO(content), "utf-8")
        first = stream.readline()
        return chain(["\n" if _EXCEL_HINT.match(first) else first], stream)

    heading = [line.lstrip("#% \t") for line in takewhile(COMMENT.match, lines())]
    filled = (line for line in lines() if line.strip() and not COMMENT.match(line))
    sample = list(islice(filled, _SAMPLE))
    separator = _SEPARATORS[options.separator] if options.separator else _find_separator(sample)
    commented: list[str] = next(_reader(heading[-1:], separator, strict=False), [])
    rows = _rows(file.name, lines(), separator, b"'" in content, notes)
    table = Table(
        file.name, rows, separator, notes, heading, trimmed([cell.strip() for cell in commented])
    )
    if not table.rows:
        raise ExplorerError(f"{file.name} has no rows of data.")
    return table


def _rows(
    name: str, lines: Iterator[str], separator: str, has_escapes: bool, notes: list[str]
) -> Iterator[Row]:
    comments = 0

    def without_comments() -> Iterator[str]:
        nonlocal comments
        for line in lines:
            if ("#" in line or "%" in line) and COMMENT.match(line):
                comments, line = comments + 1, "\n"
            yield line

    reader, line = _reader(without_comments(), separator, strict=True), 1
    try:
        for row in reader:
            if cells := trimmed(list(map(str.strip, row))):
                yield line, list(map(unescape, cells)) if has_escapes else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ExplorerError(f"{name}, line {line}: unmatched quotes ({error}).") from None
    if comments:
        notes.append(f"Comment lines skipped: {comments:,}.")


def _find_separator(sample: list[str]) -> str:
    def widths(separator: str) -> list[int]:
        try:
            return [len(cells) for cells in _reader(sample, separator, strict=False)]
        except csv.Error:  # one cell past the module's limit: a long line of other separators
            return []

    def evenly_split(separator: str) -> int:
        counts = Counter(widths(separator))
        return max((rows for width, rows in counts.items() if width > 1), default=0)

    def split(separator: str) -> int:
        return sum(width > 1 for width in widths(separator))

    # A header need not hold decimal commas, so the marks that names never hold go first.
    for separator in "\t;":
        if 2 * split(separator) > len(sample) and split(separator) >= split(","):
            return separator
    if all(_SPACED_DECIMAL_COMMA.match(line) for line in sample[1:] or sample):
        return " "
    best = max("\t;,|", key=evenly_split)
    return best if 2 * split(best) > len(sample) or (sample and best in sample[-1]) else " "


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    else:  # strict reading would trip over a space after a closing quote
        padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|$)')
        lines = (padding.sub("", line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

"""From a text file to rows of cells that remember their line numbers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import chardet

from explorer.errors import ExplorerError
from explorer.io.options import ReadOptions

MAX_BYTES = 250 * 2**20
_SAMPLE = 200
_SEPARATORS = {"tab": "\t", ";": ";", ",": ",", "|": "|", "space": " "}
# "# text" and "% text" are comments; "C#", "#tag" and "%C3%81" are ids.
COMMENT = re.compile(r"\s*(#+|%+)(\s|$)|\s*(##|%%|#-|#=)")
_SPACED_DECIMAL_COMMA = re.compile(r"[^,\s]+ +[^,\s]+ +\d+(,\d+)?\s*$")


@dataclass
class Table:
    """Rows without comments, empty rows, and empty cells at their ends."""

    name: str
    rows: list[list[str]]
    lines: list[int]
    separator: str
    commented_header: list[str]
    notes: list[str]

    def error(self, row: int, cause: str) -> ExplorerError:
        return ExplorerError(f"{self.name}, line {self.lines[row]}: {cause}")

    def drop_title(self, count: int) -> None:
        if count:
            first = " ".join(self.rows[0]).strip()[:60]
            self.notes.append(f"Title lines skipped: {count}, from {first!r}.")
            del self.rows[:count], self.lines[:count]


def read_table(path: Path, options: ReadOptions) -> Table:
    """Read a delimited file, with the separator that parts its lines most evenly."""
    text, encoding = _read_text(path, options.encoding)
    lines = io.StringIO(text, newline=None).readlines()
    comments = [number for number, line in enumerate(lines) if COMMENT.match(line)]
    heading = [lines[number] for at, number in enumerate(comments) if at == number]
    for number in comments:
        lines[number] = "\n"
    sample = [line for line in lines[: len(comments) + 5 * _SAMPLE] if line.strip()][:_SAMPLE]
    separator = _SEPARATORS[options.separator] if options.separator else _find_separator(sample)

    commented = [line.lstrip("#% \t") for line in heading[-1:]]
    commented_header = next(_split(_reader(commented, separator, strict=False)), [])
    table = Table(path.name, [], [], separator, commented_header, [])
    if encoding not in ("ascii", "utf-8", "utf-8-sig"):
        table.notes.append(f"Read as {encoding} text (option: encoding).")
    if comments:
        table.notes.append(f"Comment lines skipped: {len(comments):,}.")
    reader, line = _reader(lines, separator, strict=True), 1
    try:
        for cells in _split(reader):
            if cells:
                table.rows.append(cells)
                table.lines.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ExplorerError(f"{path.name}, line {line}: unmatched quotes ({error}).") from None
    if not table.rows:
        raise ExplorerError(f"{path.name} has no rows of data.")
    return table


def _read_text(path: Path, encoding: str | None) -> tuple[str, str]:
    if path.stat().st_size > MAX_BYTES:
        raise ExplorerError(f"{path.name} is larger than the limit of {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    encoding = encoding or chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    if encoding is None:
        raise ExplorerError(f"{path.name} is not text. Save it as CSV, TSV or plain text.")
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ExplorerError(f"{path.name} cannot be read as {encoding}: {error}.") from None
    # One accent can be typed in two ways, and fixed-width exports pad with NULs.
    return normalize("NFC", text).removeprefix("\ufeff").replace("\0", ""), encoding.lower()


def _find_separator(sample: list[str]) -> str:
    def evenly_split(separator: str) -> int:
        widths = Counter(map(len, _reader(sample, separator, strict=False)))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    def split(separator: str) -> int:
        return sum(len(cells) > 1 for cells in _reader(sample, separator, strict=False))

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


def _split(reader: Iterable[list[str]]) -> Iterator[list[str]]:
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells

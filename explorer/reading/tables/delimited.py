"""From delimited text to a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

import numpy as np
import pandas as pd

from explorer.errors import ExplorerError
from explorer.escaping import COMMENT, unescape
from explorer.reading.file import File
from explorer.reading.options import ReadOptions
from explorer.reading.tables.names import find_ends
from explorer.reading.tables.table import Table, trimmed, without_empty_rows
from explorer.reading.tables.tntp import is_tntp, read_tntp

MOST_CELLS = 200_000_000
_SAMPLE, _MANY_LINES = 200, 20_000
_SEPARATORS = {"tab": "\t", ";": ";", ",": ",", "|": "|", "space": " "}
_MAYBE_COMMENT = re.compile(r"\n[^\S\n]*[#%][^\n]*")
_SPACED_DECIMAL_COMMA = re.compile(r"[^,\s]+ +[^,\s]+ +\d+(,\d+)?\s*$")
_QUOTED_CELL = re.compile(r'(?<![^\t\n]) *(?:(?:"[^"\n]*")+|(?:"[^"\t]*")+) *(?![^\t\n])')
_EUROSTAT = re.compile(r"(\w+,)+\w+\\\w+\t")
_OTHER_FORMATS = {
    "JSON": r'\s*(\[\s*)?\{\s*"[^"]*"\s*:',
    "XML or HTML": r"\s*<(\?xml|!doctype|html|kml)",
    "Graphviz's DOT": r"\s*(strict\s+)?(di)?graph\b[^\n,;]*\{",
    "UCINET's DL": r"\s*dl[\s,]+n\s*=",
}
_OTHER_SUFFIXES = {".lgl": "LGL", ".tgf": "TGF", ".graph": "a METIS graph"}
# The first word of SNAP's and KONECT's comments.
_STATED = {
    "directed": (("direction", "directed"),),
    "asym": (("direction", "directed"),),
    "undirected": (("direction", "undirected"),),
    "sym": (("direction", "undirected"),),
    "bip": (("direction", "undirected"), ("ids", "two-kinds")),
}
_TOO_WIDE = re.compile(r"Expected \d+ fields in line \d+, saw (\d+)")


def read_delimited(file: File, options: ReadOptions) -> Table:
    """Read a delimited file, with the separator that splits its lines most evenly."""
    notes: list[str] = []
    text = file.text(options.encoding, notes)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    _refuse_other_formats(file, text)
    if is_tntp(file, text):
        return read_tntp(file.name, text)
    if _EUROSTAT.match(text):
        text = _eurostat_as_columns(text)
    if text.lstrip('"').startswith("sep="):  # Excel's hint
        text = text[text.find("\n") :]
    # What lies outside the table must not decide its separator, nor break its quoting.
    above = "".join(islice(_lines(text), (options.first_row or 1) - 1))
    if options.last_row:
        text = "".join(islice(_lines(text), options.last_row))
    text = "\n" * above.count("\n") + text[len(above) :]
    comments = list(takewhile(COMMENT.match, _lines(text.lstrip("\n"))))
    body = _without_comments(text, notes)
    sample = list(islice(filter(str.strip, _lines(body)), _SAMPLE))
    if not sample:
        raise ExplorerError(f"{file.name} has no rows of data.")
    if options.separator == "fixed":
        return _fixed_width(file.name, body, notes)
    separator = _SEPARATORS[options.separator] if options.separator else _find_separator(sample)
    comments = [line.lstrip("#% \t") for line in comments]
    if comments and options.header != "no" and _is_header(comments[-1], sample[0], separator):
        last = len(text) - len(text.lstrip("\n")) + len(comments) - 1
        body = body[:last] + comments[-1] + body[last + 1 :]
    is_quoted = options.quoting == "yes" if options.quoting else _has_quoting(body, separator)
    if not is_quoted:
        notes.append("Quotation marks are part of the cells (option: quoting).")
    cells = without_empty_rows(_cells(file.name, body, separator, sample, is_quoted))
    stated = _STATED.get([*"".join(comments[:1]).casefold().split(), ""][0], ())
    detected = (
        ("encoding", (options.encoding or file.encoding or "").lower().replace("ascii", "utf-8")),
        ("separator", {mark: name for name, mark in _SEPARATORS.items()}[separator]),
        ("quoting", "yes" if is_quoted else "no"),
    )
    table = Table(
        file.name, cells, None, separator, tuple(notes), _clean, stated=stated, detected=detected
    )
    if not any(table.head):
        raise ExplorerError(f"{file.name} has no rows of data.")
    return table


def _fixed_width(name: str, text: str, notes: list[str]) -> Table:
    """A column ends where all lines have a blank. pandas is given those that have text."""
    lines = {
        number: line.expandtabs() for number, line in enumerate(text.split("\n"), 1) if line.strip()
    }
    cells = pd.read_fwf(
        io.StringIO("\n".join(lines.values())), infer_nrows=_MANY_LINES, header=None, dtype=object,
        na_filter=False,
    )  # fmt: skip
    return Table(name, cells.set_axis(list(lines)), None, "\t", tuple(notes), _clean)


def _is_header(comment: str, row: str, separator: str) -> bool:
    names = trimmed(split(comment, separator))
    return bool(find_ends(names)) and len(names) == len(trimmed(split(row, separator)))


def _has_quoting(text: str, separator: str) -> bool:
    """Programs that write tabs often quote nothing. They leave marks that enclose no cell."""
    return separator != "\t" or '"' not in text or '"' not in _QUOTED_CELL.sub("", text)


def split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line], separator, strict=False), [])]


def _refuse_other_formats(file: File, text: str) -> None:
    starts = (name for name, own in _OTHER_FORMATS.items() if re.match(own, text, re.IGNORECASE))
    if other := next(starts, _OTHER_SUFFIXES.get(file.suffix)):
        raise ExplorerError(
            f"{file.name} is {other}, which cannot be read here. Save links as CSV or GraphML, "
            "and places as CSV or GeoJSON."
        )


def _eurostat_as_columns(text: str) -> str:
    """Unpack Eurostat's TSV, which has all codes in one column and flags after numbers."""
    text = re.sub(r"\\\w+\t", "\t", text, count=1).replace(",", "\t")
    return re.sub(r"(?<=[\d:]) [a-z]*(?=\t|\n|$)", "", text)


def _clean(cell: str) -> str:
    return unescape(cell.strip())


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _without_comments(text: str, notes: list[str]) -> str:
    """Comments become empty lines, so that the others keep their numbers."""
    if "#" not in text and "%" not in text:
        return text
    count = 0

    def blanked(line: re.Match[str]) -> str:
        nonlocal count
        if not COMMENT.match(line[0]):
            return line[0]
        count += 1
        return "\n"

    text = _MAYBE_COMMENT.sub(blanked, f"\n{text}")[1:]
    if count:
        notes.append(f"Comment lines skipped: {count:,}.")
    return text


def _cells(
    name: str, text: str, separator: str, sample: list[str], is_quoted: bool
) -> pd.DataFrame:
    content = text.encode(errors="replace")
    width = max(len(line.split(None if separator == " " else separator)) for line in sample)
    lines = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n"))) + (
        not content.endswith(b"\n")
    )
    if lines > _MANY_LINES:
        cells = _regular_cells(content, separator, sample, is_quoted)
        if cells is not None and len(cells) == lines:
            return cells.set_axis(range(1, lines + 1))
    # pandas must be told the width, and says so if a later row is wider.
    while width * lines <= MOST_CELLS:
        try:
            cells = pd.read_csv(
                io.BytesIO(content), sep=r"\s+" if separator == " " else separator, header=None,
                names=range(width), index_col=False, dtype=object, na_filter=False,
                skip_blank_lines=False, skipinitialspace=True,
                quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
            )  # fmt: skip
        except pd.errors.ParserError as error:
            if wider := _TOO_WIDE.search(str(error)):
                width = max(int(wider[1]), width + width // 2)
                continue
            _first_lines(name, text, separator)
            raise ExplorerError(f"{name} cannot be read as a table: {error}") from None
        # Fewer rows than lines mean a cell of several lines, or a quote that is never closed.
        starts = range(1, lines + 1) if len(cells) == lines else _first_lines(name, text, separator)
        return cells.set_axis(starts if len(starts) == len(cells) else range(1, len(cells) + 1))
    raise ExplorerError(
        f"{name} has {lines:,} lines of up to {width:,} cells, past the limit of {MOST_CELLS:,}."
    )


def _regular_cells(content: bytes, separator: str, sample: list[str], is_quoted: bool) -> Any:
    """Parse with Arrow, which is faster than pandas but needs equal rows without padding."""
    import pyarrow
    import pyarrow.csv

    is_padded = any(line.startswith(" ") or f"{separator} " in line for line in sample)
    is_padded |= separator == " " and b"\t" in content
    if is_padded or (b'"' in content and f'{separator} "'.encode() in content):
        return None
    names = [str(at) for at in range(len(split(sample[0], separator)))]
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.py_buffer(content),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, quote_char=is_quoted and '"', ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string())),
        )
    except pyarrow.ArrowInvalid:
        return None
    return table.to_pandas(types_mapper=pd.ArrowDtype)


def _first_lines(name: str, text: str, separator: str) -> list[int]:
    """The line on which each row starts."""
    reader, starts = _reader(_lines(text), separator, strict=True), [1]
    try:
        for _ in reader:
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise ExplorerError(
            f"{name}, line {starts[-1]}: unmatched quotes ({error}). If they are part of the "
            "cells, set the option quoting to 'no'."
        ) from None
    return starts[:-1]


def _find_separator(sample: list[str]) -> str:
    def widths(separator: str) -> list[int]:
        try:
            return [len(trimmed(cells)) for cells in _reader(sample, separator, strict=False)]
        except csv.Error:  # one cell past the module's limit: a long line of other separators
            return []

    def evenly_split(separator: str) -> int:
        counts = Counter(widths(separator))
        return max((rows for width, rows in counts.items() if width > 1), default=0)

    def parted(separator: str) -> int:
        return sum(width > 1 for width in widths(separator))

    # A header need not hold decimal commas, so the marks that names never hold go first.
    for separator in "\t;":
        if 2 * parted(separator) > len(sample) and parted(separator) >= parted(","):
            return separator
    if all(_SPACED_DECIMAL_COMMA.match(line) for line in sample[1:] or sample):
        return " "
    best = max("\t;,|", key=evenly_split)
    return best if 2 * parted(best) > len(sample) or (sample and best in sample[-1]) else " "


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    else:  # strict reading would trip over a space after a closing quote
        padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|$)')
        lines = (padding.sub("", line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

"""Tables as bytes, and writing files: all of them, or none."""

import io
import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from csv import QUOTE_MINIMAL, QUOTE_NONNUMERIC
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from explorer.errors import ExplorerError
from explorer.escaping import COMMENT, escape

_MOST_SHEET_ROWS = 2**20 - 1


class Content(NamedTuple):
    """A file's bytes, and anything that its reader should be told."""

    data: bytes
    notice: str = ""


def json_content(value: Any) -> Content:
    return Content((json.dumps(value, indent=2, allow_nan=False) + "\n").encode())


def csv_content(table: pd.DataFrame) -> Content:
    table, escaped = table.copy(), False
    for column in table.select_dtypes(exclude=["number", "bool"]):
        texts = table[column].astype("category")
        safe = {text: escape(text) for text in texts.cat.categories if isinstance(text, str)}
        escaped |= list(safe) != list(safe.values())
        table[column] = texts.cat.rename_categories(safe)
    # Unquoted, an id such as "# 1" would be read back as a comment, and a spreadsheet that parts
    # cells at semicolons or tabs would find a formula in "a;=1".
    texts = table.select_dtypes("category")
    quote = any(
        COMMENT.match(f"{cell},") or any(mark in str(cell) for mark in ";\t\r")
        for column in texts
        for cell in texts[column].cat.categories
    )
    quoting = QUOTE_NONNUMERIC if quote else QUOTE_MINIMAL
    data = table.to_csv(index=False, lineterminator="\n", quoting=quoting).encode()
    return Content(data, "Names that look like formulas have a leading '." * escaped)


def xlsx_content(name: str, table: pd.DataFrame) -> Content:
    """Text is stored as text, so it needs no escape."""
    import xlsxwriter

    if len(table) > _MOST_SHEET_ROWS:
        raise ExplorerError(f"A sheet holds at most {_MOST_SHEET_ROWS:,} rows. Export CSV instead.")
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet(name)
        for row, values in enumerate([table.columns, *table.itertuples(index=False)]):
            for column, value in enumerate(values):
                if isinstance(value, str):  # `write` would take "{=1+1}" for a formula
                    sheet.write_string(row, column, value)
                elif pd.notna(value):
                    sheet.write(row, column, value)
    return Content(packed.getvalue())


def check_folder(folder: Path) -> None:
    """Refuse before the work, rather than after it, a folder that cannot be written."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ExplorerError(f"Cannot write to {folder}: {existing} is a file.")
    if not os.access(existing, os.W_OK):
        raise ExplorerError(f"Cannot write to {folder}: {existing} is read-only.")


def write_files(folder: Path, files: Mapping[str, Content], keep: Iterable[Path] = ()) -> list[str]:
    """Write everything aside, and only then move it into place. Returns notices for the user.

    The files in `keep`, which are the inputs, are never replaced.
    """
    inputs = [path for path in keep if path.exists()]
    for name in files:
        target = folder / name
        if target.is_dir() or any(target.exists() and target.samefile(path) for path in inputs):
            raise ExplorerError(f"Writing {target} would replace your own; choose another place.")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=folder) as aside:
            for name, content in files.items():
                with Path(aside, name).open("wb") as file:
                    file.write(content.data)
                    file.flush()
                    os.fsync(file.fileno())
            for name in files:
                Path(aside, name).replace(folder / name)
    except BaseException:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
        raise
    return [f"{name}: {content.notice}" for name, content in files.items() if content.notice]

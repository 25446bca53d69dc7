"""Tables as bytes, and writing files: all of them, or none."""

import io
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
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


class FileInUse(ExplorerError):
    """Another program holds a file open, so that Windows lets nobody replace it."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"Cannot replace {path}: it is open in another program, such as Excel, or protected. "
            "Close it and try again."
        )


def check_folder(folder: Path, names: Iterable[str] = (), keep: Iterable[Path] = ()) -> None:
    """Refuse before the work, rather than after it, what `write_files` could not write.

    It tries, since permissions alone tell nothing of network drives, quotas or forbidden names.
    """
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not existing.is_dir():
            raise ExplorerError(f"Cannot write to {folder}: {existing} is a file.")
        missing = Path(os.path.relpath(folder, existing)).parts
        if missing and (existing / missing[0]).is_symlink():
            raise ExplorerError(f"Cannot write to {folder}: a link in it leads nowhere.")
        # Under a name of its own, since other commands may be making the same parents just now.
        probe = _hidden_name(existing)
        try:
            probe.joinpath(*(part for part in missing if part != "..")).mkdir(parents=True)
        finally:
            shutil.rmtree(probe, ignore_errors=True)
        targets = [folder / name for name in names]
        _refuse_to_replace(targets, keep)
        for target in filter(Path.exists, targets):
            _move(target, target, target)  # changes nothing, but fails if the file is in use
    except StopIteration:
        raise ExplorerError(f"Cannot write to {folder}: there is no such drive.") from None
    except OSError as error:
        raise ExplorerError(f"Cannot write to {folder}: {error.strerror}.") from None


def write_files(
    folder: Path,
    files: Mapping[str, Content],
    keep: Iterable[Path] = (),
    remove: Iterable[str] = (),
) -> list[str]:
    """Write `files` and delete those named in `remove`: all of that, or none. Returns notices.

    The files in `keep`, which are the inputs, are never replaced.
    """
    _refuse_to_replace([folder / name for name in files], keep)
    # Not a temporary folder: on Windows, files made there stay private to their owner.
    written = {folder / name: _hidden_name(folder) for name in files}
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for aside, content in zip(written.values(), files.values(), strict=True):
            with aside.open("xb") as file:
                file.write(content.data)
                file.flush()
                os.fsync(file.fileno())
        _swap_in(written, [folder / name for name in remove])
    finally:
        for aside in written.values():
            aside.unlink(missing_ok=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
    return [f"{name}: {content.notice}" for name, content in files.items() if content.notice]


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether it is one of those files, by whatever name."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _refuse_to_replace(targets: Iterable[Path], keep: Iterable[Path]) -> None:
    inputs = list(keep)
    for target in targets:
        if target.is_dir() or is_among(target, inputs):
            raise ExplorerError(f"Writing {target} would replace your own; choose another place.")


def _swap_in(written: Mapping[Path, Path], unwanted: Sequence[Path]) -> None:
    """Old files step aside first, so that they can come back.

    The last file is replaced in one step, which settles it: even a kill never leaves it missing.
    """
    *others, last = written
    old = {path: _hidden_name(path.parent) for path in (*unwanted, *others) if path.exists()}
    try:
        for path, aside in old.items():
            _move(path, aside, path)
        for path, aside in written.items():
            _move(aside, path, path)
    finally:
        if written[last].exists():
            for path in others:
                if not written[path].exists():
                    path.unlink()
            for path, aside in old.items():
                if aside.exists():
                    aside.replace(path)
        for aside in old.values():
            aside.unlink(missing_ok=True)


def _move(source: Path, destination: Path, known_as: Path) -> None:
    try:
        source.replace(destination)
    except PermissionError:
        raise FileInUse(known_as) from None


def _hidden_name(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(8)}.tmp"

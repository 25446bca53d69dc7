"""Tables as bytes, and writing files: all of them, or none."""

import io
import json
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from csv import QUOTE_MINIMAL, QUOTE_NONNUMERIC
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from explorer.errors import ExplorerError
from explorer.escaping import COMMENT, escape

TEMPORARY_NAMES = f".{'[0-9a-f]' * 16}.tmp"  # a pattern for glob
_MOST_SHEET_ROWS = 2**20 - 1
# As much text as a cell holds, up to a space if there is more.
_CELL = re.compile(r".{1,32767}\Z|.{1,32766} |.{32767}", re.DOTALL)


class Content(NamedTuple):
    """A file's bytes, and anything that its reader should be told."""

    data: bytes
    notice: str = ""


def json_content(value: Any) -> Content:
    return Content((json.dumps(value, indent=2, allow_nan=False) + "\n").encode())


def csv_content(table: pd.DataFrame) -> Content:
    """The header is the user's text too, where it names periods or settings."""
    texts = _escapes(table.columns)
    table = table.rename(columns=texts)
    for column in table.select_dtypes(exclude=["number", "bool"]):
        cells = table[column].astype("category")
        safe = _escapes(cells.cat.categories)
        table[column] = cells.cat.rename_categories(safe)
        texts |= safe
    escaped = list(texts) != list(texts.values())
    # Unquoted, an id such as "# 1" would be read back as a comment, and a spreadsheet that parts
    # cells at semicolons or tabs would find a formula in "a;=1".
    quote = any(
        COMMENT.match(f"{cell},") or any(mark in cell for mark in ";\t\r")
        for cell in texts.values()
    )
    quoting = QUOTE_NONNUMERIC if quote else QUOTE_MINIMAL
    data = table.to_csv(index=False, lineterminator="\n", quoting=quoting).encode()
    return Content(data, "Names that look like formulas have a leading '." * escaped)


def _escapes(cells: Iterable[Any]) -> dict[str, str]:
    return {cell: escape(cell) for cell in cells if isinstance(cell, str)}


def xlsx_content(name: str, table: pd.DataFrame) -> Content:
    """Text is stored as text, so it needs no escape."""
    import xlsxwriter

    if len(table) > _MOST_SHEET_ROWS:
        raise ExplorerError(f"A sheet holds at most {_MOST_SHEET_ROWS:,} rows. Export CSV instead.")
    table, packed = _with_short_cells(table), io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet(name)
        for row, values in enumerate([table.columns, *table.itertuples(index=False)]):
            for column, value in enumerate(values):
                if isinstance(value, str):  # `write` would take "{=1+1}" for a formula
                    sheet.write_string(row, column, value)
                elif pd.notna(value):
                    sheet.write(row, column, value)
    return Content(packed.getvalue())


def _with_short_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Carry text that is too long for a cell on into further columns, such as members_2."""
    columns = {}
    for name, cells in table.items():
        columns[name] = cells
        if cells.dtype.kind == "O" and any(len(str(cell)) >= 2**15 for cell in cells):
            parts = pd.DataFrame([_CELL.findall(cell) for cell in cells], cells.index)
            columns |= {f"{name}_{at + 1}" if at else name: part for at, part in parts.items()}
    return pd.DataFrame(columns)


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
    permissions: Mapping[str, os.stat_result] | None = None,
) -> list[str]:
    """Write `files` and delete those named in `remove`: all of that, or none. Returns notices.

    The files in `keep`, which are the inputs, are never replaced. A file keeps the permissions of
    the one that it replaces. Where there is none, it gets those in `permissions`, if any.
    """
    _refuse_to_replace([folder / name for name in files], keep)
    # Not a temporary folder: on Windows, files made there stay private to their owner.
    written = {folder / name: _hidden_name(folder) for name in files}
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in files.items():
            path = folder / name
            like = path.stat() if path.exists() else (permissions or {}).get(name)
            _create(written[path], content.data, like)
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


def _create(path: Path, data: bytes, like: os.stat_result | None) -> None:
    """Write a new file, which is at no time open to more people than the file `like`."""
    mode = 0o666 if like is None else 0o600
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if like is not None:
            _copy_permissions(like, file.fileno())
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_permissions(like: os.stat_result, descriptor: int) -> None:
    if sys.platform == "win32":  # there, a file takes its permissions from its folder
        return
    for owner, group in ((-1, like.st_gid), (like.st_uid, -1)):
        with suppress(OSError):  # only root can give a file away
            os.fchown(descriptor, owner, group)
    mode = stat.S_IMODE(like.st_mode)
    if os.fstat(descriptor).st_gid != like.st_gid:  # another group gets no more than everyone
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(OSError):  # memory sticks and some network drives have no modes
        os.fchmod(descriptor, mode)


def _swap_in(written: Mapping[Path, Path], unwanted: Sequence[Path]) -> None:
    """Replace the first file in one step, which settles the change.

    Before that, the unwanted files step aside in their order, and then the other old files from
    the last, so that they can come back. After it, the other new files arrive in their order. So
    even a kill never leaves a file without those before it, or old files beside new ones.
    """
    first, *others = written
    leaving = (*unwanted, *reversed(others))
    old = {path: _hidden_name(path.parent) for path in leaving if path.exists()}
    try:
        for path, aside in old.items():
            _move(path, aside, path)
        for path, aside in written.items():
            _move(aside, path, path)
    finally:
        is_settled = not written[first].exists()
        for path, aside in written.items() if is_settled else reversed(old.items()):
            if aside.exists():
                _move(aside, path, path)
        for aside in old.values():
            aside.unlink(missing_ok=True)


def _move(source: Path, destination: Path, known_as: Path) -> None:
    try:
        source.replace(destination)
    except PermissionError:
        raise FileInUse(known_as) from None


def _hidden_name(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(8)}.tmp"

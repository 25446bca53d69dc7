"""Keeping a folder of results to one writer at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from explorer.errors import ExplorerError
from explorer.writing import TEMPORARY_NAMES, check_folder

LOCK_NAME = ".hierarchy-explorer.lock"
_WAIT_SECONDS = 1  # for a writer that is just leaving


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder, or refuse. The system ends the lock with its process, however that ends.

    A folder that is made for the lock alone is removed again.
    """
    check_folder(folder)
    lock_file = folder / LOCK_NAME
    with ExitStack() as stack:
        for parent in reversed((folder, *folder.parents)):
            if not parent.exists():
                stack.callback(_remove_if_empty, parent)
        folder.mkdir(parents=True, exist_ok=True)
        was_killed = lock_file.exists()
        try:
            stack.enter_context(FileLock(lock_file, timeout=_WAIT_SECONDS))
        except Timeout:
            raise ExplorerError(
                f"Another command is writing to {folder}. Wait for it, or choose another folder."
            ) from None
        stack.callback(_remove, lock_file)  # while it is held, so that nobody else holds it
        if was_killed:
            for leftover in folder.glob(TEMPORARY_NAMES):
                _remove(leftover)
        yield


def _remove(file: Path) -> None:
    with suppress(OSError):  # on Windows, filelock removes its own file once it is closed
        file.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()

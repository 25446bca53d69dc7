"""What `--basic-auth` names: one password for all, or a file with one for each person."""

import json
import os
from contextlib import suppress
from difflib import get_close_matches
from hmac import compare_digest
from pathlib import Path

from explorer.errors import ExplorerError


class Passwords:
    """Checked at the start. A file is read again at each login, so that names can be added."""

    def __init__(self, given: str) -> None:
        if not given:  # as from a variable that is not set
            raise ExplorerError("--basic-auth needs a password.")
        self._shared = given
        self._file = _file_named_by(given)
        self._by_name = _read(self._file) if self._file else {}

    @property
    def needs_name(self) -> bool:
        return self._file is not None

    @property
    def notice(self) -> str:
        if self._file:
            return f"Visitors log in with a name from {self._file} ({len(self._by_name):,} in all)."
        return "Visitors log in with the one password that you gave."

    def admit(self, name: str, password: str) -> bool:
        if self._file:
            with suppress(ExplorerError, OSError):  # while it is being edited, the last good one
                self._by_name = _read(self._file)
        right = self._by_name.get(name) if self._file else self._shared
        return right is not None and compare_digest(password.encode(), right.encode())


def _file_named_by(given: str) -> Path | None:
    """None for a password. What looks like the name of a file must be one."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111  (pathlib raises for "~otter")
    with suppress(OSError):  # too long for the name of a file
        if path.is_file():
            return path
        is_in_a_folder = len(path.parts) > 1 and path.parent.is_dir()
        if is_in_a_folder or get_close_matches(path.suffix.lower(), [".json"], cutoff=0.75):
            raise ExplorerError(
                f"--basic-auth: there is no file {given!r}. "
                "If that is the password, choose one that does not look like a file's name."
            )
    return None


def _read(file: Path) -> dict[str, str]:
    form = 'It must be JSON, such as {"name": "password"}.'
    try:
        found = json.loads(file.read_bytes())
    except ValueError as error:
        raise ExplorerError(f"--basic-auth: {file} cannot be read ({error}). {form}") from None
    if not isinstance(found, dict) or not found:
        raise ExplorerError(f"--basic-auth: {file} holds no names. {form}")
    for name, password in found.items():
        if not name or not password or not isinstance(password, str):
            raise ExplorerError(
                f"--basic-auth: in {file}, {name!r} needs a name and a password, both in quotes."
            )
    return found

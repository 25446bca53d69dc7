"""What `--basic-auth` names: one password for all, or a file with one for each person."""

import json
import os
import re
import sys
from contextlib import suppress
from difflib import get_close_matches
from hmac import compare_digest
from pathlib import Path

from explorer.errors import ExplorerError

# An ending of up to three letters, such as .csv, or a longer one that such files have.
_ENDING = re.compile(
    r"\.([a-z][a-z0-9]{0,2}|auth|conf|config|htpasswd|list|pass|passwd|text|toml|users|xlsx|yaml)$",
    re.IGNORECASE,
)
_START_OF_A_PATH = re.compile(r"(~|\.{0,2}|[A-Za-z]:)[/\\]")


class Passwords:
    """A file is checked at the start, and read again at each use, so that it can be edited."""

    def __init__(self, given: str) -> None:
        if not given:  # as from a variable that is not set
            raise ExplorerError("--basic-auth needs a password.")
        self._file = file = _file_named_by(given)
        self._by_name = _parse(file, file.read_bytes()) if file else {"": given}
        self._fault = ""

    @property
    def needs_name(self) -> bool:
        return self._file is not None

    @property
    def notice(self) -> str:
        if self._file:
            return f"Visitors log in with a name from {self._file} ({len(self._by_name):,} in all)."
        return "Visitors log in with the one password that you gave."

    def admit(self, name: str, password: str) -> bool:
        right = self.current().get(name if self._file else "")
        return right is not None and compare_digest(password.encode(), right.encode())

    def current(self) -> dict[str, str]:
        """The passwords that are valid now, by name. The one for all has the empty name."""
        if self._file is None:
            return self._by_name
        content = b""
        try:
            content = self._file.read_bytes()
            self._by_name, self._fault = _parse(self._file, content), ""
        except OSError as error:
            self._warn(f"--basic-auth: {self._file}: {error.strerror}.")
        except ExplorerError as error:
            self._warn(str(error))
        else:
            return self._by_name
        # A stray comma must neither end everyone's visit, nor keep a deleted line valid.
        text = content.decode(json.detect_encoding(content), errors="replace")
        return {
            name: password
            for name, password in self._by_name.items()
            if _is_quoted_in(text, name) and _is_quoted_in(text, password)
        }

    def _warn(self, fault: str) -> None:
        if fault != self._fault:
            self._fault = fault
            effect = "Until it is mended, only earlier names that it still holds are let in."
            print(fault, effect, file=sys.stderr, flush=True)


def _is_quoted_in(text: str, word: str) -> bool:
    return json.dumps(word) in text or json.dumps(word, ensure_ascii=False) in text


def _file_named_by(given: str) -> Path | None:
    """None for a password. What looks like the name of a file must be one."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111  (pathlib raises for "~otter")
    with suppress(OSError):  # too long for the name of a file
        if path.is_file():
            return path
        is_in_a_folder = len(path.parts) > 1 and path.parent.is_dir()
        is_path = is_in_a_folder or os.path.lexists(path) or _START_OF_A_PATH.match(given)
        is_like_json = get_close_matches(path.suffix.lower(), [".json"], cutoff=0.75)
        if is_path or is_like_json or _ENDING.search(given):
            raise ExplorerError(
                f"--basic-auth: there is no file {given!r}. "
                "If that is the password, choose one that does not look like a file's name."
            )
    return None


def _parse(file: Path, content: bytes) -> dict[str, str]:
    form = 'It must be JSON, such as {"name": "password"}.'
    try:
        found = json.loads(content)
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

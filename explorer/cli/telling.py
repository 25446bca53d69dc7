"""What the commands say on standard error."""

import sys
from collections.abc import Iterable

from explorer.exports.quoting import shell_line


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def as_typed(words: Iterable[str]) -> str:
    """Words as they are typed into this system's shell."""
    return shell_line(words, "cmd" if sys.platform == "win32" else "posix")

"""Words as a line for a shell. Double quotes mean the same in a POSIX shell and in cmd."""

import re
import shlex
from collections.abc import Iterable
from typing import Literal

Shell = Literal["posix", "cmd"]

_PLAIN = re.compile(r"[\w+=:./-]+", re.ASCII)
_SPECIAL_IN_POSIX_QUOTES = re.compile(r'["$`]|!(?!=)|\\(\\|\n|$)')


def shell_line(words: Iterable[str], shell: Shell = "posix") -> str:
    """The line is the same for both shells, unless a word holds a sign that one of them expands.

    >>> print(shell_line(["--where", "year<2020", "my flows.csv"]))
    --where "year<2020" "my flows.csv"
    """
    quote = _for_cmd if shell == "cmd" else _for_posix
    return " ".join(word if _PLAIN.fullmatch(word) else quote(word) for word in words)


def _for_posix(word: str) -> str:
    return shlex.quote(word) if _SPECIAL_IN_POSIX_QUOTES.search(word) else f'"{word}"'


def _for_cmd(word: str) -> str:
    """cmd expands %NAME% even in quotes, so each % stands outside them, after a caret."""
    parts = (re.sub(r'(\\+)(?="|$)', r"\1\1", part).replace('"', '""') for part in word.split("%"))
    return "^%".join(f'"{part}"' for part in parts)

"""The encoding of a table's text."""

import io
import re
from itertools import filterfalse, islice

import chardet

from explorer.errors import some

# What spreadsheets and databases write. Rarer ones would win on a table's few accents by chance.
_USUAL = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874",
    "cp932", "euc-jp", "gb18030", "big5", "cp949", "iso8859-2", "koi8-r", "mac-roman", "cp850",
)  # fmt: skip
_WORD = re.compile(rb"(?:[A-Za-z]|[\x80-\xff].?)++")  # a letter can have a second byte
_MOST_LINES = 20_000


def encoding_of(data: bytes) -> str | None:
    """None for what is not text."""
    return chardet.detect(_words(data) or data, include_encodings=_USUAL)["encoding"]


def encoding_note(encoding: str, data: bytes) -> str:
    """Name the encoding, and show some words with accents, by which a wrong guess is seen."""
    words = re.findall(r"\w+", _words(data).decode(encoding, "ignore"))
    accented = list(dict.fromkeys(filterfalse(str.isascii, words)))[:4]
    shown = f", as in {some(accented)}" if accented else ""
    return f"Read as {encoding.lower()} text{shown} (option: encoding)."


def is_code_page(encoding: str | None) -> bool:
    """Whether it is one of those that can be mistaken for each other, as Unicode's cannot."""
    return encoding is not None and not encoding.lower().startswith(("utf", "ascii"))


def _words(data: bytes) -> bytes:
    """The distinct words of the lines with accents.

    chardet expects prose: among a table's numbers and codes, it takes "Liège" for Thai.
    """
    if b"\0" in data:  # UTF-16 and pictures do not fall into words
        return b""
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), _MOST_LINES)
    return b" ".join(dict.fromkeys(_WORD.findall(b"".join(lines))))

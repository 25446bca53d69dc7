"""Spotting two spellings of what may be one name."""

from collections.abc import Sequence
from unicodedata import normalize


def look_alikes(what: str, texts: Sequence[str]) -> list[str]:
    """Return a note if two texts differ only in case or a final full stop, which may be a typo."""
    first: dict[str, str] = {}
    for text in texts:
        twin = first.setdefault(normalize("NFKC", text).casefold().rstrip("."), text)
        if twin != text:
            return [f"{what} that look alike are kept apart, such as {twin!r} and {text!r}."]
    return []

"""Finding the places' column of names, and the columns that put places into groups."""

import re
from collections.abc import Mapping, Sequence

from explorer.reading.tables.names import CODE_WORDS, plain, words_of

_NAME_TITLE = re.compile(r".*(name|naam|nombre|namn|navn|nimi).*|nom.*|.*nm|label|title|lib.*|gen")
_WORD = re.compile(r"[^\W\d_]{2}")
_NOT_A_NAME = re.compile(r"\w+://.*|\S*\d\S*|[A-Z]{1,3}")  # an address, or a code
_MOST = 0.8
_MOST_GROUP_COLUMNS = 40


def name_column(columns: Mapping[str, Sequence[str]], key: str) -> str | None:
    """Choose among columns that have a value for each node: by title, and else by content."""
    for title in columns:
        if title.casefold() == "name":
            return title
    others = [title for title in columns if title != key and _reads_as_names(columns[title])]
    titled = [title for title in others if _NAME_TITLE.fullmatch(plain(title))]
    # Names repeat, as Washington County does; a column of states repeats far more.
    titled = [title for title in titled if _distinct_share(columns[title]) > 0.5]
    if titled:
        return titled[0]
    if _reads_as_names(columns[key]):
        return None
    distinct = (title for title in others if _distinct_share(columns[title]) >= _MOST)
    return next((title for title in distinct if CODE_WORDS.isdisjoint(words_of(title))), None)


def group_columns(columns: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """The columns in which nodes share values, as they do in one of provinces."""
    found = [
        (title, tuple(texts))
        for title, texts in columns.items()
        if 1 < len(set(texts) - {""}) <= _MOST * sum(map(bool, texts))
    ]
    return dict(found[:_MOST_GROUP_COLUMNS])


def _reads_as_names(texts: Sequence[str]) -> bool:
    names = sum(bool(_WORD.search(text)) and not _NOT_A_NAME.fullmatch(text) for text in texts)
    return names >= _MOST * len(texts)


def _distinct_share(texts: Sequence[str]) -> float:
    return len(set(texts)) / len(texts)

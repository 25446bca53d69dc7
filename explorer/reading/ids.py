"""Which ids are one node, as the option `ids` says, and ids that take several columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.reading.column import Column
from explorer.reading.options import ReadOptions
from explorer.reading.tables.names import plain, side_of

_WHOLE = re.compile(r"0*([0-9]+?)(?:\.0+)?")
_FIPS_WIDTHS = {"state": 2, "county": 3}


def number_key(id_: str) -> str:
    """Strip a whole number's leading zeros and trailing ".0". Other ids stay as they are.

    >>> number_key("01001"), number_key("2.0"), number_key("0"), number_key("2.50")
    ('1001', '2', '0', '2.50')
    """
    whole = _WHOLE.fullmatch(id_)
    return whole[1] if whole else id_


def loose_id(id_: str) -> str:
    """Drop capitals, punctuation, and the X that R puts before a column's number.

    >>> loose_id("New.York") == loose_id("NEW YORK"), loose_id("X0101")
    (True, '101')
    """
    return plain(number_key(id_.removeprefix("X") if id_[1:2].isdecimal() else id_))


def spelled(id_: str, recipe: ReadOptions) -> str:
    """Apply the options `id_before`, `id_after` and `alias`."""
    if recipe.id_before:
        id_ = id_.partition(recipe.id_before)[0].strip()
    if recipe.id_after:
        id_ = id_.split(recipe.id_after, 1)[-1].strip()
    aliases = (one for one in recipe.alias if one.startswith(f"{id_}="))
    return next((one[len(id_) + 1 :] for one in aliases), id_)


def respellings(sources: Sequence[str], targets: Sequence[str], how: str | None) -> dict[str, str]:
    """Map ids to a common spelling where they mean one node, given each side's distinct ids."""
    changes = loose_matches(sources, targets) if how == "loose" else {}
    return changes or _padded_alike(sources, targets)


def loose_matches(sources: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    """Spell destinations as the origins that they loosely equal, without words such as "to"."""
    shared = set(sources).intersection(targets)
    left, right = (stems([id_ for id_ in side if id_ not in shared]) for side in (sources, targets))
    keys = {stem: loose_id(stem) for stem in (*left.values(), *right.values())}
    times = Counter(keys[stem] for stem in (*left.values(), *right.values()))
    by_key = {keys[stem]: stem for stem in left.values() if times[keys[stem]] == 2}
    if by_key.keys().isdisjoint(keys[stem] for stem in right.values()):
        return {}
    changes = left | {id_: by_key.get(keys[stem], stem) for id_, stem in right.items()}
    return {old: new for old, new in changes.items() if old != new}


def stems(ids: Sequence[str]) -> dict[str, str]:
    """Each id without the words, such as "from" or "to", with which all of them begin or end."""
    start = _common_words(ids)
    end = _common_words([id_[::-1] for id_ in ids])[::-1]
    start, end = (affix if side_of(affix) else "" for affix in (start, end))
    return {id_: id_.removeprefix(start).removesuffix(end) for id_ in ids}


def _common_words(texts: Sequence[str]) -> str:
    pairs = zip(min(texts, default=""), max(texts, default=""), strict=False)
    letters = [own for own, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    while letters and letters[-1].isalnum():
        letters.pop()
    return "".join(letters)


def number_spellings(sources: Sequence[str], targets: Sequence[str]) -> list[set[str]]:
    """The groups of ids that are one whole number, such as 2 and 2.0, or 01001 and 1001."""
    ids = {*sources, *targets}
    spellings: dict[str, set[str]] = defaultdict(set)
    for id_ in [id_ for id_ in ids if id_[:1] == "0" or ".0" in id_]:
        key = number_key(id_)
        spellings[key] |= {id_, key} & ids
    return [own for _, own in sorted(spellings.items()) if len(own) > 1]


def _padded_alike(sources: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    changes: dict[str, str] = {}
    widths = set()
    for own in number_spellings(sources, targets):
        longest = max((id_.partition(".")[0] for id_ in own), key=len)
        changes |= dict.fromkeys(own, longest)
        widths.add(len(longest) if longest != number_key(longest) else 0)
    if len(widths) == 1:  # pad the ids that occur on one side only in the same way
        width = widths.pop()
        for id_ in filter(_WHOLE.fullmatch, {*sources, *targets}):
            changes.setdefault(id_, id_.partition(".")[0].zfill(width))
    return {old: new for old, new in changes.items() if old != new}


def joined_ids(
    sources: Sequence[Column], targets: Sequence[Column], names: Sequence[str], rows: Array | slice
) -> tuple[Column, Column]:
    """Build each end's ids from several columns. Numbers get the same padding at both ends.

    The `rows` that are kept decide the padding. An id of which any part is empty is empty.
    """
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    ends = [[part.take(rows).present() for part in parts] for parts in (sources, targets)]
    if len(sources) == len(targets):
        widths = [_width([*a, *b], name) for a, b, name in zip(*ends, names, strict=True)]
        return _joined(sources, widths), _joined(targets, widths)
    first, second = ([_width(texts, "") for texts in end] for end in ends)
    return _joined(sources, first), _joined(targets, second)


def _width(texts: Sequence[str], name: str) -> int:
    """The digits that these codes are padded to, or 0 if they are not whole numbers."""
    if not all(map(_WHOLE.fullmatch, texts)):
        return 0
    needed = max(map(len, map(number_key, texts)), default=1)
    padded = [len(text) for text in texts if text[0] == "0" and text.isdecimal()]
    is_fips = "fips" in name.casefold()
    usual = [width for word, width in _FIPS_WIDTHS.items() if is_fips and word in name.casefold()]
    return max(needed, min((width for width in padded if width > 1), default=0), *usual)


def _padded(text: str, width: int) -> str:
    return number_key(text).zfill(width) if width and _WHOLE.fullmatch(text) else text


def _joined(parts: Sequence[Column], widths: Sequence[int]) -> Column:
    codes = np.zeros(len(parts[0].codes), np.int64)
    for part in parts:
        codes = pd.factorize(codes * len(part.texts) + part.codes)[0]
    firsts = np.unique(codes, return_index=True)[1]
    texts = [
        [_padded(text, width) for text in part.take(firsts).tolist()]
        for part, width in zip(parts, widths, strict=True)
    ]
    between = "" if all(widths) else ", "
    ids = (between.join(own) if all(own) else "" for own in zip(*texts, strict=True))
    return Column(codes, firsts).renamed(ids)

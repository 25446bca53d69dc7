"""Match the ids of origins and destinations where the two sides spell them differently."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from explorer.errors import Answer, Undecided
from explorer.reading.column import Column
from explorer.reading.tables.names import side_of

_WHOLE = re.compile(r"0*([0-9]+?)(?:\.0+)?")
_FLOAT = re.compile(r"-?(\d(\.\d+)?[eE]\+\d\d|\d{16,}\.0)")
_FIPS_WIDTHS = {"state": 2, "county": 3}


def number_key(id_: str) -> str:
    """Strip a whole number's leading zeros and trailing ".0". Other ids stay as they are.

    >>> number_key("01001"), number_key("2.0"), number_key("0"), number_key("2.50")
    ('1001', '2', '0', '2.50')
    """
    whole = _WHOLE.fullmatch(id_)
    return whole[1] if whole else id_


def refuse_rounded_ids(title: str, ids: Sequence[str]) -> None:
    """Refuse long ids that were saved as floats, since several of them may have become one."""
    for id_ in filter(_FLOAT.fullmatch, [id_ for id_ in ids if "+" in id_ or id_[-2:] == ".0"]):
        # Excel saves a number of twelve digits or more as it shows it: 1.23457E+11.
        if abs(float(id_)) >= (1e11 if "E" in id_ else 2**53):
            raise Undecided(
                f"{title}: ids such as {id_} are floats, which have lost their last digits. Save "
                "the ids as text, or set the option ids to 'text' if they are right as they are.",
                [Answer("The ids are right as they are", (("ids", "text"),))],
            )


def respellings(
    title: str, sources: Sequence[str], targets: Sequence[str], option: str | None
) -> dict[str, str]:
    """Map ids to a common spelling where they mean one node, given each side's distinct ids."""
    if option == "text":
        return {}
    changes = _undo_r_names(sources, targets)
    if not changes and set(sources).isdisjoint(targets):
        matched = _without_affixes(sources, targets)
        if matched:
            return {old: new for old, new in matched.items() if old != new}
    return changes | _numbers(title, sources, [changes.get(id_, id_) for id_ in targets], option)


def _undo_r_names(sources: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    """Undo R's changes to column names, which turn 101 and "New York" into X101 and New.York."""
    on_the_left, on_the_right = set(sources), set(targets)
    only_right = on_the_right - on_the_left
    could_be_r = any(id_[:1] == "X" or "." in id_ for id_ in only_right)
    by_name = {_r_name(id_): id_ for id_ in on_the_left - on_the_right} if could_be_r else {}
    return {id_: by_name[id_] for id_ in only_right if id_ in by_name}


def _without_affixes(sources: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    """Match sides that differ only in capitals, or by words such as "from" and "to"."""
    left, right = (dict(zip(_stems(side), side, strict=True)) for side in (sources, targets))
    by_case = {stem.casefold(): stem for stem in left}
    met = {stem: by_case[stem.casefold()] for stem in right if stem.casefold() in by_case}
    if len(met) < max(2, min(len(sources), len(targets)) / 2):
        return {}
    changes = {id_: stem for stem, id_ in left.items()}
    return changes | {id_: met.get(stem, stem) for stem, id_ in right.items()}


def _stems(ids: Sequence[str]) -> list[str]:
    """Remove a prefix or suffix such as "from" or "to" that all the ids share."""
    start = re.sub(r"[^\W_]+$", "", _common_start(ids))
    end = re.sub(r"^[^\W_]+", "", _common_start([id_[::-1] for id_ in ids])[::-1])
    start, end = (affix if side_of(affix) else "" for affix in (start, end))
    return [id_.removeprefix(start).removesuffix(end) for id_ in ids]


def _common_start(texts: Sequence[str]) -> str:
    letters = zip(min(texts, default=""), max(texts, default=""), strict=False)
    return "".join(own for own, _ in takewhile(lambda pair: pair[0] == pair[1], letters))


def _r_name(id_: str) -> str:
    name = re.sub(r"[^\w.]", ".", id_)
    return name if id_[:1].isalpha() else f"X{name}"


def _numbers(
    title: str, sources: Sequence[str], targets: Sequence[str], option: str | None
) -> dict[str, str]:
    """Match numeric ids: 2.0 with 2, and 1001 with the 01001 that a spreadsheet shortened."""
    odd = [id_ for id_ in {*sources, *targets} if id_[:1] == "0" or id_[-1:] == "0"]
    spellings = defaultdict(set)
    for id_ in odd:
        if (key := number_key(id_)) != id_:
            spellings[key].add(id_)
    if not spellings:
        return {}
    sides = set(sources), set(targets)
    changes: dict[str, str] = {}
    widths = set()
    for key, own in sorted(spellings.items()):
        own |= {key} & sides[0] | {key} & sides[1]
        for side in sides:
            padded = sorted({id_.partition(".")[0] for id_ in own & side})
            if len(padded) > 1 and option is None:
                raise _question(title, *padded[:2])
        if len(own) > 1:
            longest = max((id_.partition(".")[0] for id_ in own), key=len)
            changes |= {id_: longest for id_ in own if id_ != longest}
            widths.add(len(longest) if longest != key else 0)
    if len(widths) == 1:  # pad the ids that occur on one side only in the same way
        width = widths.pop()
        for id_ in sides[0] | sides[1]:
            if _WHOLE.fullmatch(id_):
                changes.setdefault(id_, id_.partition(".")[0].zfill(width))
    return {old: new for old, new in changes.items() if old != new}


def _question(title: str, first: str, second: str) -> Undecided:
    return Undecided(
        f"{title} has both {first!r} and {second!r} in one column. Set the option ids to "
        "'numbers' if they are one place, or to 'text' if they are two.",
        [
            Answer("They are one place", (("ids", "numbers"),)),
            Answer("They are two places", (("ids", "text"),)),
        ],
    )


def joined_ids(
    sources: Sequence[Column], targets: Sequence[Column], names: Sequence[str]
) -> tuple[Column, Column]:
    """Build each end's ids from several columns. Numbers get the same padding at both ends."""
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    if len(sources) == len(targets):
        widths = [_width(pair, name) for *pair, name in zip(sources, targets, names, strict=False)]
        return _joined(sources, widths), _joined(targets, widths)
    first, second = (
        _joined(parts, [_width([part], "") for part in parts]) for parts in (sources, targets)
    )
    return first, second


def _width(columns: Sequence[Column], name: str) -> int:
    """The digits that these codes are padded to, or 0 if they are not whole numbers."""
    sides = [column.present() for column in columns]
    if not all(_WHOLE.fullmatch(text) for side in sides for text in side):
        return 0
    needed = max((len(number_key(text)) for side in sides for text in side), default=1)
    padded = [len(text) for side in sides for text in side if text[0] == "0" and text.isdecimal()]
    is_fips = "fips" in name.casefold()
    usual = [width for word, width in _FIPS_WIDTHS.items() if is_fips and word in name.casefold()]
    return max(needed, min((width for width in padded if width > 1), default=0), *usual)


def _joined(parts: Sequence[Column], widths: Sequence[int]) -> Column:
    codes = np.zeros(len(parts[0].codes), np.int64)
    for part in parts:
        codes = pd.factorize(codes * len(part.texts) + part.codes)[0]
    firsts = np.unique(codes, return_index=True)[1]
    texts = [
        [number_key(text).zfill(width) if width else text for text in part.take(firsts).tolist()]
        for part, width in zip(parts, widths, strict=True)
    ]
    between = "" if all(widths) else ", "
    return Column(codes, firsts).renamed(map(between.join, zip(*texts, strict=True)))

"""The library's messages, with settings under the names that their controls have."""

import re

from explorer.declaring import declared
from explorer.reading.options import ReadOptions
from explorer.regions.partitions.rule import Rule
from explorer.regions.settings import RegionSettings
from explorer.trees.settings import Settings

_LABELS = {
    name: own.label
    for kind in (Settings, RegionSettings, Rule)
    for name, own in declared(kind).items()
}
# Text in quotes is the user's own. A plain word, such as "keep", is a setting only at the start.
_NAMES = re.compile(r"""(?<!\w)'[^']*'(?!\w)|"[^"]*"|^[a-z]+\b(?=[ ])|\b[a-z]+_[a-z_]+\b""")

OPTION_LABELS = {name: own.label for name, own in declared(ReadOptions).items()} | {"places": "Map"}
_PHRASES = {"by where": "by the rule", "by exclude": "with the nodes", "to exclude": "to leave out"}
_OPTIONS = re.compile(
    r"""(?P<quoted>(?<!\w)'[^']*'(?!\w)|"[^"]*")|(?P<aside> \(options?: [a-z_, ]+\))"""
    r"|\b[Tt]he options? (?P<named>[a-z_]+)(?: and (?P<second>target|sum_over))?"
    r"|\b(?P<phrase>by where|by exclude|to exclude)\b"
    r"|(?<![\w.-])(?P<bare>[a-z]+_[a-z]+(?![\w.-])|(?<=set )layout|(?<=else )header)"
)


def in_screen_words(message: str) -> str:
    """
    >>> in_screen_words("keep gives 'max_children' 13 children, but max_children is 12.")
    "“Pinned” gives 'max_children' 13 children, but “Most children” is 12."
    """
    return _NAMES.sub(
        lambda name: f"“{_LABELS[name[0]]}”" if name[0] in _LABELS else name[0], message
    )


def without_option_names(message: str) -> str:
    """The same for a reader's message, which names options for those who have no controls.

    >>> without_option_names("No row has 'the option x' (option: where). Set the option crs.")
    "No row has 'the option x'. Set “Coordinate system”."
    """

    def reworded(found: re.Match[str]) -> str:
        if found["aside"]:
            return ""
        if found["phrase"]:
            return _PHRASES[found["phrase"]]
        names = filter(OPTION_LABELS.__contains__, found.group("named", "second", "bare"))
        return " and ".join(f"“{OPTION_LABELS[name]}”" for name in names) or found[0]

    return _OPTIONS.sub(reworded, message)

"""The library's messages, with settings under the names that their controls have."""

import re

from explorer.declaring import declared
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


def in_screen_words(message: str) -> str:
    """
    >>> in_screen_words("keep gives 'max_children' 13 children, but max_children is 12.")
    "“Pinned” gives 'max_children' 13 children, but “Most children” is 12."
    """
    return _NAMES.sub(
        lambda name: f"“{_LABELS[name[0]]}”" if name[0] in _LABELS else name[0], message
    )

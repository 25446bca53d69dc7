"""Settings from text, as an address or a text box gives them."""

from collections.abc import Mapping
from typing import Any

from explorer.errors import ExplorerError

_SWITCHES = {"true": True, "on": True, "false": False, "off": False}


def typed(name: str, text: str, like: Any) -> Any:
    """Text as a value of the same type as `like`; None stands for a whole number."""
    try:
        if isinstance(like, bool):
            return _SWITCHES[text.lower()]
        return int(text) if like is None else type(like)(text)
    except (KeyError, ValueError):
        kind = (
            "on or off"
            if isinstance(like, bool)
            else "a number"
            if isinstance(like, float)
            else "a whole number"
        )
        raise ExplorerError(f"{name} must be {kind}, not {text[:40]!r}.") from None


def typed_settings(texts: Mapping[str, str], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {name: typed(name, texts[name], like) for name, like in usual.items() if name in texts}

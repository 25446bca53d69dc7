"""Settings that the app offers by name."""

from types import MappingProxyType
from typing import Any

from explorer.trees.settings import Settings

BEST = "Memetic (best)"
PRESETS = MappingProxyType[str, dict[str, Any]](
    {
        # From random trees and without local search, most generations bring a visible gain.
        "Easy to watch": {
            "method": "memetic",
            "start": "random",
            "local_search": False,
            "population": 40,
            "mutation": 0.1,
            "decay": 0.97,
            "generations": 100,
            "patience": 20,
        },
        "Paper": {"method": "paper"},
        BEST: {"method": "memetic"},
    }
)


def preset(name: str, like: Settings | None = None) -> Settings:
    """A preset, with the criterion, the seed and any constraints that it takes from `like`."""
    kept: dict[str, Any] = {"criterion": like.criterion, "seed": like.seed} if like else {}
    if like and PRESETS[name]["method"] != "paper":
        kept |= like.constraints
    return Settings.of(**PRESETS[name], **kept)


def preset_name(settings: Settings) -> str | None:
    return next((name for name in PRESETS if preset(name, settings) == settings), None)

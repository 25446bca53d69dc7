"""The settings of a run of trees as values of an address, and back."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from typing import Any

from explorer.declaring import declared, parsed_settings
from explorer.errors import ExplorerError
from explorer.trees.node_tables import Rows
from explorer.trees.settings import TABLES, Settings
from explorer.ui.state.belongings import Belongings
from explorer.ui.trees.presets import PRESETS

_LONGEST_TABLE = 1_500  # letters; servers and mail programs cut long addresses off
_HELD = "held-"


def address_values(settings: Settings, belongings: Belongings) -> dict[str, Any]:
    """A long table stays with the visitor's belongings, as an upload does, and is named here."""
    if _has_own_parts(settings):
        names = (name for name, held in belongings.held.items() if held == settings)
        name = next(names, None) or _HELD + secrets.token_hex(6)
        belongings.hold(name, settings)
        return {"settings": name}
    values = settings.changes()
    if settings.closed:
        values["closed"] = json.dumps(settings.closed, ensure_ascii=False)
    for name, rows in settings.constraints.items():
        if isinstance(rows, Rows):
            values[name] = text = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
            if len(text) > _LONGEST_TABLE:
                values[name] = _HELD + hashlib.sha256(text.encode()).hexdigest()[:12]
                belongings.hold(values[name], rows)
    return values


def settings_in(values: Mapping[str, str], belongings: Belongings) -> Settings:
    """The settings that an address gives. Without a method, they change the first preset."""
    if "settings" in values:
        settings = belongings.held.get(values["settings"])
        if not isinstance(settings, Settings):
            raise ExplorerError(
                "Its settings are those of a saved run. Upload that run on the Runs page."
            )
        return settings
    held = {name: values[name] for name in TABLES if _is_held(values.get(name, ""))}
    given = parsed_settings(Settings, {n: text for n, text in values.items() if n not in held})
    if "closed" in given:
        given["closed"] = declared(Settings)["keep"].parsed("closed", given["closed"])
    for name, key in held.items():
        if key not in belongings.held:
            raise ExplorerError(f"Its table for {name} is held only for the browser that gave it.")
        given[name] = belongings.held[key]
    if "method" not in given:
        given = next(iter(PRESETS.values())) | given
    return Settings.of(**given)


def _has_own_parts(settings: Settings) -> bool:
    """Whether a run was made in Python, with a criterion, start or operator that has no name."""
    is_named = settings.criterion.is_built_in and isinstance(settings.start, str)
    return not is_named or bool(settings.own_operators)


def _is_held(text: str) -> bool:
    return text.startswith(_HELD)

"""Reading and writing the values of an address."""

from collections.abc import Mapping
from dataclasses import field, fields
from typing import Any

from explorer.declaring import Setting

LARGEST = 2**53 - 1  # that a browser can hold


def in_address(name: str, default: Any, kind: type | None = None, **limits: Any) -> Any:
    """A field of a part of the state, which an address holds by this name unless at its default."""
    setting = Setting(kind or type(default), name, "", default, **limits)
    return field(default=default, metadata={"address": setting})


def written(part: Any) -> dict[str, Any]:
    """The values for a part's fields that are `in_address`."""
    values = {}
    for name, setting in _settings(part).items():
        value = getattr(part, name)
        if value != setting.default:
            values[setting.label] = "on" if value is True else value
    return values


def read(kind: type, values: Mapping[str, str]) -> dict[str, Any]:
    """The reverse of `written`: checked keywords for the part."""
    return {
        name: value_in(values, setting)
        for name, setting in _settings(kind).items()
        if setting.label in values
    }


def value_in(values: Mapping[str, str], setting: Setting) -> Any:
    name = setting.label
    return setting.checked(name, setting.parsed(name, values[name]))


def whole_number(values: Mapping[str, str], name: str, default: int, low: int, high: int) -> int:
    if name not in values:
        return default
    return int(value_in(values, Setting(int, name, "", low=low, high=high)))


def with_prefix(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}-{name}": value for name, value in values.items()}


def under_prefix(prefix: str, values: Mapping[str, str]) -> dict[str, str]:
    """The reverse of `with_prefix`."""
    start = f"{prefix}-"
    return {name[len(start) :]: text for name, text in values.items() if name.startswith(start)}


def _settings(part: Any) -> dict[str, Setting]:
    return {own.name: own.metadata["address"] for own in fields(part) if own.metadata}

"""Reading and writing the values of an address."""

from collections.abc import Mapping
from typing import Any, TypeVar

from explorer.declaring import Setting
from explorer.errors import require_choice

T = TypeVar("T")


def whole_number(values: Mapping[str, str], name: str, default: int, low: int, high: int) -> int:
    """A checked value of an address."""
    count = Setting(int, name, "", low=low, high=high)
    return int(count.checked(name, count.parsed(name, values.get(name, str(default)))))


def chosen(values: Mapping[str, str], name: str, options: Mapping[str, T]) -> T:
    """The option that a value of an address names, or else the first."""
    return options[require_choice(name, values.get(name, next(iter(options))), options)]


def switch(values: Mapping[str, str], name: str) -> bool:
    return bool(Setting(bool, name, "").parsed(name, values[name]))


def with_prefix(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}-{name}": value for name, value in values.items()}


def under_prefix(prefix: str, values: Mapping[str, str]) -> dict[str, str]:
    """The reverse of `with_prefix`."""
    start = f"{prefix}-"
    return {name[len(start) :]: text for name, text in values.items() if name.startswith(start)}

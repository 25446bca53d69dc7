"""Reading the values of an address."""

from collections.abc import Mapping

from explorer.declaring import Setting


def whole_number(values: Mapping[str, str], name: str, default: int, low: int, high: int) -> int:
    """A checked value of an address."""
    count = Setting(int, name, "", low=low, high=high)
    return int(count.checked(name, count.parsed(name, values.get(name, str(default)))))


def switch(values: Mapping[str, str], name: str) -> bool:
    return bool(Setting(bool, name, "").parsed(name, values[name]))

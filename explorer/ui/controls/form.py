"""Controls that are made from the declarations of settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.declaring import Setting, declared
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import pixels_for
from explorer.ui.updates import update


class Form:
    """A control for each setting of a dataclass. `on_change` gets a name and its new value."""

    def __init__(self, kind: type, on_change: Callable[[str, Any], object]) -> None:
        self._declared = {
            name: own for name, own in declared(kind).items() if own.shown in ("always", "folded")
        }
        self._options = {name: _options(own) for name, own in self._declared.items()}
        self.controls = {
            name: _control(own, partial(on_change, name)) for name, own in self._declared.items()
        }

    def shown(self, how: str) -> list[Any]:
        """The controls that are "always" in view, or those that are "folded" away."""
        return [self.controls[name] for name, own in self._declared.items() if own.shown == how]

    def show(self, settings: Any) -> None:
        for name, control in self.controls.items():
            value, options = _value_of(settings, name), self._options[name]
            if isinstance(control, EntryBox):
                update(control, value=None if callable(value) else value, disabled=callable(value))
            elif value in options.values():
                control.display(value, options)
            else:
                control.display(value, options | {_own_label(value): value})


def _value_of(settings: Any, name: str) -> Any:
    """A built-in object, such as a criterion, goes by its name."""
    value = getattr(settings, name)
    return value.name if getattr(value, "is_built_in", False) else value


def _own_label(value: Any) -> str:
    return (
        f"your {getattr(value, 'name', getattr(value, '__name__', type(value).__name__.lower()))}"
    )


def _options(own: Setting) -> dict[str, Any]:
    if own.kind is bool:
        return dict(zip(own.captions or ("off", "on"), (False, True), strict=True))
    return dict(zip(own.captions or own.choices, own.choices, strict=True))


def _control(own: Setting, on_change: Callable[[Any], object]) -> Any:
    width = pixels_for(own.label) + 20
    if own.kind in (int, float):
        kind = "whole" if own.kind is int else "decimal"
        return EntryBox(own.label, on_change, kind=kind, width=max(70, width))
    options = _options(own)
    return Select(own.label, options, max(width, max(map(pixels_for, options)) + 55), on_change)

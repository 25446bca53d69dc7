"""Controls that are made from the declarations of settings."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar

from explorer.declaring import Setting, declared
from explorer.errors import ExplorerError
from explorer.ui.controls.layout import number, on_value, pixels_for, select
from explorer.ui.jobs.jobs import Jobs


class Changeable(Protocol):
    def changed(self, name: str, value: Any) -> Self: ...


AnySettings = TypeVar("AnySettings", bound=Changeable)


class Form(Generic[AnySettings]):
    """A control for each setting. `current` gives the model's settings, and `apply` sets them."""

    def __init__(
        self, current: Callable[[], AnySettings], apply: Callable[[AnySettings], object], jobs: Jobs
    ) -> None:
        self._current, self._apply, self._jobs = current, apply, jobs
        self._declared = {
            name: own
            for name, own in declared(current()).items()
            if own.shown in ("always", "folded")
        }
        self.controls = {name: _control(own) for name, own in self._declared.items()}
        self.show()
        for name, control in self.controls.items():
            on_value(control, partial(self._take, name))

    def shown(self, how: str) -> list[Any]:
        """The controls that are "always" in view, or those that are "folded" away."""
        return [self.controls[name] for name, own in self._declared.items() if own.shown == how]

    def show(self, *_: Any) -> None:
        for name, control in self.controls.items():
            value, own = _value_of(self._current(), name), self._declared[name]
            if own.kind is str and value not in own.choices:
                control.param.update(
                    options=_options(own) | {_own_label(value): value}, value=value
                )
            elif own.kind is str:
                control.param.update(options=_options(own), value=value)
            else:
                control.disabled = callable(value)
                control.value = control.value if callable(value) else value

    def _take(self, name: str) -> None:
        value = self.controls[name].value
        if value == _value_of(self._current(), name):
            return
        try:
            settings = self._current().changed(name, value)
        except ExplorerError as error:
            self._jobs.error = str(error)
        else:
            self._jobs.error = ""
            self._apply(settings)
        self.show()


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


def _control(own: Setting) -> Any:
    if own.kind in (int, float):
        return number(own.label, own.kind(own.low), max(70, pixels_for(own.label) + 20))
    options = _options(own)
    return select(
        own.label, options, max(pixels_for(own.label) + 20, max(map(pixels_for, options)) + 55)
    )

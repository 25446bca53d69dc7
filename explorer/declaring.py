"""Declaring a setting once. Its check, keyword, flag, control, address and sweep follow from that.

This module and the declarations import nothing heavy, since `--help` reads them.
"""

import inspect
import json
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import wraps
from numbers import Real
from typing import Any, TypeVar, cast

from explorer.errors import ExplorerError, require_choice, require_whole

_Function = TypeVar("_Function", bound=Callable[..., Any])
_SWITCH_WORDS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_KIND_WORDS = {
    bool: "on or off",
    int: "a whole number",
    float: "a number",
    tuple: "a list of pairs",
}


@dataclass(frozen=True)
class Setting:
    """All that is known of one setting.

    Attributes
    ----------
    kind : type
        bool, int, float, str, or tuple for a table of two columns, which its dataclass checks.
    label, help : str
        A control's caption, and a phrase that says what the setting does.
    default
        None where the method or another setting decides.
    by_method : mapping
        Each method's default.
    choices : tuple of str
        All values of a str.
    captions : tuple of str
        What a control calls the choices, or False and True.
    low, high
        The bounds of a number.
    own : str
        What Python also takes in place of a plain value, such as "Tree".
    sweep : tuple
        Values to suggest for a sweep, where there are no choices.
    needs : mapping
        Other settings, without which this one has no effect.
    shown : str
        "always" or "folded" for a control, "menu" for one among a menu's, and "never" for none.
    can_vary : bool
        Whether a sweep may vary it.
    is_repeatable : bool
        Whether it takes several values.
    """

    kind: type
    label: str
    help: str
    default: Any = None
    by_method: Mapping[str, Any] = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    captions: tuple[str, ...] = ()
    low: int = 0
    high: int | None = None
    own: str = ""
    sweep: tuple[float, ...] = ()
    needs: Mapping[str, Any] = field(default_factory=dict)
    shown: str = "folded"
    can_vary: bool = True
    is_repeatable: bool = False

    def checked(self, name: str, value: Any) -> Any:
        """Return the value as a plain one of the right kind, or refuse it."""
        if self.is_repeatable:
            is_one = isinstance(value, str) or not hasattr(value, "__iter__")
            values = [value] if is_one else value
            return tuple(dict.fromkeys(self._checked_one(name, one) for one in values))
        return self._checked_one(name, value)

    def _checked_one(self, name: str, value: Any) -> Any:
        if self.kind is tuple:
            return value
        if self.kind is bool:
            if isinstance(value, str):
                return self.parsed(name, value)
            if value not in (False, True):
                raise ExplorerError(f"{name} must be True or False, not {value!r}.")
            return bool(value)
        if self.kind is int:
            return require_whole(name, value, self.low, self.high)
        if self.kind is float:
            assert self.high is not None
            if not isinstance(value, Real) or not self.low <= float(value) <= self.high:
                bounds = f"from {self.low:,} to {self.high:,}"
                raise ExplorerError(f"{name} must be a number {bounds}, not {value!r}.")
            return float(value)
        return str(require_choice(name, value, self.choices) if self.choices else value)

    def parsed(self, name: str, text: str) -> Any:
        """Read a value from text, as an address or a text box gives it."""
        try:
            if self.kind is tuple:
                return list(json.loads(text))
            return _SWITCH_WORDS[text.lower()] if self.kind is bool else self.kind(text)
        except (KeyError, TypeError, ValueError, RecursionError):
            raise ExplorerError(
                f"{name} must be {_KIND_WORDS[self.kind]}, not {text[:40]!r}."
            ) from None

    @property
    def suggested(self) -> tuple[Any, ...]:
        """The values that a sweep begins with."""
        return ("off", "on") if self.kind is bool else self.sweep or self.choices

    @property
    def description(self) -> str:
        """The help as sentences, with the choices and the defaults."""
        text = f"{self.help[0].upper()}{self.help[1:]}."
        if self.choices:
            # Choices such as "," and ";" are unreadable without quotes.
            are_words = all(choice[0].isalnum() for choice in self.choices)
            listed = self.choices if are_words else map(repr, self.choices)
            text += f" One of {', '.join(listed)}."
        if self.is_repeatable:
            text += " It can have several values."
        if self.by_method:
            usual = (f"{_as_text(value)} for {method}" for method, value in self.by_method.items())
            return f"{text} The default is {' and '.join(usual)}."
        if self.default not in (None, ()):
            return f"{text} The default is {_as_text(self.default)}."
        return text

    @property
    def type_name(self) -> str:
        if self.kind is tuple:
            return self.own
        kinds = [self.kind.__name__]
        if self.is_repeatable:
            kinds.append(f"Sequence[{self.kind.__name__}]")
        return " | ".join([*kinds, self.own] if self.own else kinds)


def setting(kind: type, label: str, help_: str, default: Any = None, **more: Any) -> Any:
    """A field of a dataclass of settings. The arguments are those of `Setting`."""
    return field(
        default=default, metadata={"setting": Setting(kind, label, help_, default, **more)}
    )


def declared(settings: Any) -> dict[str, Setting]:
    """The declarations of a dataclass of settings, by name."""
    return {own.name: own.metadata["setting"] for own in fields(settings)}


def settle(settings: Any, method: str = "") -> None:
    """Check the fields of a new dataclass of settings, and fill in the defaults.

    A user's own object is left as it is, for the dataclass to check.
    """
    for name, own in declared(settings).items():
        value = getattr(settings, name)
        if value is None:
            value = own.by_method.get(method, own.default)
        if value is not None and (not own.own or isinstance(value, str | Real)):
            value = own.checked(name, value)
        object.__setattr__(settings, name, value)


def parsed_settings(settings: type, texts: Mapping[str, str]) -> dict[str, Any]:
    """The values of those texts that name a setting."""
    known = declared(settings)
    return {name: known[name].parsed(name, text) for name, text in texts.items() if name in known}


def settings_text(values: Mapping[str, Any]) -> str:
    """Settings as words, such as "elite 5, local search off"."""
    return ", ".join(
        f"{name.replace('_', ' ')} {_as_text(value)}" for name, value in values.items()
    )


def require_known(caller: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, 1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise TypeError(
                f"{caller}() has no keyword {name!r}.{hint} It takes: {', '.join(known)}."
            )


def takes(settings: type) -> Callable[[_Function], _Function]:
    """Turn a function's `**keywords` into the declared settings, for checks, help and completion.

    In the docstring, a line with those keywords alone becomes their descriptions.
    """
    known = declared(settings)

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        keywords = [
            inspect.Parameter(
                name, rest.KEYWORD_ONLY, default=one.default, annotation=one.type_name
            )
            for name, one in known.items()
        ]
        names = [parameter.name for parameter in (*own, *keywords)]

        @wraps(function)
        def checked(*arguments: Any, **given: Any) -> Any:
            require_known(function.__name__, given, names)
            return function(*arguments, **given)

        described = "\n".join(_as_parameter(name, one) for name, one in known.items())
        checked.__doc__ = (inspect.getdoc(function) or "").replace(f"**{rest.name}", described)
        vars(checked)["__signature__"] = signature.replace(parameters=[*own, *keywords])
        return cast(_Function, checked)

    return decorate


def _as_parameter(name: str, own: Setting) -> str:
    text = textwrap.indent(textwrap.fill(own.description, 92), "    ")
    return f"{name} : {own.type_name}\n{text}"


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "of 1 row" if len(value) == 1 else f"of {len(value):,} rows"
    if isinstance(value, tuple):
        return " and ".join(value)
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)

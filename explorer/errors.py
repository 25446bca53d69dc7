"""The error that users are meant to read, and the checks that raise it."""

from collections.abc import Collection, Iterable, Sequence
from numbers import Integral
from typing import NamedTuple


class ExplorerError(ValueError):
    """The error for input that cannot be used. Its message names the cause.

    It is a `ValueError`. The app and the command line show it without a traceback.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> try:
    ...     ex.evolve(data, population=1)
    ... except ex.ExplorerError as error:
    ...     print(error)
    population must be a whole number from 2 to 1,000, not 1.
    """


class Answer(NamedTuple):
    """One way to settle a question: what it does, and the options of `load` that it sets."""

    label: str
    options: tuple[tuple[str, str], ...]


class Undecided(ExplorerError):
    """The input can be read in several ways, among which an option must choose."""

    def __init__(self, message: str, answers: Iterable[Answer] = ()) -> None:
        super().__init__(message)
        self.answers = list(answers)


def one_of(option: str, values: Iterable[str]) -> list[Answer]:
    """An answer for each value of one option."""
    return [Answer(f"{option.capitalize()}: {value}", ((option, value),)) for value in values]


def some(items: Sequence[str], most: int = 5) -> str:
    """Quote the first few items for a message, and say how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more


def require_choice(setting: str, value: object, choices: Collection[str]) -> str:
    """Return `value` if it is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ExplorerError(f"{setting} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def require_whole(setting: str, value: object, low: int, high: int | None = None) -> int:
    """Return `value` if it is a whole number within the bounds."""
    if isinstance(value, Integral) and low <= int(value) and (high is None or int(value) <= high):
        return int(value)
    bounds = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise ExplorerError(f"{setting} must be a whole number {bounds}, not {value!r}.")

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


class Question(NamedTuple):
    """Something that the input leaves open.

    `advice` names the options that decide, for those who have no buttons for the `answers`.
    `has_evidence` is true if the data speaks for the first answer. Only then is it an example.
    """

    cause: str
    advice: str
    answers: Sequence[Answer] = ()
    has_evidence: bool = False


class Undecided(ExplorerError):
    """The input can be read in several ways. It has all open questions, and a look at the data."""

    def __init__(self, title: str, questions: Sequence[Question], columns: str = "") -> None:
        texts = [f"{question.cause} {question.advice}".strip() for question in questions]
        if len(texts) == 1:
            lines = [f"{title}: {texts[0]}"]
        else:
            lines = [f"{title} leaves {len(texts)} questions open."]
            lines += [f"{number}. {text}" for number, text in enumerate(texts, 1)]
        super().__init__("\n".join([*lines, columns]).strip())
        self.title, self.questions, self.columns = title, list(questions), columns


def one_of(option: str, values: Iterable[str]) -> list[Answer]:
    """An answer for each value of one option."""
    return [Answer(f"{option.capitalize()}: {value}", ((option, value),)) for value in values]


def some(items: Sequence[str], most: int = 5) -> str:
    """Quote the first few items for a message, and say how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(repr(shortened(item, 60)) for item in items[:most]) + more


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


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

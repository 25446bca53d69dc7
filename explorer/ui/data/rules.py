"""The form for one more rule, and the list of all that the visitor has set."""

from collections.abc import Callable
from typing import Any

from explorer.errors import ExplorerError, shortened, some
from explorer.reading.options import REPEATABLE, SIDE_FILES, ReadOptions
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.wording import OPTION_LABELS
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.data.options import worded
from explorer.ui.style.text import link, number_of
from explorer.ui.updates import update

_KINDS = {OPTION_LABELS[name]: name for name in (*REPEATABLE, "period")}
_OF_A_COLUMN = ("fill_down", "sum_over", "period")
_TESTS = {
    "is": "=", "is not": "!=", "is below": "<", "is above": ">", "contains": "~",
    "does not contain": "!~",
}  # fmt: skip
_SIDE_OPTIONS = {OPTION_LABELS[name]: name for name in vars(ReadOptions()) if name != "side_option"}
_LONGEST_RULE = 60


class RuleForm:
    """`does` makes a handler from a function of the inputs, the reading and further values."""

    def __init__(self, does: Callable[..., Callable[..., None]]) -> None:
        self._add_rule = does(_with_rule)
        self._kind = Select("Rule", _KINDS, 190, self._show_fields)
        self._column, self._test = Select("Column", (), 170), Select("Test", _TESTS, 150)
        self._file = Select("File", SIDE_FILES, 110)
        self._option = Select("Option", _SIDE_OPTIONS, 190)
        self._value = EntryBox("Value", on_enter=self._add, width=150)
        self.layout = toolbar(
            self._kind, self._column, self._test, self._file, self._option, self._value,
            Button("Add rule", "plus", self._add),
        )  # fmt: skip

    def show(self, reading: Reading) -> None:
        named = enumerate(zip(reading.preview.names, reading.preview.references, strict=True))
        columns = {f"{at + 1}. {name}": reference for at, (name, reference) in named}
        self._column.display(self._column.value, columns)
        self._show_fields()

    def _show_fields(self, *_: Any) -> None:
        kind = self._kind.value
        update(self._column, visible=kind in ("where", *_OF_A_COLUMN))
        update(self._test, visible=kind == "where")
        update(self._value, visible=kind not in _OF_A_COLUMN)
        for control in (self._file, self._option):
            update(control, visible=kind == "side_option")

    def _add(self) -> None:
        kind, value, column = self._kind.value, self._value.value.strip(), self._column.value
        if kind == "where":
            is_whole = column and (value or self._test.value == "!=")  # "is not empty" is a rule
            value = f"{column}{self._test.value}{value}" if is_whole else ""
        elif kind == "side_option" and value:
            value = f"{self._file.value}.{self._option.value}={value}"
        elif kind in _OF_A_COLUMN:
            value = column
        if value:
            self._value.value = ""
            self._add_rule(kind, value)


def _with_rule(inputs: Inputs, reading: Reading, kind: str, value: str) -> Inputs:
    """A node can be given by the name that it has on the map, which the file may not know."""
    if kind not in ("exclude", "include"):
        return inputs.with_options([(kind, value)])
    names, dataset = dict(inputs.names), reading.so_far
    if dataset:
        names |= zip(dataset.flows.ids, dataset.names, strict=True)
    ids = [id_ for id_, name in names.items() if name.casefold() == value.casefold()]
    if value in names or not ids:
        ids = [value]
    if len(ids) > 1:
        raise ExplorerError(f"Several nodes are called {value!r}. Give one's id: {some(ids)}.")
    return inputs.with_node(ids[0], names.get(ids[0], value), is_kept=kind == "include")


def rules(inputs: Inputs) -> str:
    """A button for each option, which takes it back. The newest comes first."""
    chips = ""
    for name, value in inputs.options[::-1]:
        shown = inputs.names.get(value, value) if name in ("exclude", "include") else value
        words = shortened(worded(name, shown), _LONGEST_RULE)
        chips += link("take-back", number_of((name, value)), f"{words} ✕", "chip", f"Drop {words}")
    return chips and f'<div class="rules">{chips}</div>'


def taken_back(inputs: Inputs, _reading: Reading, _action: str, number: int) -> Inputs:
    found = [option for option in inputs.options if number_of(option) == number]
    return inputs.without_option(*found[0]) if found else inputs

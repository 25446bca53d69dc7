"""The rules that keep, leave out or add up an uploaded file's rows."""

from typing import Any

import panel as pn

from explorer.declaring import declared
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.preview import Preview
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.view import View
from explorer.ui.data.inputs import Inputs, Option
from explorer.ui.data.page import DataScene, with_inputs
from explorer.ui.updates import update, when_changed

_RULES = (*REPEATABLE, "period")
_KINDS = {declared(ReadOptions)[name].label: name for name in _RULES}
_BY_COLUMN = ("where", "sum_over", "period")
_TESTS = {"is": "=", "is not": "!=", "is below": "<", "is above": ">"}
_LONGEST_LABEL = 75


class Rules:
    """A form for one more rule, and a button for each rule that takes it back."""

    def __init__(self, view: View[DataScene]) -> None:
        self._view = view
        self._kind = Select("Rule", _KINDS, 170, self._show_fields)
        self._column, self._test = Select("Column", (), 170), Select("Test", _TESTS, 110)
        self._value = EntryBox("Value", on_enter=self._add, width=150)
        add = Button("Add rule", "plus", self._add)
        self._form = toolbar(self._kind, self._column, self._test, self._value, add)
        self._made = toolbar()
        self.layout = pn.Column(self._form, self._made, sizing_mode="stretch_width", margin=0)

    def show(self, scene: DataScene) -> None:
        reading = scene.reading
        update(self._form, visible=reading is not None)
        columns = columns_of(reading.preview) if reading else {}
        if reading and not columns:
            columns = {name: name for name in reading.preview.parts.get("weight", [])[:-1]}
        self._column.display(self._column.value, columns)
        barred = _BY_COLUMN if reading and not columns else ()
        kinds = {label: kind for label, kind in _KINDS.items() if kind not in barred}
        self._kind.display(self._kind.value, kinds)
        self._show_fields()
        self._show_rules(tuple(one for one in scene.inputs.options if reading and one[0] in _RULES))

    @when_changed
    def _show_rules(self, rules: tuple[Option, ...]) -> None:
        labels = {kind: label for label, kind in _KINDS.items()}
        self._made.objects = [
            Button(
                shortened(f"{labels[name]} {value}"),
                "close",
                self._view.does(with_inputs, Inputs.without_option, name, value),
            )
            for name, value in rules
        ]

    def _show_fields(self, *_: Any) -> None:
        kind = self._kind.value
        update(self._column, visible=kind in _BY_COLUMN)
        update(self._test, visible=kind == "where")
        update(self._value, visible=kind == "where" or kind not in _BY_COLUMN)

    def _add(self) -> None:
        kind, value = self._kind.value, self._value.value.strip()
        if kind == "where":
            is_whole = value or self._test.value == "!="  # "is not empty" is a rule too
            value = f"{self._column.value}{self._test.value}{value}" if is_whole else ""
        elif kind in _BY_COLUMN:
            value = self._column.value
        if value:
            self._value.value = ""
            self._view.does(with_inputs, Inputs.with_options)([(kind, value)])


def columns_of(preview: Preview) -> dict[str, str]:
    """How an option names each column, by its label."""
    names = preview.names
    return {f"{at + 1}. {name}": preview.references[at] for at, name in enumerate(names)}


def shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"

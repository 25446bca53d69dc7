"""The rules that keep, leave out or add up an uploaded file's rows."""

from functools import partial
from typing import Any

import panel as pn

from explorer.declaring import declared
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.tables.names import reference
from explorer.ui.controls.button import Button
from explorer.ui.controls.layout import on_value, select, text_box, toolbar
from explorer.ui.data.model import Upload

_RULES = (*REPEATABLE, "period")
_KINDS = {declared(ReadOptions)[name].label: name for name in _RULES}
_BY_COLUMN = ("where", "sum_over", "period")
_TESTS = {"is": "=", "is not": "!=", "is below": "<", "is above": ">"}
_LONGEST_LABEL = 60


class Rules(pn.viewable.Viewer):
    """A form for one more rule, and a button for each rule that takes it back."""

    def __init__(self, upload: Upload, **params: Any) -> None:
        super().__init__(**params)
        self._upload = upload
        self._kind, self._column = select("Rule", _KINDS, 170), select("Column", [], 170)
        self._test, self._value = select("Test", _TESTS, 110), text_box("Value", 150)
        add = Button("Add rule", "plus", self._add)
        self._form = toolbar(self._kind, self._column, self._test, self._value, add)
        self._made = toolbar()
        on_value(self._kind, self._show_fields)
        self._value.on_enter = self._add

    def display(self) -> None:
        reading = self._upload.reading
        self._form.visible = reading is not None
        names = reading.preview.names if reading else []
        columns = {f"{at + 1}. {name}": reference(names, at) for at, name in enumerate(names)}
        if reading and not names:
            columns = {name: name for name in reading.preview.parts.get("weight", [])[:-1]}
        chosen = self._column.value
        if chosen not in columns.values():
            chosen = next(iter(columns.values()), None)
        self._column.param.update(options=columns, value=chosen)
        kinds = {label: kind for label, kind in _KINDS.items() if columns or kind not in _BY_COLUMN}
        if kinds != self._kind.options:
            self._kind.param.update(options=kinds, value=next(iter(kinds.values())))
        labels = {kind: label for label, kind in _KINDS.items()}
        self._made.objects = [
            Button(
                shortened(f"{labels[name]} {value}"),
                "close",
                partial(self._upload.unset, name, value),
            )
            for name, value in self._upload.inputs.options
            if reading and name in _RULES
        ]
        self._show_fields()

    def _show_fields(self) -> None:
        kind = self._kind.value
        self._column.visible = kind in _BY_COLUMN
        self._test.visible = kind == "where"
        self._value.visible = kind == "where" or kind not in _BY_COLUMN

    def _add(self) -> None:
        kind, value = self._kind.value, self._value.value.strip()
        if kind == "where":
            is_whole = value or self._test.value == "!="  # "is not empty" is a rule too
            value = f"{self._column.value}{self._test.value}{value}" if is_whole else ""
        elif kind in _BY_COLUMN:
            value = self._column.value
        if value:
            self._value.value = ""
            self._upload.set_options([(kind, value)])

    def __panel__(self) -> Any:
        return pn.Column(self._form, self._made, sizing_mode="stretch_width", margin=0)


def shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"

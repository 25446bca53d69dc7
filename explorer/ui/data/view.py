"""A preview of an uploaded file, the choices that reading it leaves, and its receipt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
import panel as pn

from explorer.declaring import declared
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import ATLASES
from explorer.reading.preview import Preview
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import column, toolbar, unfold
from explorer.ui.controls.view import View
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.data.page import DataScene, going_on, upload_in, with_inputs
from explorer.ui.data.rules import Rules, columns_of, shortened
from explorer.ui.data.sources import Sources
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.text import Markup, counted, heading
from explorer.ui.updates import update, when_changed

_AUTOMATIC, _NO_MORE = "automatic", "no further column"
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_DECLARED = declared(ReadOptions)
_PICKERS = (
    "member", "sheet", "graph", "source", "source+", "target", "target+", "weight", "rows",
    "direction", "outlines", "layer", "key", "name",
)  # fmt: skip
_FURTHER_PICKERS = ("layout", "header", "separator", "decimal", "encoding", "ids")
_LABELS = {name: own.label for name, own in _DECLARED.items()} | {
    "source+": "and (from)", "target+": "and (to)", "outlines": "Map"
}  # fmt: skip
_MOST_ANSWERS = 8
_MOST_LISTED = 2_000
_WELCOME = heading("Bring your own links or flows") + (
    "<p>Drop an edge list, trip records or a matrix as CSV, text, Excel or Parquet, or a graph as "
    "GraphML, GEXF, GML, Pajek, SIF or Matrix Market. Any of them may be zipped or gzipped.</p>"
    "<p>You will see how it was read, and can change that, before anything is done with it.</p>"
)


class DataView(View[DataScene]):
    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._sources, self._rules = Sources(self), Rules(self)
        self._pickers = {
            name: Select(_LABELS[name], [_AUTOMATIC], 150, self.does(self._picked, name))
            for name in (*_PICKERS, *_FURTHER_PICKERS)
        }
        self._crs = EntryBox(_LABELS["crs"], self.does(with_inputs, _with_value, "crs"), width=150)
        further = toolbar(*(self._pickers[name] for name in _FURTHER_PICKERS), self._crs)
        self._unfold, self._answers = unfold("Format", further), toolbar()
        self._preview, self._question, self._receipt = Markup(), Markup(), Markup(scrolls=True)
        self._buttons = [
            Button(
                label, "play", partial(tab.attempt, partial(going_on, trees)), variant="contained"
            )
            for label, trees in (("Evolve trees", True), ("Find regions", False))
        ]
        pickers = toolbar(*(self._pickers[name] for name in _PICKERS), self._unfold)
        main = column(
            self._preview, pickers, further, self._rules.layout, self._question, self._answers,
            self._receipt, toolbar(*self._buttons), styles={"overflow-y": "auto"},
        )  # fmt: skip
        self.layout = pn.Row(
            self._sources.layout, self.page_of([], main),
            sizing_mode="stretch_both", min_height=0, margin=(10, 0),
        )  # fmt: skip

    def show_controls(self, state: State) -> None:
        scene = self.tab.scene
        self._sources.show(state, scene)
        has_data = bool(scene and scene.reading and scene.reading.dataset)
        for button in self._buttons:
            update(button, visible=upload_in(state).inputs.links is not None, disabled=not has_data)

    def show_scene(self, state: State, scene: DataScene) -> None:
        self._show_pickers(scene)
        self._rules.show(scene)
        self._show_reading(scene.reading, scene.inputs.links.name if scene.inputs.links else "")

    @when_changed
    def _show_reading(self, reading: Reading | None, name: str) -> None:
        self._answers.objects = [
            Button(shortened(label), "play", self.does(with_inputs, Inputs.with_options, options))
            for label, options in (reading.answers[:_MOST_ANSWERS] if reading else ())
        ]
        self._question.object = _problem(reading) if reading else ""
        self._receipt.object = _receipt(reading) if reading else ""
        self._preview.object = _WELCOME
        if reading:
            title = heading(name, "· its first rows" if reading.preview.rows else "")
            self._preview.object = title + _table(reading.preview)

    def _show_pickers(self, scene: DataScene) -> None:
        reading = scene.reading
        choices = _choices(reading) if reading else {}
        chosen = dict(scene.inputs.options) | {"outlines": scene.inputs.outlines or ""}
        for end in ("source", "target"):
            if end in choices and end in chosen:
                chosen[end], _, chosen[f"{end}+"] = chosen[end].partition("+")
                # An answer can join more than two columns.
                rest = chosen[f"{end}+"]
                choices[f"{end}+"] = choices[end] | ({rest: rest} if "+" in rest else {})
        for name, picker in self._pickers.items():
            options = {_NO_MORE if name.endswith("+") else _AUTOMATIC: ""} | choices.get(name, {})
            picker.display(chosen.get(name, ""), options, visible=name in choices)
        update(self._crs, value=chosen.get("crs", ""), visible=bool(reading and reading.layers))
        update(self._unfold, visible=reading is not None)

    def _picked(self, state: State, name: str, _value: str) -> State:
        """An end of a link may be two columns together."""
        name = name.removesuffix("+")
        values = (self._pickers[own].value for own in (name, f"{name}+") if own in self._pickers)
        return with_inputs(state, _with_value, name, "+".join(filter(None, values)))


def _with_value(inputs: Inputs, name: str, value: str) -> Inputs:
    if name == "outlines":
        return replace(inputs, outlines=value or None)
    value = value.strip() if name == "crs" else value
    return inputs.with_options([(name, value)]) if value else inputs.without_option(name)


def _choices(reading: Reading) -> dict[str, dict[str, str]]:
    """The options that bear on this file, each with its values by their labels."""
    preview = reading.preview
    plain: dict[str, Any] = {name: parts for name, parts in preview.parts.items() if len(parts) > 1}
    is_text = not preview.parts.get("sheet")
    applies = {
        "layout": True,
        "decimal": preview.recipe.layout,
        "ids": preview.recipe.layout,
        "header": preview.recipe.layout == "edges",
        "rows": preview.recipe.layout == "matrix",
        "separator": is_text,
        "direction": True,
    }
    plain |= {name: _DECLARED[name].choices for name in applies if applies[name]}
    plain |= {"encoding": _ENCODINGS} if is_text else {}
    plain |= {"key": reading.place_columns} if reading.place_columns else {}
    plain |= {"layer": reading.layers} if len(reading.layers) > 1 else {}
    if len(preview.names) > 3 or reading.place_columns:
        plain["name"] = [*reading.place_columns, *preview.names]
    choices = {name: {value: value for value in values} for name, values in plain.items()}
    if columns := columns_of(preview):
        choices |= {"source": columns, "target": columns, "weight": columns | {"none": "none"}}
    return choices | {
        "outlines": {words: name for name, words in ATLASES.items()} | {"no map": "none"}
    }


def _table(preview: Preview) -> str:
    if not preview.rows:
        return ""
    roles = preview.roles
    head = "".join(
        f"<th>{f'<i>{roles[at]}</i> ' if at in roles else ''}{escape(name[:40])}</th>"
        for at, name in enumerate(preview.names)
    )
    rows = ""
    for line, cells in preview.rows.items():
        shown = "<td><s>{}</s></td>" if line in preview.left_out else "<td>{}</td>"
        row = "".join(shown.format(escape(cell[:40])) for cell in cells)
        rows += f"<tr><td><small>{line}</small></td>{row}</tr>"
    return (
        f'<div class="sheet"><table><tr><th><small>line</small></th>{head}</tr>{rows}</table></div>'
    )


def _problem(reading: Reading) -> str:
    if not reading.problem:
        return ""
    kind = "problem question" if reading.answers else "problem"
    return f'<div class="{kind}" role="alert">{escape(reading.problem)}</div>'


def _listed(notes: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul>"


def _receipt(reading: Reading) -> str:
    dataset = reading.dataset
    if dataset is None:
        return ""
    weights, names = dataset.flows.weights, dataset.names
    counts = f"· {counted(len(names), 'node')}, {counted(weights.nnz, 'link')}"
    counts += f", total weight {weights.sum():,.10g}"
    markup = heading("Receipt", counts)
    if weights.nnz and dataset.flows.directed:
        at = int(weights.data.argmax())
        origin, destination = (
            names[np.searchsorted(weights.indptr, at, "right") - 1],
            names[weights.indices[at]],
        )
        markup += (
            "<p><b>Is this the right way round?</b> The largest flow, "
            f"{weights.data[at]:,.10g}, runs from "
            f"<b>{escape(origin)}</b> to <b>{escape(destination)}</b>.</p>"
        )
    markup += _listed(reading.receipt)
    unused = [place.name for place in dataset.places.backdrop] if dataset.places else []
    for title, items in (
        ("nodes without a place", dataset.unplaced),
        ("places that are not in the data", unused),
    ):
        if len(items) > 12:
            listed = escape(", ".join(items[:_MOST_LISTED]))
            if len(items) > _MOST_LISTED:
                listed += " …"
            markup += f"<details><summary>All {len(items):,} {title}</summary>{listed}</details>"
    return markup

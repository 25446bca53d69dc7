"""A preview of an uploaded file, the choices that reading it leaves, and its receipt."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import numpy as np
import panel as pn

from explorer.data.dataset import Dataset
from explorer.declaring import declared
from explorer.exports.exporters import Exporters
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import ATLASES
from explorer.reading.preview import Preview
from explorer.reading.tables.names import reference
from explorer.ui.controls.button import Button
from explorer.ui.controls.layout import on_input, select, text_box, toolbar, unfold
from explorer.ui.data.model import Reading, Upload
from explorer.ui.data.rules import Rules, shortened
from explorer.ui.style.text import Markup, counted, heading
from explorer.ui.updates import batched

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
_WELCOME = heading("Nothing is uploaded yet") + (
    "<p>Drop an edge list, trip records or a matrix as CSV, text, Excel or Parquet, or a graph as "
    "GraphML, GEXF, GML, Pajek, SIF or Matrix Market. Any of them may be zipped or gzipped.</p>"
    "<p>You will see how it was read, and can change that, before anything is done with it.</p>"
)


class UploadView(pn.viewable.Viewer):
    """`use` is called with the data set and the page to go on with."""

    def __init__(
        self, upload: Upload, use: Callable[[Dataset, str], object], beside: Any, **params: Any
    ) -> None:
        super().__init__(**params)
        self._upload, self._beside = upload, beside
        self._shown: dict[str, str] = {}  # the value that each picker was last given
        self._pickers = {
            name: select(_LABELS[name], [_AUTOMATIC], 150, visible=False)
            for name in (*_PICKERS, *_FURTHER_PICKERS)
        }
        for name, picker in self._pickers.items():
            on_input(picker, partial(self._shown.get, name), partial(self._pick, name))
        self._crs = text_box(_LABELS["crs"], 150)
        on_input(
            self._crs,
            lambda: dict(upload.inputs.options).get("crs", ""),
            lambda crs: self._set("crs", crs.strip()),
        )
        self._further = toolbar(*(self._pickers[name] for name in _FURTHER_PICKERS), self._crs)
        self._unfold = unfold("Format", self._further)
        self._rules, self._answers = Rules(upload), toolbar()
        self._preview, self._question = Markup(_WELCOME), Markup()
        self._receipt = Markup(scrolls=True)
        self._buttons = [
            Button(
                label,
                "play",
                partial(self._go_on, use, page),
                variant="contained",
            )
            for label, page in (("Evolve trees", "evolve"), ("Find regions", "regions"))
        ]
        upload.param.watch(self._show, ["reading", "tried"], onlychanged=False)
        self._show()

    def _go_on(self, use: Callable[[Dataset, str], object], page: str) -> None:
        if self._upload.dataset:
            use(self._upload.dataset, page)

    def exporters(self) -> Exporters:
        return {}

    def _pick(self, name: str, value: str) -> None:
        self._shown[name] = value
        name = name.removesuffix("+")
        pickers = [self._pickers[own] for own in (name, f"{name}+") if own in self._pickers]
        values = [picker.value for picker in pickers if picker.value not in (_AUTOMATIC, _NO_MORE)]
        if name == "outlines":
            self._upload.draw_on(values[0] if values else None)
        else:
            self._set(name, "+".join(values))

    def _set(self, name: str, value: str) -> None:
        if value:
            self._upload.set_options([(name, value)])
        else:
            self._upload.unset(name)

    def _show(self, *_: Any) -> None:
        upload, reading = self._upload, self._upload.reading
        with batched():
            self._show_pickers(reading)
            self._rules.display()
            self._answers.objects = [
                Button(shortened(answer.label), "play", partial(upload.set_options, answer.options))
                for answer in (reading.answers[:_MOST_ANSWERS] if reading else ())
            ]
            for one in self._buttons:
                one.param.update(visible=reading is not None, disabled=upload.dataset is None)
            self._question.object = _problem(reading) if reading else ""
            self._receipt.object = _receipt(reading) if reading else ""
            self._preview.object = _WELCOME
            if reading:
                title = heading(
                    upload.inputs.files["links"].name,
                    "· its first rows" if reading.preview.rows else "",
                )
                self._preview.object = title + _table(reading.preview)

    def _show_pickers(self, reading: Reading | None) -> None:
        choices = _choices(reading) if reading else {}
        chosen = dict(self._upload.inputs.options)
        chosen["outlines"] = self._upload.inputs.outlines or ""
        for end in ("source", "target"):
            if end in choices and end in chosen:
                chosen[end], _, chosen[f"{end}+"] = chosen[end].partition("+")
                # An answer can join more than two columns.
                rest = chosen[f"{end}+"]
                choices[f"{end}+"] = choices[end] | ({rest: rest} if "+" in rest else {})
        for name, picker in self._pickers.items():
            nothing = _NO_MORE if name.endswith("+") else _AUTOMATIC
            options = {nothing: nothing} | choices.get(name, {})
            value = chosen[name] if chosen.get(name) in options.values() else nothing
            self._shown[name] = value
            picker.param.update(options=options, value=value, visible=name in choices)
        self._crs.param.update(
            value=chosen.get("crs", ""), visible=bool(reading and reading.layers)
        )
        self._unfold.visible = reading is not None

    def __panel__(self) -> Any:
        pickers = toolbar(*(self._pickers[name] for name in _PICKERS), self._unfold)
        main = pn.Column(
            self._preview, pickers, self._further, self._rules, self._question, self._answers,
            self._receipt, toolbar(*self._buttons),
            sizing_mode="stretch_both", min_width=0, min_height=0, styles={"overflow-y": "auto"},
        )  # fmt: skip
        return pn.Row(self._beside, main, sizing_mode="stretch_both", min_height=0, margin=(10, 0))


def _choices(reading: Reading) -> dict[str, dict[str, str]]:
    """The options that bear on this file, each with its values by their labels."""
    preview = reading.preview
    plain: dict[str, Any] = {name: parts for name, parts in preview.parts.items() if len(parts) > 1}
    is_text = not preview.parts.get("sheet")
    applies = {
        "layout": True,
        "decimal": preview.layout,
        "ids": preview.layout,
        "header": preview.layout == "edges",
        "rows": preview.layout == "matrix",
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
    if names := preview.names:
        columns = {f"{at + 1}. {name}": reference(names, at) for at, name in enumerate(names)}
        choices |= {"source": columns, "target": columns, "weight": columns | {"none": "none"}}
    return choices | {
        "outlines": {words: name for name, words in ATLASES.items()} | {"no map": "none"}
    }


def _table(preview: Preview) -> str:
    if not preview.rows:
        return ""
    roles: dict[int | None, str] = {}
    if own := preview.roles:
        for role, columns in (("from", own.source), ("to", own.target), ("weight", [own.weight])):
            roles.update(dict.fromkeys(columns, role))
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
    return f'<div class="problem" role="alert">{escape(reading.problem)}</div>'


def _listed(notes: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul>"


def _receipt(reading: Reading) -> str:
    dataset = reading.dataset
    if dataset is None:
        return _listed(reading.preview.effects) if reading.problem else "Reading…"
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

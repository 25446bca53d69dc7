"""A preview of an uploaded file, the choices that reading it leaves, and its receipt."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from html import escape
from typing import Any

import numpy as np
import panel as pn

from explorer.data.dataset import Dataset
from explorer.io.atlas import ATLASES
from explorer.io.options import ReadOptions
from explorer.io.preview import Preview
from explorer.state.upload import Reading, Upload
from explorer.widgets.button import Button
from explorer.widgets.controls import Echo, select, toolbar
from explorer.widgets.text import Markup, heading

_AUTOMATIC = "automatic"
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_LABELS = {
    "member": "File in the archive", "sheet": "Sheet", "layout": "Layout", "header": "Header",
    "source": "From", "target": "To", "weight": "Weight", "rows": "Rows are",
    "direction": "Direction", "separator": "Separator", "decimal": "Decimal mark",
    "encoding": "Encoding", "outlines": "Map", "key": "Ids of places",
}  # fmt: skip
_MOST_LISTED = 2_000
_WELCOME = heading("Nothing is uploaded yet") + (
    "<p>Drop an edge list or a matrix as CSV, TSV, text or Excel, or a GraphML, GEXF, GML, "
    "Pajek or "
    "Matrix Market file. Any of them may be zipped or gzipped.</p><p>You will see how it was read, "
    "and can change that, before anything is done with it.</p>"
)


class UploadView(pn.viewable.Viewer):
    """`use` is called with the data set and the page to go on with."""

    def __init__(
        self, upload: Upload, use: Callable[[Dataset, str], object], **params: Any
    ) -> None:
        super().__init__(**params)
        self._upload, self._echo = upload, Echo()
        self._pickers = {
            name: select(label, [_AUTOMATIC], 150, visible=False) for name, label in _LABELS.items()
        }
        for name, picker in self._pickers.items():
            self._echo.on_input(picker, partial(self._pick, name))
        self._preview, self._receipt = Markup(_WELCOME), Markup(scrolls=True)
        self._buttons = [
            Button(
                label,
                "play",
                partial(lambda page: use(upload.reading.dataset, page), page),
                variant="contained",
            )
            for label, page in (("Evolve trees", "evolve"), ("Find regions", "regions"))
        ]
        upload.param.watch(self._show, "reading", onlychanged=False)
        self._show()

    def _pick(self, name: str) -> None:
        value = self._pickers[name].value
        self._upload.set_option(name, None if value == _AUTOMATIC else value)

    def _show(self, *_: Any) -> None:
        upload, reading = self._upload, self._upload.reading
        choices = _choices(reading) if reading else {}
        with pn.io.hold(), self._echo.muted():
            for name, picker in self._pickers.items():
                options = {_AUTOMATIC: _AUTOMATIC} | choices.get(name, {})
                value = upload.outlines if name == "outlines" else upload.options.get(name)
                value = value if value in options.values() else _AUTOMATIC
                picker.param.update(options=options, value=value, visible=name in choices)
            for one in self._buttons:
                one.param.update(
                    visible=reading is not None, disabled=not (reading and reading.dataset)
                )
            if reading is None:
                self._preview.object, self._receipt.object = _WELCOME, ""
                return
            name = upload.files["links"].name
            self._preview.object = heading(
                name, "· its first rows" * bool(reading.preview.rows)
            ) + _table(reading.preview)
            self._receipt.object = _receipt(reading)

    def __panel__(self) -> Any:
        return pn.Column(
            self._preview, toolbar(*self._pickers.values()), self._receipt, toolbar(*self._buttons),
            sizing_mode="stretch_both", min_width=0, min_height=0,
        )  # fmt: skip


def _choices(reading: Reading) -> dict[str, dict[str, str]]:
    """The options that bear on this file, each with its values by their labels."""
    preview = reading.preview
    plain: dict[str, Any] = {name: parts for name, parts in preview.parts.items() if len(parts) > 1}
    is_text = not preview.parts.get("sheet")
    applies = {
        "layout": preview.layout,
        "decimal": preview.layout,
        "header": preview.layout == "edges",
        "rows": preview.layout == "matrix",
        "separator": preview.layout and is_text,
        "direction": True,
    }
    plain |= {o.name: o.metadata["choices"] for o in fields(ReadOptions) if applies.get(o.name)}
    plain |= {"encoding": _ENCODINGS} if is_text else {}
    plain |= {"key": reading.keys} if reading.keys else {}
    choices = {name: {value: value for value in values} for name, values in plain.items()}
    if names := preview.names:
        # A name is the better thing to reproduce, where it tells the columns apart.
        columns = {
            f"{at}. {name}": name if name and name != "none" and names.count(name) == 1 else str(at)
            for at, name in enumerate(names, 1)
        }
        choices |= {"source": columns, "target": columns, "weight": columns | {"none": "none"}}
    return choices | {
        "outlines": {words: name for name, words in ATLASES.items()} | {"no map": "none"}
    }


def _table(preview: Preview) -> str:
    if not preview.rows:
        return ""
    roles = dict(zip(preview.roles or (), ("from", "to", "weight"), strict=False))
    head = "".join(
        f"<th>{f'<i>{roles[at]}</i> ' if at in roles else ''}{escape(name[:40])}</th>"
        for at, name in enumerate(preview.names)
    )
    rows = "".join(
        f"<tr><td><small>{line}</small>"
        f"</td>{''.join(f'<td>{escape(cell[:40])}</td>' for cell in cells)}</tr>"
        for line, cells in preview.rows
    )
    return (
        f'<div class="sheet"><table><tr><th><small>line</small></th>{head}</tr>{rows}</table></div>'
    )


def _receipt(reading: Reading) -> str:
    dataset = reading.dataset
    if dataset is None:
        return (
            f'<div class="problem" role="alert">{escape(reading.problem)}</div>'
            if reading.problem
            else "Reading…"
        )
    weights, names = dataset.flows.weights, dataset.names
    counts = f"· {len(names):,} nodes, {weights.nnz:,} links, total weight {weights.sum():,.10g}"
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
    markup += f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in reading.receipt)}</ul>"
    unused = [place.name for place in dataset.places.backdrop] if dataset.places else []
    for title, items in (
        ("nodes without a place", dataset.unplaced),
        ("places that are not in the data", unused),
    ):
        if len(items) > 12:
            listed = escape(", ".join(items[:_MOST_LISTED])) + " …" * (len(items) > _MOST_LISTED)
            markup += f"<details><summary>All {len(items):,} {title}</summary>{listed}</details>"
    return markup

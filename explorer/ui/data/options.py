"""The controls for the options that take one value, and the words for all options."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from explorer.declaring import declared
from explorer.reading.options import REPEATABLE, ReadOptions
from explorer.reading.places.atlas import ATLASES
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.wording import OPTION_LABELS
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.updates import update

_DECLARED = declared(ReadOptions)
_SHOWN = ("member", "sheet", "graph", "rows", "direction", "places")
_ELSEWHERE = (
    "source",
    "target",
    "weight",
    "length",
    "period",
    *REPEATABLE,
)  # in the table, or rules
_FOLDED = [name for name in _DECLARED if name not in (*_SHOWN, *_ELSEWHERE)]
_LISTED = (*_SHOWN, "only_placed", "encoding", "key", "name", "layer")
_TYPED = [name for name in _FOLDED if not (_DECLARED[name].choices or name in _LISTED)]
_WIDTHS = {"rows": 190, "direction": 200}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_WORDS = {
    "layout": {"edges": "edge list", "adjacency": "lists of neighbours"},
    "separator": {",": "comma", ";": "semicolon", "|": "bar"},
    "decimal": {",": "comma", ".": "point"},
    "totals": {"exclude": "leave out", "include": "keep"},
    "only_placed": {"True": "yes", "False": "no"},
    "ids": {"text": "exact", "numbers": "01 is 1", "loose": "loose", "two-kinds": "two kinds"},
    "places": ATLASES | {"none": "no map"},
}
# What the reader does about an option that it has no need to propose.
_USUAL = {"totals": "ask", "only_placed": "no", "name": "none", "extra_cells": "ask"}


def worded(name: str, value: str) -> str:
    """An option with its value, as the controls show them."""
    if name == "side_option":
        role, _, option = value.partition(".")
        name, _, value = option.partition("=")
        return f"{role.capitalize()}, {worded(name.replace('-', '_'), value)}"
    return f"{OPTION_LABELS[name]}: {_WORDS.get(name, {}).get(value, value)}"


class OptionControls:
    """`does` makes a handler from a function of the inputs, the reading and further values."""

    def __init__(self, does: Callable[..., Callable[..., None]]) -> None:
        self._lists = {
            name: Select(
                OPTION_LABELS[name], (), _WIDTHS.get(name, 212), partial(does(_with_value), name)
            )
            for name in (*_SHOWN, *_FOLDED)
            if name not in _TYPED
        }
        self._boxes = {
            name: EntryBox(OPTION_LABELS[name], partial(does(_with_value), name), width=138)
            for name in _TYPED
        }
        self.shown = [self._lists[name] for name in _SHOWN]
        lists = (control for name, control in self._lists.items() if name not in _SHOWN)
        self.folded = toolbar(*lists, *self._boxes.values())

    def show(self, inputs: Inputs, reading: Reading) -> None:
        preview, offered = reading.preview, _offered(reading)
        given = dict(inputs.options) | ({"places": inputs.outlines} if inputs.outlines else {})
        for name, control in self._lists.items():
            words = _WORDS.get(name, {})
            used = preview.used.get(name, _USUAL.get(name, ""))
            first = "as proposed" if name in given else "not known yet"
            if name == "places" and inputs.places:
                first, used = inputs.places.name, ""
            if used and name not in given:
                first = f"{words.get(used, used)} (proposed)"
            values = [*offered.get(name, ()), *filter(None, [given.get(name)])]
            options = {first: ""} | {words.get(value, value): value for value in values}
            control.display(given.get(name, ""), options, visible=bool(values))
        typed = {"last_row": str(max(preview.rows, default=""))} | preview.used
        for name, box in self._boxes.items():
            update(box, value=typed.get(name, ""))


def _offered(reading: Reading) -> dict[str, Iterable[str]]:
    """The values of each option that bears on these files."""
    preview = reading.preview
    is_text = not (preview.has_own_header or preview.parts.get("sheet"))
    is_matrix = preview.recipe.layout == "matrix"
    applies = {
        "rows": is_matrix,
        "labels": is_matrix,
        "header": not preview.has_own_header,
        "separator": is_text,
        "quoting": is_text,
    }
    offered: dict[str, Iterable[str]] = {
        name: own.choices for name, own in _DECLARED.items() if applies.get(name, True)
    }
    for name, parts in (*preview.parts.items(), ("layer", reading.layers)):
        offered[name] = parts if len(parts) > 1 else ()
    return offered | {
        "encoding": _ENCODINGS,
        "only_placed": _WORDS["only_placed"],
        "places": _WORDS["places"],
        "key": reading.place_columns,
        "name": (*reading.place_columns, *filter(None, [] if is_matrix else preview.names)),
    }


def _with_value(inputs: Inputs, reading: Reading, name: str, value: str) -> Inputs:
    if name == "places":
        return replace(inputs, outlines=value or None)
    if not value:
        return inputs.without_option(name)
    return inputs.with_options([(name, value)], reading.preview.used.items())

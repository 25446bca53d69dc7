"""The files above, the questions and the table on the left, and what they give on the right."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import panel as pn

from explorer.reading.file import MAX_BYTES
from explorer.reading.roles import ROLES
from explorer.ui.controls.button import Button
from explorer.ui.controls.dropper import Dropper
from explorer.ui.controls.layout import column, toolbar, unfold
from explorer.ui.controls.view import Handler, View
from explorer.ui.data import findings
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.data.options import OptionControls
from explorer.ui.data.page import DataScene, going_on, with_dropped_files
from explorer.ui.data.rules import RuleForm, rules, taken_back
from explorer.ui.data.sheet import clicked_in_sheet, sheet
from explorer.ui.data.shrinking import ShrinkForm
from explorer.ui.data.upload import OWNER, Upload, upload_in, with_inputs
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.data_style import DATA_STYLE
from explorer.ui.style.text import Markup, chooser, heading, link
from explorer.ui.style.theme import sized
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import update, when_changed

_WELCOME = f"""<div class="welcome">{heading("Bring your own links or flows")}
<p><b>Flows</b> are an edge list, trip records or a matrix as CSV, text, Excel or Parquet, or a
graph as GraphML, GEXF, GML, Pajek, SIF or Matrix Market. Any of them may be zipped or gzipped.</p>
<p><b>Places</b> give a map: shapes, or a table of id, lat and lon. US states and counties, and
countries, need none. <b>Distances</b> or travel times can stand in for the map’s.</p>
<p>For a backbone of roads or pipes, give a column the role <b>Length</b>, and a file of trips the
role <b>Demand</b>.</p>
<p>Drop them together or one by one, up to {MAX_BYTES >> 20} MB. Or a saved run. You will see how
the flows are read, and can change that, before anything is done with them.</p></div>"""
_HINT = "Click a row to make it the header, or its “end” to stop there. Struck rows are left out."


def _markup(on_click: Handler | None = None, **styles: str) -> Markup:
    """With styles that bound its height, it scrolls."""
    styles = {name.replace("_", "-"): value for name, value in styles.items()}
    styles |= {"overflow": "auto"} if styles else {}
    return Markup(on_click=on_click, stylesheets=[DATA_STYLE], styles=styles)


class DataView(View[DataScene]):
    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._reading: Reading | None = None
        does = self._does_to_inputs
        self._dropper = Dropper(tab, with_dropped_files, takes_several=True, margin=(4, 10))
        self._files = _markup(self.does(_clicked_a_file), max_height=sized(70), align_self="center")
        self._options, self._rule_form = OptionControls(does), RuleForm(does)
        self._shrink, self._welcome = ShrinkForm(tab), _markup()
        self._questions = _markup(does(findings.answered), max_height="38vh", flex="none")
        self._sheet = _markup(does(clicked_in_sheet), flex="1 1 0", min_height="130px")
        self._rules = _markup(does(taken_back), max_height=sized(54), flex="none")
        self._hint, self._summary = _markup(), _markup()
        self._nodes = _markup(does(findings.switched), flex="1 1 0", max_height="max-content")
        self._receipt = _markup(flex="1 1 0", min_height="70px", margin_top="8px")
        self._buttons = [
            Button(
                label, "play", partial(tab.attempt, partial(going_on, trees)), variant="contained"
            )
            for label, trees in (("Evolve trees", True), ("Find regions", False))
        ]
        folded = {"Rules": self._rule_form.layout, "More options": self._options.folded}
        left = column(
            self._questions, self._hint, self._sheet, self._rules,
            toolbar(*self._options.shown, *(unfold(*one) for one in folded.items())),
            *folded.values(), styles={"overflow": "hidden auto"},
        )  # fmt: skip
        right = column(
            self._summary, toolbar(*self._buttons), self._nodes, self._receipt,
            styles={"flex": "0 0 max(350px, 27%)", "overflow": "hidden auto"},
        )  # fmt: skip
        self._work = pn.Row(left, right, sizing_mode="stretch_both", min_height=0)
        top = pn.Row(
            self._dropper, self._files, unfold("Shrink a network", self._shrink.layout),
            sizing_mode="stretch_width", margin=(0, 0, 4, 0),
        )  # fmt: skip
        self.layout = self.page_of([top, self._shrink.layout], self._welcome, self._work)

    def _does_to_inputs(self, change: Callable[..., Inputs]) -> Handler:
        """A handler that acts on the reading on show, also while the next is on its way."""

        def act(state: State, *values: Any) -> State:
            return with_inputs(state, change, self._reading, *values) if self._reading else state

        return self.does(act)

    def show_controls(self, state: State) -> None:
        upload, scene = upload_in(state), self.tab.scene
        update(self._files, object=_files(upload), visible=bool(upload.files))
        if upload.files:
            label, styles = "Drop more, or browse", {"flex": f"0 0 {sized(185)}", "height": "40px"}
        else:
            label, styles = "Drop your files here, or browse", {"flex": "1", "height": "26vh"}
        update(self._dropper, label=label, styles=styles)
        dataset = scene.reading.dataset if scene and scene.reading else None
        self._shrink.show(dataset, state.of(Watched).data, tuple(self.tab.belongings.datasets))
        for button in self._buttons:
            update(button, disabled=dataset is None)

    def show_scene(self, state: State, scene: DataScene) -> None:
        self._reading = reading = scene.reading
        update(self._work, visible=reading is not None)
        update(self._welcome, object=_welcome(scene.inputs), visible=reading is None)
        if reading:
            self._options.show(scene.inputs, reading)
            self._show_reading(reading, scene.inputs)

    @when_changed
    def _show_reading(self, reading: Reading, inputs: Inputs) -> None:
        self._rule_form.show(reading)
        has_lines = reading.preview.rows and not reading.preview.has_own_header
        self._hint.object = _HINT if has_lines else ""
        self._questions.object, self._sheet.object = findings.questions(reading), sheet(reading)
        self._rules.object, self._summary.object = rules(inputs), findings.summary(reading)
        self._nodes.object = findings.largest_nodes(reading, inputs)
        update(self._receipt, object=findings.receipt(reading), visible=bool(reading.dataset))


def _welcome(inputs: Inputs) -> str:
    if not inputs.files:
        return _WELCOME
    held = " and ".join(f"{file.name} holds {role}" for role, file in inputs.files.items())
    words = f"{held}. Now drop the flows, or give a file above that role."
    return f'<div class="welcome"><p class="question">{escape(words)}</p></div>'


def _files(upload: Upload) -> str:
    """Each file with its role, and a button that removes it."""
    roles, chips = {file: role for role, file in upload.inputs.files.items()}, ""
    for at, file in enumerate(upload.files):
        role, name = roles.get(file, "aside"), escape(file.name)
        choices = {own: own.capitalize() for own in ROLES}
        if file not in roles:
            choices = {"aside": "Set aside"} | choices
        chips += (
            f'<div class="file {role}"><b class="line" title="{name}">{name}</b>'
            f"{chooser(at, f'Role of {file.name}', choices, role)}"
            f"{link('remove', at, '✕', label=f'Remove {file.name}')}</div>"
        )
    return f'<div class="files">{chips}</div>'


def _clicked_a_file(state: State, action: str, at: int) -> State:
    upload = upload_in(state)
    for file in upload.files[at : at + 1]:
        if action == "remove":
            upload = upload.without(file)
        elif action in ROLES:
            upload = upload.with_role(file, action)
    return state.having(upload, OWNER)

"""Generated use of the app, and what must hold after each step of it."""

import copy
import io
import re
from itertools import zip_longest

import numpy as np
import pandas as pd
import panel as pn
from bokeh.models import Span
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import explorer as ex
from explorer.reading.file import File
from explorer.regions.partitions.cut import Annotations
from explorer.trees.run import Run
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Segments, Select, TickBox
from explorer.ui.controls.dropper import Dropper
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.file_button import FileButton
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.controls.slider import Slider
from explorer.ui.data.upload import upload_in
from explorer.ui.evolve.pins import WaitingPins, pinned
from explorer.ui.shell.address import go_to_stop
from explorer.ui.studies.work import RunStudy
from explorer.ui.style.text import Markup
from tests.ui import files
from tests.ui.visitor import Visitor, links_in, lists_in, parts_in_view
from tests.ui.workers import ALL, manual_workers

_RUN = "data=florentine&method=paper&population=6&generations=8"
_MENU = "data=karate&method=memetic&generations=2&root=0&max_children=8&outline=on"
_FIT = "page=regions&effort=0.02"
STARTS = {
    "evolve": [f"{_RUN}&rival=Paper", _MENU],
    "inside": [f"page=inside&{_RUN}"],
    "game": ["page=game"],
    "compare": [f"page=compare&{_RUN}&runs=2"],
    "navigate": [f"page=navigate&{_RUN}&generation=2"],
    "regions": [f"{_FIT}&data=florentine", f"{_FIT}&data=us-state-flights&min_containment=0.3"],
    "data": ["page=data"],
    "studies": ["page=studies&data=florentine&study=sweep: trees&runs=1&method=paper"
                "&parameter=generations&values=1, 2"],
}  # fmt: skip
# Choices whose work would take long are left out.
_DATA = re.compile(r"Florentine|Karate club|Flights between US states$|\.csv")
_OFFERED = {
    **dict.fromkeys(("Network", "Flows", "Data"), _DATA),
    "Study": re.compile("sweep: trees"),
    "Parameter": re.compile("generations|patience"),
    "Speed": re.compile("^$"),
}
_ENTRIES = {
    "Population": (1, 4, 6), "Elite": (0, 1, 99), "Generations": (0, 3, 8), "Patience": (0, 2),
    "Seed": (0, 1, 2), "Effort": (0.01, 0.02, 0), "Runs": (1, 2), "Values": ("1, 3", "many"),
    "Most children (0: any)": (0, 1, 6), "Nodes": (5, 999), "Value": ("2020", "Ayr", "nothing"),
    "h": (0.2, 0.5, 0.7), "Least share": (0.2, 0.6), "Least flow": (0, 9),
    "Target share": (0.1, 0.9), "Target size": (1, 99_999),
    "First line": ("1", "3", "x"), "Last line": ("20", ""), "Ids end before": ("a", ""),
    "Filter by region or place": ("", "", "a", "nothing"),
}  # fmt: skip
_FILES = (
    ("years.csv", files.BY_YEAR), ("flows.csv", files.FLOWS), ("other.csv", files.ELSEWHERE),
    ("places.csv", files.PLACES), ("groups.csv", files.GROUPS), ("a.png", files.PICTURE),
    ("a.docx", files.WORD), ("a.json", files.SHAPES), ("pins.csv", b"child,parent\n1,0\n"),
    ("trees.hierarchy", files.saved_trees), ("regions.hierarchy", files.saved_regions),
)  # fmt: skip
# These keep what a visitor has unfolded or begun to fill in, which is no part of the state.
_DRAFTS = {
    "Rule",
    "Column",
    "Test",
    "File",
    "Option",
    "Value",
    "Sampler",
    "Nodes",
    "Move under",
    "Title",
    "Source line",
}
_UNFOLDING = {"open", "page", "differences", "captions", "towns", "fold", "more", "save"}
_MOVES = ("back", "back", "forward", "reload", "undo", "redo", "runs", "lesson", "theme")
_EDITS_OF_PINS = {"pin", "unpin", "entries", "discard", "search"}

# Hypothesis's own numbers would mostly be 0 in the few visits that there is time for.
randoms = st.randoms(use_true_random=True)


def _numbers(random):
    return random.randrange(1000), random.randrange(1000)


def _meanwhile(random):
    """Jobs advance in any order and by any amount, and the visitor does not wait for them."""
    events = []
    for _ in range(random.randrange(7)):
        work = "work", random.randrange(9), random.choice([0, 1, 3, ALL, ALL])
        other = random.choice(["cancel", "cancel", "reload", "back", "undo"])
        events += random.choices([work, ("use", *_numbers(random)), (other,)], [6, 2, 2])
    return events


def picture_of(visitor):
    """All that the page shows: its words, its controls and the data of its figures."""
    shown = []
    for part in parts_in_view(visitor.view.layout):
        caption = getattr(part, "caption", "")
        is_shrinking = visitor.tab.state.page == "data" and caption in ("Network", "Seed")
        if caption in _DRAFTS or is_shrinking:
            continue
        if isinstance(part, Markup):
            is_outline = part.object.startswith(('<nav class="crumbs">', "<hr>"))
            shown += [] if is_outline else [part.object]
        elif isinstance(part, Select | Segments | TickBox):
            shown.append((caption, part.chosen, sorted(part.labels), part.disabled))
        elif isinstance(part, EntryBox | Slider):
            shown.append((caption, part.value))
        elif isinstance(part, Button):
            shown.append((part.label, part.disabled))
        elif isinstance(part, NameSearch):
            shown.append((caption, part.shown))
        elif isinstance(part, pn.pane.Bokeh) and part.object:
            shown += _drawn(part.object)
        elif isinstance(part, pn.pane.HoloViews) and part.object is not None:
            elements = part.object.traverse(lambda one: one, lambda one: hasattr(one, "dframe"))
            shown += [repr(one.data) for one in elements if not hasattr(one, "items")]
    return shown


def _drawn(plot):
    drawn = [
        (span.location, span.visible)
        for span in plot.center
        if isinstance(span, Span) and span.visible
    ]
    for glyphs in plot.renderers:
        columns = {name: list(values) for name, values in glyphs.data_source.data.items()}
        if any(columns.values()) and getattr(glyphs.glyph, "size", None) != 0:
            drawn.append(
                {
                    name: _plain(values)
                    for name, values in columns.items()
                    if name != "xs" and name != "ys"
                }
            )
    return drawn


def _plain(values):
    is_numeric = values and isinstance(values[0], float | np.floating)
    return repr(np.round(values, 4).tolist() if is_numeric else values)


def tables_of(visitor):
    names = [name for name in visitor.view.exporters() if name.endswith(".csv")]
    return {name: visitor.export(name) for name in names if name not in ("pairs.csv", "runs.csv")}


def _copy_of(belongings):
    """Another tab of the browser can then be opened without a trace."""
    other = copy.copy(belongings)
    for name in ("listed", "work", "held", "tabs"):
        setattr(other, name, dict(getattr(belongings, name)))
    other.cache = copy.copy(belongings.cache)
    other.cache._by_kind = {kind: dict(own) for kind, own in belongings.cache._by_kind.items()}
    return other


class AppMachine(RuleBasedStateMachine):
    """A step is one thing that a visitor does, and whatever happens while its work is under way."""

    page = "evolve"

    def __init__(self):
        super().__init__()
        self._context = manual_workers()
        self.workers = self._context.__enter__()
        self.visitor = None
        self._made, self._finished, self._is_dark = {}, {}, False
        self._dropped = []

    def teardown(self):
        if self.visitor:
            self.visitor.tab.close()
        self._context.__exit__(None, None, None)

    @initialize(random=randoms)
    def open_the_app(self, random):
        self.visitor = visitor = Visitor(self.workers, random.choice(STARTS[self.page]))
        if self.page == "data":
            visitor.drop("years.csv", files.BY_YEAR)
            visitor.click(random.choice(visitor.scene.reading.questions[0].answers).label)
        visitor.is_patient = False

    @rule(random=randoms)
    def use_the_page(self, random):
        events = [self._first_event(random), *_meanwhile(random)]
        for _ in range(random.randrange(3)):
            events[:0] = [("use", *_numbers(random)), ("wait",)]
        self._step(events)

    @rule(random=randoms)
    def interrupt_the_work(self, random):
        move = random.choice(["cancel", "reload", "reload", "back"])
        self._step([self._first_event(random), (move,)])

    @rule(random=randoms)
    def use_the_page_and_the_browser(self, random):
        move = random.choice(_MOVES)
        self._step([("use", *_numbers(random)), ("wait",), (move,), *_meanwhile(random)])
        if self.visitor.tab.state.page != self.page and random.random() < 0.6:
            self._step([("home",)])

    @rule(random=randoms)
    def use_a_control_and_undo_it(self, random):
        visitor, (at, choice) = self.visitor, _numbers(random)
        history, before = visitor.tab.history, picture_of(visitor)
        self._step([("use", at, choice)])
        if len(visitor.tab.history.past) == len(history.past) + 1:
            is_same_page = visitor.tab.state.page == history.present.page
            self._step([("undo",)])
            assert visitor.tab.state.page == history.present.page
            assert visitor.tab.history.past == history.past
            lists_runs = visitor.tab.state.page in ("compare", "regions", "runs")
            if is_same_page and not lists_runs:
                assert _without_lists(picture_of(visitor)) == _without_lists(before)

    def _first_event(self, random):
        [name] = random.choices(["use", "drop"], [4, 4 if self.page == "data" else 1])
        return name, *_numbers(random)

    def _step(self, events):
        visitor = self.visitor
        had_picture = visitor.scene is not None, visitor.tab.state.page
        for name, *arguments in events:
            note(f"{name} {arguments} at {visitor.query}")
            work, changes = self._owned(), getattr(self, f"_{name}")(*arguments)
            self._check_that_nothing_is_gone(work, changes or ())
        work = self._owned()
        visitor.wait()
        self._check_that_nothing_is_gone(work, ())
        has_stayed = all(event[0] in ("use", "work", "wait", "cancel", "drop") for event in events)
        if has_stayed and had_picture == (True, visitor.tab.state.page):
            assert visitor.scene is not None, "The page has gone blank."
        self._check_the_last_files()
        assert (visitor.address.get("dark") == "on") == self._is_dark, "The theme has changed."
        if visitor.tab.results.stopped:
            visitor.tab.carry_on()
            visitor.wait()
        if visitor.scene is None:
            assert visitor.error or "Nothing to show yet" in visitor.text
            return
        self._check_against_a_fresh_page()
        self._check_the_exports()

    # Events. Each returns the kinds of the visitor's work that it is meant to change.

    def _use(self, at, choice):
        uses = self._uses()
        if not uses:
            return ()
        control, messages = uses[at % len(uses)]
        message = messages[choice % len(messages)]
        note(f"  {getattr(control, 'caption', getattr(control, 'label', ''))} {message}")
        if callable(control):
            return control(message)
        self.visitor.send(control, message)
        if isinstance(control, Markup) and control is getattr(self.visitor.view, "_files", None):
            if message[0] == "remove":
                self._dropped.clear()
            return ("files",)
        if isinstance(control, Markup) and self.visitor.tab.state.page == "data":
            return ("options",)
        if isinstance(control, Markup):
            if message[0] == "take-back":
                return ("edits",)
            return ("pins",) if message[0] in _EDITS_OF_PINS else ()
        return "options", *(["pins"] if getattr(control, "caption", "") == "Move under" else [])

    def _uses(self):
        visitor, uses = self.visitor, []
        for part in parts_in_view(visitor.view.layout):
            if not getattr(part, "disabled", False) and (messages := _messages_for(part)):
                uses.append((part, messages))
        page = visitor.tab.state.page
        if page == "regions" and visitor.scene and visitor.scene.sliced:
            uses.append(
                (lambda row: visitor.tap("region", row), range(len(visitor.scene.dataset.names)))
            )
            if visitor.scene.regions.panel == "table" and not visitor.scene.regions.filter:
                uses += [(self._rename, ["North", "South", ""])] * 2
        if page == "evolve" and visitor.scene and visitor.scene.watched.outline:
            uses += [(self._pin, range(len(visitor.scene.tree.parent)))] * 5
        if page == "game" and visitor.scene:
            count = visitor.scene.board.dataset.network.edge_count
            uses += [(lambda row: visitor.tap_link(row), range(count))] * 6
        return uses

    def _pin(self, node):
        self.visitor.view.does_in_scene(pinned)(node)
        self.visitor.go_on()
        return ("pins",)

    def _rename(self, name):
        if self.visitor.scene.is_final and self.visitor.scene.sliced.asked.cut.rule is None:
            self.visitor.rename(min(self.visitor.scene.partition.members), name)
        return ("names",)

    def _drop(self, at, choice):
        visitor = self.visitor
        name, data = _FILES[choice % len(_FILES)]
        data = data() if callable(data) else data
        if visitor.tab.state.page == "data":
            together = {name: data} | ({} if at % 3 else {"places.csv": files.PLACES})
            self._dropped += [own for own in together if own.endswith((".csv", ".json"))]
            visitor.drop_together(together)
        elif visitor.all(Dropper):
            visitor.drop(name, data)
        elif buttons := visitor.all(FileButton):
            visitor.give(buttons[at % len(buttons)].label, name, data)

    def _work(self, at, steps):
        self.visitor.work(at, steps)

    def _owned(self):
        state = self.visitor.tab.state
        upload, owned = upload_in(state), [key for key in state.parts if key[1] is not None]
        return {
            "names": {key: dict(state.of(*key).names) for key in owned if key[0] is Annotations},
            "edits": {
                (key, edit): True
                for key in owned
                if key[0] is Annotations
                for edit in state.of(*key).edits
            },
            "pins": {key: state.of(*key) for key in owned if key[0] is WaitingPins},
            "options": upload.inputs,
        }

    def _theme(self):
        self.visitor.click("Dark theme")
        self._is_dark = not self._is_dark

    def _wait(self):
        self.visitor.wait()

    def _cancel(self):
        self.visitor.cancel()
        self._dropped.clear()

    def _reload(self):
        self.visitor.reload()

    def _back(self):
        self.visitor.back()

    def _forward(self):
        self.visitor.forward()

    def _undo(self):
        self.visitor.press("undo")
        self._dropped.clear()
        return "names", "edits", "pins", "options"

    def _redo(self):
        self.visitor.press("redo")
        self._dropped.clear()
        return "names", "edits", "pins", "options"

    def _runs(self):
        self.visitor.open("runs")

    def _home(self):
        self.visitor.open(self.page)

    def _lesson(self):
        go_to_stop(self.visitor.tab, "Take the tour", 1)
        self.visitor.go_on()

    # What must hold

    def _check_that_nothing_is_gone(self, before, meant):
        visitor, now = self.visitor, self._owned()
        went_back = bool(visitor.tab.history.future)  # refused work is one Redo away
        for kind in ("names", "edits", "pins"):
            if kind not in meant and not went_back:
                assert before[kind].items() <= now[kind].items(), f"The {kind} have changed."
        inputs, upload = before["options"], upload_in(visitor.tab.state)
        if inputs.flows and not went_back and "names" not in meant and "files" not in meant:
            kept = [own for own in (upload.inputs, *upload.replaced) if own.flows is inputs.flows]
            assert kept, "An upload is gone."
            answers = {
                one for one in inputs.options if one[0] not in ("key", "layer", "crs", "name")
            }
            assert "options" in meant or any(answers <= set(own.options) for own in kept)
        for key, (_, result, _) in visitor.belongings.listed.items():
            progress = len(result.records) if isinstance(result, Run) else result.is_final
            assert progress >= self._made.get(key, 0), "A run has become shorter."
            self._made[key] = progress
        assert self._made.keys() == visitor.belongings.listed.keys()
        studies = visitor.belongings.cache.of_kind(RunStudy)
        assert all(studies.get(key) is study for key, study in self._finished.items()), (
            "A study is gone."
        )
        self._finished = {key: own for key, own in studies.items() if own.findings is not None}

    def _check_the_last_files(self):
        kept = {file.name for file in upload_in(self.visitor.tab.state).files}
        assert set(self._dropped[-4:]) <= kept, "A file is gone."

    def _check_against_a_fresh_page(self):
        visitor = self.visitor
        fresh = Visitor(self.workers, visitor.query, _copy_of(visitor.belongings))
        try:
            assert (fresh.error, fresh.query) == ("", visitor.query), (fresh.error, fresh.query)
            for theirs, ours in zip_longest(picture_of(fresh), picture_of(visitor)):
                assert theirs == ours, f"A fresh page has\n{theirs}\nin place of\n{ours}"
            assert tables_of(fresh) == tables_of(visitor)
        finally:
            fresh.tab.close()

    def _check_the_exports(self):
        visitor, page = self.visitor, self.visitor.tab.state.page
        if page in ("evolve", "navigate"):
            drawn = visitor.sources("to_x")[0].data
            at = {
                (x, y): name
                for name, x, y in zip(drawn["name"], drawn["x"], drawn["y"], strict=True)
            }
            above = [at[point] for point in zip(drawn["to_x"], drawn["to_y"], strict=True)]
            nodes = _table(visitor, "nodes.csv")
            names = nodes.set_index("node")["name"]
            assert nodes["parent"].map(names).fillna(nodes["name"]).tolist() == above
        if page == "evolve":
            run, address = _saved(visitor), visitor.address
            assert run.last_generation == int(address.get("reached", address["generation"]))
            tree = run.tree(int(address["generation"]))
            assert set(tree.id_edges()) == set(
                _table(visitor, "tree.csv").itertuples(index=False, name=None)
            )
        if page == "regions":
            drawn, table = visitor.sources("region")[0].data, _table(visitor, "regions.csv")
            shown = dict(zip(drawn["name"], drawn["region_name"], strict=True))
            exported = dict(zip(table["name"], table["region_name"].fillna(""), strict=True))
            assert {name: own for name, own in shown.items() if own}.items() <= exported.items()
            if not {"drill", "period"} & visitor.address.keys():
                assert ex.cut_regions(_saved(visitor)).place_labels.tolist() == drawn["region_name"]


def _table(visitor, name):
    return pd.read_csv(io.BytesIO(visitor.export(name)), dtype=str)


def _saved(visitor):
    return ex.reopen(File("run.hierarchy", visitor.export("run.hierarchy")))


def _without_lists(picture):
    """The list of data sets grows, and Undo takes nothing off it."""
    return [part[:2] if isinstance(part, tuple) else part for part in picture]


def _messages_for(part):
    caption = getattr(part, "caption", "")
    if isinstance(part, Select | Segments | TickBox):
        offered = _OFFERED.get(caption) if isinstance(part, Select) else None
        return [label for label in part.labels if not offered or offered.search(label)]
    if isinstance(part, EntryBox):
        values = _ENTRIES.get(
            caption, {"whole": (1, 2, 3, 7), "decimal": (0.1, 0.5), "text": ()}[part.kind]
        )
        low, high = part.start or 0, part.end or np.inf
        return [[value, True] for value in values if part.kind == "text" or low <= value <= high]
    if isinstance(part, Slider):
        return [part.start, part.end, part.end // 2, part.end // 5 + 1]
    if isinstance(part, Button):
        return [] if part.variant == "toggle" or part.label.startswith("Fetch") else ["click"]
    if isinstance(part, NameSearch):
        return [] if caption == "Find by name" else [0, 3, 5, ""]
    if isinstance(part, Markup):
        is_outline = part.object.startswith('<nav class="crumbs">')
        links = [[action, at] for action, at, _ in links_in(part)]
        for at, _, actions, _ in lists_in(part):
            links += [[action, at] for action in actions.values()]
        is_listed = any(action == "save" for action, _ in links)
        return (
            []
            if is_outline
            else [
                one for one in links if one[0] not in _UNFOLDING or (is_listed and one[0] == "open")
            ]
        )
    return []

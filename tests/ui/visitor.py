"""A visitor without a browser. It sends the real controls the messages that a browser would."""

import re
from base64 import b64encode
from html import unescape
from urllib.parse import parse_qsl

import panel as pn
from bokeh.models import ColumnDataSource

from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Segments, Select, TickBox
from explorer.ui.controls.dropper import Dropper
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.file_button import FileButton
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.controls.slider import Slider
from explorer.ui.controls.transport import Pacer
from explorer.ui.shell.address import open_address
from explorer.ui.shell.frame import Frame
from explorer.ui.shell.pages import PAGES
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.tab import Tab
from explorer.ui.style.text import Markup

_LINK = re.compile(r'<button([^>]*?)data-action="(.+?)" data-node="(\d+)"([^>]*)>(.*?)</button>')
_LIST = re.compile(r'<select data-action="" data-node="(\d+)".*?aria-label="(.*?)">(.*?)</select>')
_OPTION = re.compile(r'<option value="(.*?)"( selected)?>(.*?)</option>')


def parts_in_view(layout):
    styles = layout.styles
    if layout.visible and styles.get("visibility") != "hidden":
        yield layout
        for part in getattr(layout, "objects", ()):
            yield from parts_in_view(part)


def links_in(markup):
    """The action, the number and the words of each link that is not disabled."""
    for before, action, number, after, words in _LINK.findall(markup.object):
        if "disabled" not in before + after:
            label = re.search('(?:aria-label|title)="(.*?)"', after)
            yield action, int(number), unescape(label[1] if label else words)


def lists_in(markup):
    """Each list's number and label, its actions by their words, and the words on show."""
    for number, label, options in _LIST.findall(markup.object):
        found = _OPTION.findall(options)
        [shown] = [words for _, is_selected, words in found if is_selected]
        yield int(number), unescape(label), {words: action for action, _, words in found}, shown


class Visitor:
    """With `workers`, each use of a control waits for all work, unless `is_patient` is off."""

    def __init__(self, workers, query="", belongings=None, is_patient=True):
        self.workers, self.belongings = workers, belongings or Belongings()
        self.is_patient = is_patient
        self._entries, self._at = [(query, None)], 0
        self._load()

    # The browser

    @property
    def query(self):
        return self._entries[self._at][0]

    @property
    def address(self):
        return dict(parse_qsl(self.query))

    def _load(self):
        self.tab = Tab(PAGES, self.belongings)
        open_address(self.tab, self.address)
        self.frame, self._unfolded = Frame(self.tab, ""), set()
        self._step = self.frame.window.step
        if key := self._entries[self._at][1]:
            self.frame.window._handle_msg(["reload", key])
        self.go_on()

    def reload(self):
        self.tab.close()
        self._load()

    def back(self, steps=1):
        if 0 <= self._at - steps < len(self._entries):
            self._at -= steps
            self.frame.window._handle_msg(["address", self.query])
            self.go_on()

    def forward(self):
        self.back(-1)

    def press(self, key):
        self.frame.window._handle_msg(["key", key])
        self.go_on()

    def go_on(self):
        self._follow()
        if self.is_patient:
            self.wait()

    def _follow(self):
        window = self.frame.window
        if window.step != self._step:
            self._step, self._at = window.step, self._at + 1
            self._entries[self._at :] = [None]
        self._entries[self._at] = window.query, window.key
        for button in self.all(Button):
            if button.variant == "toggle" and button not in self._unfolded:
                self._unfolded.add(button)
                button._handle_msg("click")

    def poll(self):
        """A second passes."""
        self.workers.now += 1
        self.tab.jobs.poll()
        for pacer in self.all(Pacer):
            pacer._handle_msg(pacer.sent)
        self._follow()

    def work(self, at=0, steps=float("inf")):
        self.workers.advance(at, steps)
        self.poll()

    def wait(self, until=bool):
        for _ in range(2000):
            if until() or not self.tab.jobs.busy:
                return
            self.work(-1)
        raise AssertionError("The page never comes to rest.")

    def work_a_little(self, until):
        """Take single steps, in all jobs by turns."""
        for turn in range(5000):
            if until():
                return
            self.work(turn, 1)
        raise AssertionError(f"That never came. The page says: {self.text}")

    # What is on the page

    @property
    def view(self):
        return self.frame.views[self.tab.state.page]

    @property
    def scene(self):
        return self.tab.scene

    def all(self, kind, within=None):
        return [one for one in parts_in_view(within or self.frame.page) if isinstance(one, kind)]

    @property
    def text(self):
        markup = " ".join(one.object for one in self.all(Markup))
        return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())

    @property
    def error(self):
        return self.tab.jobs.error

    def sources(self, column):
        """The sources with that column, figure by figure."""
        plots = [pane.object for pane in self.all(pn.pane.Bokeh) if pane.object]
        found = (
            getattr(glyphs, "data_source", None) for plot in plots for glyphs in plot.renderers
        )
        sources = (one for one in found if isinstance(one, ColumnDataSource))
        return list(dict.fromkeys(one for one in sources if column in one.data))

    def control(self, caption, nth=0):
        controls = self.all(Select | TickBox | EntryBox | Slider | NameSearch)
        return [one for one in controls if one.caption == caption][nth]

    def export(self, name):
        return self.view.exporters()[name]()().data

    # Using it

    def send(self, control, message):
        control._handle_msg(message)
        self.go_on()

    def click(self, words):
        for button in self.all(Button):
            if button.label == words and not button.disabled:
                return self.send(button, "click")
        for segments in self.all(Segments):
            if words in segments.labels:
                return self.send(segments, words)
        for markup in self.all(Markup):
            for action, number, label in links_in(markup):
                if label == words:
                    return self.send(markup, [action, number])
        raise AssertionError(f"There is no {words!r} to click. The page says: {self.text}")

    def open(self, page):
        self.click(self.tab.pages[page].title)

    def cancel(self):
        self.tab.cancel()
        self.go_on()

    def pick(self, caption, label, nth=0):
        control = self.control(caption, nth)
        assert label in control.labels, control.labels
        self.send(control, label)

    def type(self, caption, value, nth=0):
        boxes = [box for box in self.all(EntryBox) if box.caption == caption]
        self.send(boxes[nth], [value, True])

    def slide(self, caption, value):
        self.send(next(one for one in self.all(Slider) if one.caption == caption), value)

    def find(self, caption, name):
        self.send(self.control(caption), [name])

    def tap(self, column, row):
        """Click a glyph of the first figure whose source has that column."""
        self.sources(column)[0].selected.indices = [row]
        self.go_on()

    def tap_link(self, row):
        self.sources("x0")[-1].selected.indices = [row]
        self.go_on()

    def choose(self, label, words):
        """Pick in a list that is part of some markup."""
        for markup in self.all(Markup):
            for number, own, actions, _ in lists_in(markup):
                if own == label:
                    return self.send(markup, [actions[words], number])
        raise AssertionError(f"There is no list {label!r}. The page says: {self.text}")

    def drop(self, name, data):
        self.drop_together({name: data})

    def drop_together(self, files):
        [dropper] = self.all(Dropper)
        # The messages come in reverse, since Panel does not keep their order.
        halves = [
            ["chunk", "drop", number, name, start, b64encode(half).decode()]
            for number, (name, data) in enumerate(files.items())
            for start, half in ((0, data[:5]), (5, data[5:]))
        ]
        for message in [["end", "drop", len(halves)], *halves[:0:-1]]:
            dropper._handle_msg(message)
        self.send(dropper, halves[0])

    def give(self, label, name, data):
        [button] = [one for one in self.all(FileButton) if one.label == label]
        self.send(button, [name, b64encode(data).decode()])

    def rename(self, region, name):
        """Open a region's row in the table, type its name, and close the row."""
        self.click("Table")
        table = next(
            one for one in self.all(Markup, self.view.layout) if 'class="name"' in one.object
        )
        if not (self.scene.selection and self.scene.selection.region == region):
            self.send(table, ["open", region])
        self.type("Name", name)
        self.send(table, ["open", region])

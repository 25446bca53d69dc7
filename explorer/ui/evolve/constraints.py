"""The controls for a menu's constraints."""

from functools import partial
from typing import Any

from explorer.declaring import declared
from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.node_rows import read_kept, read_visits
from explorer.trees.menus.constraining import node_numbers
from explorer.trees.node_tables import Rows
from explorer.trees.settings import Settings
from explorer.ui.controls.file_button import MAX_BYTES, FileButton
from explorer.ui.controls.layout import bind, number, on_input, segmented, select, toolbar
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.style.text import Markup, counted, link
from explorer.ui.trees.watching import UNLIMITED, Evolution

_DECLARED = declared(Settings)


class ConstraintControls:
    """`bar` shows the constraints of the run on show. A change starts the run again."""

    def __init__(self, evolution: Evolution, jobs: Jobs) -> None:
        self._evolution, self._jobs = evolution, jobs
        follows = _DECLARED["follow_links"]
        self._root = NameSearch(_DECLARED["root"].label, self._pick_root)
        self._cap = number(f"{_DECLARED['max_children'].label} (0: any)", 0, 175, start=0)
        self._links = select(
            follows.label, dict(zip(follows.captions, (False, True), strict=True)), 160
        )
        self._tables = Markup(
            on_click=lambda name, _: self._drop(name), sizing_mode="fixed", margin=(6, 5)
        )
        side = segmented({"Curves": False, "Outline": True})
        bind(side, evolution, "shows_outline", partial(setattr, evolution, "shows_outline"))
        self.bar = toolbar(
            self._root,
            self._cap,
            self._links,
            FileButton("Pins from a file", partial(self._read, "keep")),
            FileButton("Visits from a file", partial(self._read, "visits")),
            side,
            self._tables,
        )
        self._show()
        evolution.param.watch(self._show, ["settings", "dataset"])
        on_input(
            self._cap,
            lambda: evolution.settings.max_children or 0,
            lambda cap: self._change("max_children", cap or None),
        )
        on_input(
            self._links,
            lambda: evolution.settings.follow_links,
            partial(self._change, "follow_links"),
        )

    def _show(self, *_: Any) -> None:
        settings, dataset = self._evolution.settings, self._evolution.dataset
        self._cap.value, self._links.value = settings.max_children or 0, settings.follow_links
        shown = settings.root or ""
        if dataset:
            self._root.offer(dataset.names, dataset.flows.ids)
            if settings.root in dataset.flows.ids:
                shown = dataset.names[dataset.flows.ids.index(settings.root)]
        self._root.shown = shown
        chips = []
        if settings.keep:
            pins = counted(len(settings.keep), "pin")
            chips.append(link("keep", 0, f"{pins} ×", "chip", f"Drop {pins}"))
        if settings.visits is not None:
            visits = f"{counted(len(settings.visits), 'row')} of visits"
            chips.append(link("visits", 0, f"{visits} ×", "chip", f"Drop the {visits}"))
        if settings.constraints:
            chips.append(link("all", 0, "Clear all", "chip"))
        self._tables.object = "".join(chips)

    def _pick_root(self, node: int | None) -> None:
        dataset = self._evolution.dataset
        root = None if node is None or dataset is None else dataset.flows.ids[node]
        if root != self._evolution.settings.root:
            self._change("root", root)

    def _drop(self, name: str) -> None:
        if name in ("keep", "visits"):
            self._change(name, None)
        elif name == "all":
            self._jobs.error = ""
            if self._evolution.rival == UNLIMITED:  # it would be this very run
                self._evolution.race("")
            self._evolution.restart(settings=self._evolution.settings.unconstrained())

    def _read(self, name: str, file: File | None) -> None:
        dataset = self._evolution.dataset
        if file is None:
            self._jobs.error = f"Such a file is limited to {MAX_BYTES // 10**6} MB."
            return
        if dataset is None:
            return

        def read(_: object) -> Rows:
            rows = read_kept(file, node_numbers(dataset)) if name == "keep" else read_visits(file)
            return Rows.of(rows, file.name)

        def take(rows: Rows) -> None:
            try:
                self._evolution.restart_if_feasible(self._evolution.settings.changed(name, rows))
            except ExplorerError as error:
                self._jobs.error = str(error)

        self._jobs.start(self, read, take, "Reading the file")

    def _change(self, name: str, value: Any) -> None:
        try:
            settings = self._evolution.settings.changed(name, value)
        except ExplorerError as error:
            self._jobs.error = str(error)
        else:
            self._jobs.error = ""
            self._evolution.restart(settings=settings)
        self._show()

"""Taking away what is on show."""

import base64
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from panel.custom import JSComponent

from explorer.exports.exporters import Exporter, Exporters
from explorer.ui.controls.menu import Menu
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.style.text import link
from explorer.writing import Content

_TITLES = {
    "nodes": "Nodes, with measures and positions",
    "history": "Scores by generation",
    "next-pins": "Pins with your waiting changes",
    "regions": "Regions of the places, and shapes",
    "region-table": "Table of regions",
    "region-flows": "Flows between regions",
    "compared-table": "Table of the compared groups",
    "differences": "Who differs",
    "moves": "Who moved over time",
    "periods": "Regions by period",
    "period-table": "Table of regions by period",
    "pairs": "Observed and fitted flows",
    "linkage": "SciPy linkage",
    "summary": "Summary of the whole run",
    "replay": "A page that plays it offline",
    "run": "The run, to reopen later",
    "how-many": "How many regions",
}
_FORMATS = {
    ".md": "Markdown",
    ".yml": "MkDocs",
    ".nwk": "Newick",
    ".graphml": "GraphML",
    ".geojson": "GeoJSON",
    ".hierarchy": "Save",
}


class Downloads(JSComponent):
    """Makes a file in the background, and hands it to the browser."""

    _esm = """
    export function render({ model }) {
      model.on("msg:custom", ({ name, data }) => {
        const text = atob(data), bytes = new Uint8Array(text.length)
        for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
        const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }))
        Object.assign(document.createElement("a"), { href, download: name }).click()
        setTimeout(() => URL.revokeObjectURL(href), 60_000)
      })
      return document.createElement("span")
    }
    """

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(margin=0, width=0)
        self._jobs = jobs

    def send(self, name: str, exporter: Exporter) -> None:
        jobs = self._jobs

        def deliver(content: Content) -> None:
            self._send_msg({"name": name, "data": base64.b64encode(content.data).decode()})
            jobs.notice = content.notice and f"{name}: {content.notice}"

        def make(_: object) -> None:
            write = exporter()
            jobs.start((self, name), lambda _: write(), deliver, f"Making {name}", is_kept=False)

        jobs.param.update(error="", notice="")
        jobs.start(
            (self, name), lambda _: _load_printing(name), make, f"Making {name}", is_kept=False
        )


def _load_printing(name: str) -> None:
    """matplotlib takes a second to load, which the thread that draws must not spend."""
    if name.endswith((".svg", ".png", ".pdf")):
        import explorer.exports.printing.figures  # noqa: F401


def export_menu(exporters: Callable[[], Exporters], downloads: Downloads, style: str) -> Any:
    shown: Exporters = {}

    def rows() -> str:
        shown.clear()
        shown.update(exporters())
        formats: dict[str, list[str]] = {}
        for number, name in enumerate(shown):
            path = PurePosixPath(name)
            text = _FORMATS.get(path.suffix, path.suffix[1:].upper())
            formats.setdefault(path.stem, []).append(link("pick", number, text, "chip", name))
        cells = (
            f"<tr><td>{_TITLES.get(stem, stem.capitalize().replace('-', ' '))}</td>"
            f"<td>{''.join(links)}</td></tr>"
            for stem, links in formats.items()
        )
        return (
            f"<table>{''.join(cells)}</table>" if shown else "There is nothing to export here yet."
        )

    def pick(number: int) -> None:
        if number < len(shown):
            name = list(shown)[number]
            downloads.send(name, shown[name])

    return Menu("Export", rows, pick, style)

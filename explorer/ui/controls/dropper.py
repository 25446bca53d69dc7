"""A place to drop a file."""

from collections.abc import Callable
from functools import partial

import panel as pn

from explorer.errors import ExplorerError
from explorer.plots import palette
from explorer.reading.file import MAX_BYTES, File
from explorer.ui.private import ChunkDropper
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.theme import themed
from explorer.ui.updates import batched

_STYLE = f"""
.filepond--root {{ margin: 0; }}
.filepond--root .filepond--drop-label {{ min-height: 52px; }}
.filepond--panel-root {{ display: none; }}
.filepond--root, .filepond--drop-label {{ color: {themed(palette.INK)} !important;
  background: none !important; border: 0 !important; }}
"""


def drop_area(tab: Tab, errand: Callable[[File, State, Results], State | None]) -> pn.Column:
    """It is empty again after each file, so that it never names one that was refused."""

    def take(name: str, data: bytes) -> None:
        area.objects = [_Dropper(take)]
        try:
            tab.attempt(partial(errand, File(name, data)))
        except ExplorerError as too_large:
            tab.results.tell(error=str(too_large))

    area = pn.Column(_Dropper(take), sizing_mode="stretch_width", margin=0)
    return area


class _Dropper(ChunkDropper):
    """Hands each file over as bytes, and keeps none. The browser refuses one past the limit."""

    def __init__(self, on_file: Callable[[str, bytes], object]) -> None:
        super().__init__(
            max_file_size=f"{MAX_BYTES // 10**6}MB", previews=[], layout="compact",
            chunk_size=2**22,
            sizing_mode="stretch_width", min_height=56, margin=(4, 10, 10, 10),
            stylesheets=[_STYLE],
            styles={"outline": f"2px dashed {themed(palette.LINK)}", "border-radius": "8px"},
        )  # fmt: skip
        self._on_file = on_file
        self._chunks: dict[str, list[bytes]] = {}

    @batched()
    def on_chunk(self, name: str, number: int, count: int, data: bytes) -> None:
        # The server holds to the limit too, and to one file at a time.
        chunks = self._chunks.get(name, []) if number > 1 else []
        if sum(map(len, chunks)) <= MAX_BYTES:
            chunks.append(data)
        self._chunks = {name: chunks}
        if number == count:
            self._chunks = {}
            self._on_file(name.replace("\\", "/").rpartition("/")[2], b"".join(chunks))

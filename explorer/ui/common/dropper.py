"""A place to drop a file."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel.models.file_dropper  # its script must be in the page before a dropper is

from explorer.plots import palette
from explorer.reading.file import MAX_BYTES
from explorer.ui.common.theme import themed

_STYLE = f"""
.filepond--root {{ margin: 0; }}
.filepond--root .filepond--drop-label {{ min-height: 52px; }}
.filepond--panel-root {{ display: none; }}
.filepond--root, .filepond--drop-label {{ color: {themed(palette.INK)} !important;
  background: none !important; border: 0 !important; }}
"""


class Dropper(pn.widgets.FileDropper):
    """Hands each file over as bytes, and keeps none. The browser refuses one past the limit."""

    _file_buffer: dict[str, list[bytes]]

    def __init__(
        self,
        on_file: Callable[[str, bytes], object],
        on_remove: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(
            max_file_size=f"{MAX_BYTES // 10**6}MB", previews=[], layout="compact",
            chunk_size=2**22,
            sizing_mode="stretch_width", min_height=56, margin=(4, 10, 10, 10),
            stylesheets=[_STYLE],
            styles={"outline": f"2px dashed {themed(palette.LINK)}", "border-radius": "8px"},
        )  # fmt: skip
        self._on_file, self._on_remove, self._name = on_file, on_remove, ""

    @pn.io.hold()
    def _process_event(self, event: Any) -> None:
        name = event.data["name"]
        if event.event_name == "delete_event":
            if name == self._name:
                self._on_remove()
            return
        # The server holds to the limit too, and to one file at a time.
        chunks = self._file_buffer.get(name, []) if event.data["chunk"] > 1 else []
        if sum(map(len, chunks)) <= MAX_BYTES:
            chunks.append(bytes(event.data["data"]))
        self._file_buffer = {name: chunks}
        if event.data["chunk"] == event.data["total_chunks"]:
            self._file_buffer, self._name = {}, name
            self._on_file(name.replace("\\", "/").rpartition("/")[2], b"".join(chunks))

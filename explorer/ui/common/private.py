"""Every use of Panel's private parts. They may change with any version, hence its upper bound."""

from typing import Any

import panel as pn
import panel.models.file_dropper  # its script must be in the page before a dropper is


def answer_at_once(widget: Any) -> None:
    """Panel would wait 50 ms for a further change."""
    widget._debounce = 1


def is_extension_loaded() -> bool:
    return bool(pn.extension._loaded)


class NotebookColumn(pn.Column):
    """A layout whose controls are all heard in a notebook.

    The browser sends several changes in one message. Panel leaves the document on hold after a
    figure's callback, which would swallow the changes that follow it.
    """

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        def release(_: Any) -> None:
            pn.io.push_notebook(self)
            doc.unhold()

        if comm is not None:
            doc.on_change(release)
        return super()._get_model(doc, root, parent, comm)


class ChunkDropper(pn.widgets.FileDropper):
    """Panel's dropper keeps every file, of any size. This one hands on each chunk instead."""

    def _process_event(self, event: Any) -> None:
        if event.event_name != "delete_event":
            data = event.data
            self.on_chunk(data["name"], data["chunk"], data["total_chunks"], bytes(data["data"]))

    def on_chunk(self, name: str, number: int, count: int, data: bytes) -> None:
        """Chunks count from 1."""
        raise NotImplementedError

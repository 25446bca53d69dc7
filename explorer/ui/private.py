"""Every use of Panel's and Bokeh's private parts. They may change, hence the upper bounds."""

import secrets
from functools import partial
from typing import Any

import panel as pn
from bokeh.core.serialization import Serialized
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from bokeh.document.json import PatchJson
from bokeh.settings import settings
from panel.custom import JSComponent


def is_extension_loaded() -> bool:
    return bool(pn.extension._loaded)


def sign_sessions() -> None:
    """For a server that has yet to read Bokeh's settings, whose key is cached on import."""
    settings.sign_sessions = True
    settings._secret_key_bytes = settings.secret_key_bytes() or secrets.token_hex().encode()


class NotebookColumn(pn.Column):
    """A layout whose controls are all heard in a notebook, and in the order of their use."""

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        if comm is not None:
            doc.apply_json_patch = partial(self._apply_one_by_one, doc)
        return super()._get_model(doc, root, parent, comm)

    def _apply_one_by_one(self, doc: Document, patch: Serialized[Any], setter: Any = None) -> None:
        """The browser sends several changes in one message, and Panel holds them all back.

        A click among them would then come first, and its answer would take the rest with it.
        """
        for event in patch.content["events"]:
            doc.hold()
            one = Serialized(PatchJson(events=[event]), patch.buffers)
            Document.apply_json_patch(doc, one, setter=setter)
            doc.unhold()
            pn.io.push_notebook(self)


class NotebookLink(JSComponent):
    """Keeps a notebook's browser in step with Python.

    Panel 1.9's sends back what Python has set, so late that it would pass for the user's entries.
    And after a reload it shows the cell's output as it first was.
    """

    _esm = """
    export function render({ model, view }) {
      for (const root of view.model.document.roots()) {
        if (!root.type.endsWith(".CommManager")) continue
        const send = root._document_changed.bind(root)
        root._document_changed = (event) => { if (event.sync) send(event) }
        const greet = (tries) => {
          if (root._client_comm?.connected !== false) model.send_msg(root.plot_id)
          else if (tries) setTimeout(greet, 200, tries - 1)
        }
        greet(50)
      }
      return document.createElement("span")
    }
    """

    def __init__(self) -> None:
        super().__init__(margin=0, width=0)
        self._drawn: set[str] = set()

    def _handle_msg(self, output: str) -> None:
        if output in self._drawn:  # send all models as if new; the browser updates those it knows
            _, root, doc, _ = pn.state._views[output]
            doc.models._new_models.update(doc.models)
            doc.callbacks.trigger_on_change(MessageSentEvent(doc, "models", root))
            pn.io.push_notebook(self)
        self._drawn.add(output)

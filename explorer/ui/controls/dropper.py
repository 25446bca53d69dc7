"""A place to drop files."""

from base64 import b64decode
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.reading.file import MAX_BYTES, File
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.theme import sized, themed
from explorer.ui.updates import batched

_MOST_FILES, _MOST_MESSAGES = 20, 200
_UNREADABLE = "That cannot be read. If it is a folder, zip it."
_TOO_MUCH = f"That is past the limit of {MAX_BYTES >> 20} MB, or {_MOST_FILES} files, at a time."
_STYLE = f"""
div, button {{ width: 100% !important; height: 100% !important; }}
button {{ font: {sized(15)} {FONT}; color: {themed(palette.INK)}; background: none; cursor: pointer;
  border: 2px dashed {themed(palette.LINK)}; border-radius: 8px; }}
button:hover, button.ready {{ border-color: {themed(palette.BEST)}; background: #56b4e922; }}
"""


class _Chunk(NamedTuple):
    """A part of the file with this `number` in its drop, from the byte `start` on."""

    number: int
    name: str
    start: int
    data: bytes


def drop_area(tab: Tab, errand: Callable[[File, State, Results], State | None]) -> "Dropper":
    """For one file at a time."""

    def with_first(files: list[File], state: State, results: Results) -> State | None:
        return errand(files[0], state, results)

    return Dropper(tab, with_first, label="Drop a file here, or browse", height=56)


class Dropper(JSComponent):
    """Hands over the files of one drop together, and keeps none.

    Panel's dropper keeps every file, and does not tell which came together.
    """

    label = param.String("")
    takes_several = param.Boolean(False)
    limits = param.List([MAX_BYTES, _MOST_FILES], constant=True)

    _stylesheets: ClassVar = [_STYLE]
    _esm = """
    export function render({ model }) {
      const box = document.createElement("div"), CHUNK = 2 ** 22
      box.innerHTML = "<button></button><input type=file hidden class=dropper>"
      const [button, input] = box.children, [mostBytes, mostFiles] = model.limits
      const follow = () => { button.textContent = model.label }
      const encoded = (blob) => new Promise((resolve, reject) => {
        const reader = Object.assign(new FileReader(), { onerror: reject })
        reader.onload = () => resolve(blob.size ? reader.result.split(",").at(-1) : "")
        reader.readAsDataURL(blob)
      })
      const send = async (files) => {
        const size = files.reduce((sum, file) => sum + file.size, 0)
        if (size > mostBytes || files.length > mostFiles) return model.send_msg(["too much"])
        const drop = `${Math.random()}`
        let count = 0
        for (const [number, file] of files.entries()) {
          button.textContent = `Sending ${file.name}…`
          for (let at = 0; at == 0 || at < file.size; at += CHUNK, count++) {
            const data = await encoded(file.slice(at, at + CHUNK))
            model.send_msg(["chunk", drop, number, file.name, at, data])
          }
        }
        model.send_msg(["end", drop, count])
      }
      let queue = Promise.resolve()
      const take = (...files) => {
        if (!files.length) return
        queue = queue.then(() => send(model.takes_several ? files : [files[0]]))
          .catch(() => model.send_msg(["unreadable"])).then(follow)
      }
      input.multiple = model.takes_several
      input.onchange = () => { take(...input.files); input.value = "" }
      button.onclick = () => input.click()
      // A file that misses the box would make the browser leave the app.
      const hear = (event) => {
        if (!button.offsetParent || !event.dataTransfer.types.includes("Files")) return
        event.preventDefault()
        button.classList.toggle("ready", event.type == "dragover")
        if (event.type == "drop") take(...event.dataTransfer.files)
      }
      const types = ["dragover", "dragleave", "drop"]
      types.forEach(type => addEventListener(type, hear))
      model.on("remove", () => types.forEach(type => removeEventListener(type, hear)))
      model.on("label", follow)
      follow()
      return box
    }
    """

    def __init__(
        self, tab: Tab, errand: Callable[[list[File], State, Results], State | None], **params: Any
    ) -> None:
        super().__init__(**{"sizing_mode": "stretch_width", "margin": (4, 10, 10, 10)} | params)
        self._tab, self._errand = tab, errand
        self._chunks: dict[str, list[_Chunk]] = {}
        self._counts: dict[str, int] = {}

    @batched()
    def _handle_msg(self, message: list[Any]) -> None:
        """Panel may deliver messages out of order, so a drop is whole once its count is reached."""
        kind, *parts = message
        if kind == "chunk":
            drop, number, name, start, data = parts
            chunk = _Chunk(int(number), str(name), int(start), b64decode(data))
            self._chunks.setdefault(drop, []).append(chunk)
        elif kind == "end":
            drop, self._counts[parts[0]] = parts
        else:
            return self._refuse(_TOO_MUCH if kind == "too much" else _UNREADABLE)
        # The server holds to the limits too.
        waiting = [chunk for own in self._chunks.values() for chunk in own]
        size, count = sum(len(chunk.data) for chunk in waiting), len(waiting) + len(self._counts)
        if size > MAX_BYTES or count > _MOST_MESSAGES:
            return self._refuse(_TOO_MUCH)
        if drop in self._chunks and len(self._chunks[drop]) == self._counts.get(drop):
            del self._counts[drop]
            files = _files(self._chunks.pop(drop))
            if len(files) > _MOST_FILES:
                return self._refuse(_TOO_MUCH)
            self._tab.attempt(partial(self._errand, files))
        return None

    def _refuse(self, reason: str) -> None:
        self._chunks.clear()
        self._counts.clear()
        self._tab.results.tell(error=reason)


def _files(chunks: list[_Chunk]) -> list[File]:
    files = []
    for (_, path), own in groupby(sorted(chunks), key=lambda chunk: (chunk.number, chunk.name)):
        name = path.replace("\\", "/").rpartition("/")[2]
        files.append(File(name, b"".join(chunk.data for chunk in own)))
    return files

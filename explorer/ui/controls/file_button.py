"""A button that asks for a small file."""

from base64 import b64decode
from collections.abc import Callable
from typing import ClassVar

import param
from panel.custom import JSComponent

from explorer.reading.file import File
from explorer.ui.controls.button import BUTTON_STYLE
from explorer.ui.updates import batched

MAX_BYTES = 5_000_000  # it travels as one message


class FileButton(JSComponent):
    """`on_file` gets the file, or None for one past the limit, which the browser does not send."""

    label = param.String("")
    max_bytes = param.Integer(MAX_BYTES, constant=True)

    _stylesheets: ClassVar = [BUTTON_STYLE]
    _esm = """
    export function render({ model }) {
      const box = document.createElement("div")
      box.innerHTML = "<button></button><input type=file hidden>"
      const [button, input] = box.children
      button.textContent = model.label
      button.onclick = () => input.click()
      input.onchange = () => {
        const [file] = input.files, reader = new FileReader()
        if (!file) return
        reader.onload = () => model.send_msg([file.name, reader.result.split(",").at(-1)])
        if (file.size > model.max_bytes) model.send_msg([file.name, null])
        else reader.readAsDataURL(file)
        input.value = ""  // so that the same file can be picked again
      }
      return box
    }
    """

    def __init__(self, label: str, on_file: Callable[[File | None], object]) -> None:
        super().__init__(label=label, margin=(6, 5))
        self._on_file = on_file

    @batched()
    def _handle_msg(self, message: list[str]) -> None:
        name, content = message
        fits = content is not None and len(content) <= 4 * MAX_BYTES // 3 + 4
        self._on_file(File(str(name), b64decode(content)) if fits else None)

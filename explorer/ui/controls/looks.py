"""Controls that change only how a page is drawn, such as its colouring."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import param

PREFIX = "show"  # of their names in the address


class Looks(param.Parameterized):
    """`texts` has the controls that are off their default. It is there before the view is."""

    texts: param.Parameter[dict[str, str]] = param.Parameter({}, instantiate=True)

    def tie(self, controls: Mapping[str, Any]) -> None:
        """Let lists, tick boxes and boxes for counts follow `texts`, and the reverse."""
        for name, control in controls.items():
            follow = partial(self._set_control, name, control, control.value)
            control.param.watch(partial(self._note, name, control.value), "value")
            self.param.watch(follow, "texts")
            follow()

    def _set_control(self, name: str, control: Any, default: Any, *_: Any) -> None:
        text = self.texts.get(name, "")
        if isinstance(default, list):
            control.value = list(control.options) if text == "on" else []
        elif isinstance(default, int):
            is_count = text.isdecimal() and len(text) < 10 and int(text) > 0
            control.value = int(text) if is_count else default
        else:
            control.value = text if text in control.values else default

    def _note(self, name: str, default: Any, event: Any) -> None:
        texts = {other: text for other, text in self.texts.items() if other != name}
        if event.new != default:
            texts[name] = "on" if isinstance(default, list) else str(event.new)
        self.texts = texts

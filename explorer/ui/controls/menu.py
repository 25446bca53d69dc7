"""A button that opens a list."""

from collections.abc import Callable
from html import escape

from explorer.ui.style.text import Markup


class Menu(Markup):
    """`rows` gives the list's markup at each opening; `on_pick` hears which link was clicked."""

    def __init__(
        self,
        caption: str,
        rows: Callable[[], str],
        on_pick: Callable[[int], object],
        style: str,
    ) -> None:
        self._button = (
            f'<button data-action="open" data-node="0" class="{style}">{escape(caption)} ▾</button>'
        )
        super().__init__(
            self._button, self._clicked, sizing_mode=None, align="center", margin=(0, 2)
        )
        self._rows, self._on_pick, self._style = rows, on_pick, style

    def _clicked(self, action: str, number: int) -> None:
        if action == "open":
            self.object = (
                f'{self._button}<div class="veil" data-action="close" data-node="0"></div>'
                f'<div class="popup {self._style}-popup" role="dialog">{self._rows()}</div>'
            )
            return
        self.object = self._button
        if action == "pick":
            self._on_pick(number)

"""The header's switches for large type and the dark theme."""

from typing import Any

from explorer.state.workspace import Workspace
from explorer.widgets.icons import icon
from explorer.widgets.text import Markup

_SWITCHES = {"projector": "Large type, for a projector", "dark": "Dark theme"}


def look_switches(workspace: Workspace) -> Any:
    def flip(name: str, _: int) -> None:
        if name in _SWITCHES:
            setattr(workspace, name, not getattr(workspace, name))

    def show(*_: Any) -> None:
        markup.object = "".join(
            f'<button class="tool" data-action="{name}" data-node="0" title="{title}" '
            f'aria-pressed="{str(getattr(workspace, name)).lower()}">{icon(name)}</button>'
            for name, title in _SWITCHES.items()
        )

    markup = Markup(on_click=flip, sizing_mode=None, width=74, align="center", margin=0)
    workspace.param.watch(show, list(_SWITCHES))
    show()
    return markup

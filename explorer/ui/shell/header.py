"""The bar at the top: the name, a tab for each page, and the switches of the look."""

from collections.abc import Callable
from typing import Any

from explorer.plots import palette
from explorer.ui.controls.layout import toolbar
from explorer.ui.shell.workspace import Workspace
from explorer.ui.style.icons import icon
from explorer.ui.style.text import Markup

_SWITCHES = {"projector": "Large type, for a projector", "dark": "Dark theme"}


def header(workspace: Workspace, turn_to: Callable[[str], object], *tools: Any) -> Any:
    def tabs() -> str:
        buttons = "".join(
            f'<button role="tab" data-action="{name}" data-node="0" '
            f'aria-selected="{str(name == workspace.page).lower()}">{page.title}</button>'
            for name, page in workspace.pages.items()
        )
        return f'<div class="tabs" role="tablist"><h1>Hierarchy Explorer</h1>{buttons}</div>'

    def switches() -> str:
        return "".join(
            f'<button class="tool" data-action="{name}" data-node="0" title="{title}" '
            f'aria-pressed="{str(getattr(workspace, name)).lower()}">{icon(name)}</button>'
            for name, title in _SWITCHES.items()
        )

    def act(name: str, _: int) -> None:
        if name in workspace.pages:
            turn_to(name)
        elif name in _SWITCHES:
            setattr(workspace, name, not getattr(workspace, name))

    def following(markup: Callable[[], str], names: list[str], **layout: Any) -> Markup:
        part = Markup(markup(), act, sizing_mode=None, margin=0, **layout)
        workspace.param.watch(lambda *_: setattr(part, "object", markup()), names)
        return part

    bar = toolbar(
        following(tabs, ["page"], styles={"flex": "1 1 auto"}),
        *tools,
        following(switches, list(_SWITCHES), width=84),
    )
    bar.param.update(
        margin=0, styles=bar.styles | {"background": palette.BEST, "justify-content": "flex-end"}
    )
    return bar

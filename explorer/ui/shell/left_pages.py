"""The pages that were out of view at a reload come back as they were left."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from explorer.ui.controls.looks import PREFIX
from explorer.ui.shell.address import go_to, page_address
from explorer.ui.shell.workspace import Workspace

_RUN = "evolve"  # this page's address is that of the run of trees, and no more


class LeftPages:
    """The browser's tab keeps each page's query. A page is restored when it is next opened."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._before_reload: dict[str, dict[str, str]] = {}
        self._in_use: set[str] = set()
        self._note_use()
        workspace.param.watch(self._note_use, "page")

    def queries(self) -> dict[str, str]:
        """The query of each page that has been in use since the reload."""
        pages = self._workspace.pages
        return {name: urlencode(page_address(pages[name])) for name in sorted(self._in_use)}

    def remember(self, queries: Mapping[str, str]) -> None:
        """Take what `queries` gave before the reload."""
        self._before_reload = {name: dict(parse_qsl(text)) for name, text in queries.items()}

    def turn_to(self, name: str) -> None:
        workspace, page = self._workspace, self._workspace.pages[name]
        values = own = self._left_at(name)
        if page.shares_the_run:
            values = self._left_at(_RUN)
            if own and _RUN in self._in_use:
                values = dict(parse_qsl(self.queries()[_RUN]))
            looks = {key: text for key, text in own.items() if _is_look(key)}
            values, own = _without_looks(values), _without_looks(own)
            values, own = values | looks, page.what_holds(own, values)
        if values:
            go_to(workspace, values | {"page": name}, own, partial(self._open_afresh, name))
        else:
            workspace.turn_to(name)

    def _open_afresh(self, name: str) -> None:
        jobs, reason = self._workspace.jobs, self._workspace.jobs.error
        self._workspace.turn_to(name)
        jobs.notice = reason and f"This page is not as you left it. {reason}"

    def _left_at(self, name: str) -> dict[str, str]:
        return {} if name in self._in_use else self._before_reload.get(name, {})

    def _note_use(self, *_: Any) -> None:
        workspace = self._workspace
        if workspace.page:
            self._in_use.add(workspace.page)
            if workspace.pages[workspace.page].shares_the_run:
                self._in_use.add(_RUN)
        if workspace.studied.dataset:  # new data is offered there without opening the page
            self._in_use.add("studies")


def _is_look(name: str) -> bool:
    return name.startswith(f"{PREFIX}-")


def _without_looks(values: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in values.items() if not _is_look(name)}

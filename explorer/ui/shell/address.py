"""What a visitor sees, as the values of an address, and back."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_choice
from explorer.ui.controls.looks import PREFIX
from explorer.ui.shell.lessons import LESSONS
from explorer.ui.shell.workspace import Workspace
from explorer.ui.state.address import switch, under_prefix, whole_number, with_prefix
from explorer.ui.state.page import Page

_LOOKS = ("dark", "projector")


def address_of(workspace: Workspace) -> dict[str, str]:
    page = workspace.pages[workspace.page]
    values = {"page": page.name} | page_address(page)
    values |= {name: "on" for name in _LOOKS if getattr(workspace, name)}
    if workspace.lesson:
        values |= {"lesson": workspace.lesson[0], "stop": workspace.lesson[1] + 1}
    return {name: str(value) for name, value in values.items()}


def page_address(page: Page) -> dict[str, Any]:
    of_run = page.visit.evolution.address() if page.shares_the_run else {}
    return page.address() | of_run | with_prefix(PREFIX, page.looks.texts)


def go_to(
    workspace: Workspace,
    values: Mapping[str, str],
    own: Mapping[str, str] | None = None,
    instead: Callable[[], object] | None = None,
) -> None:
    """Show what an address describes. If anything in it is wrong, say so and change nothing.

    `own` is another address, from which the page takes all but the data and the run of trees.
    `instead` is called if nothing can be shown.
    """
    jobs, pages, instead = workspace.jobs, workspace.pages, instead or workspace.start
    try:
        page = pages[require_choice("page", values.get("page", "evolve"), pages)]
        looks = {name: switch(values, name) for name in _LOOKS if name in values}
        lesson = _lesson_in(values)
        load, is_brief = page.choice.loader(values)
        open_run = workspace.evolution.opener(values) if page.shares_the_run else None
        open_page = page.opener(own or values)
    except ExplorerError as error:
        jobs.error = f"This address cannot be opened. {error}"
        instead()
        return

    def show(dataset: Dataset) -> None:
        if open_run:
            open_run(dataset)
        open_page(dataset)
        page.choice.choose(dataset)
        page.looks.texts = under_prefix(PREFIX, values)
        workspace.param.update(page=page.name, lesson=lesson)
        workspace.param.trigger("lesson")  # the address is written now that all is in place

    jobs.param.update(error="", notice="")
    jobs.start(workspace, load, show, "Loading the data", instead, is_brief, is_kept=False)
    workspace.param.update(**looks)


def go_to_stop(workspace: Workspace, lesson: str, at: int) -> None:
    if 0 <= at < len(LESSONS[lesson]):
        values = dict(parse_qsl(LESSONS[lesson][at].address))
        go_to(workspace, values | {"lesson": lesson, "stop": str(at + 1)})


def _lesson_in(values: Mapping[str, str]) -> tuple[str, int] | None:
    if "lesson" not in values:
        return None
    name = require_choice("lesson", values["lesson"], LESSONS)
    return name, whole_number(values, "stop", 1, 1, len(LESSONS[name])) - 1

"""What a visitor sees, as the values of an address, and back."""

from collections.abc import Mapping

from explorer.data.dataset import Dataset
from explorer.data.samplers import parse_sample, shrink
from explorer.errors import ExplorerError, require_choice
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.ui.common.address import switch
from explorer.ui.common.data_choice import shared_entry
from explorer.ui.common.jobs import Job
from explorer.ui.shell.workspace import Workspace

_LOOKS = ("dark", "projector")
_MOST_SAMPLES = 5


def address_of(workspace: Workspace) -> dict[str, str]:
    values = {"page": workspace.page} | workspace.pages[workspace.page].address()
    values |= {name: "on" for name in _LOOKS if getattr(workspace, name)}
    return {name: str(value) for name, value in values.items()}


def go_to(workspace: Workspace, values: Mapping[str, str]) -> None:
    """Show what an address describes. If anything in it is wrong, say so and change nothing."""
    jobs, pages = workspace.jobs, workspace.pages
    try:
        page = pages[require_choice("page", values.get("page", "evolve"), pages)]
        looks = {name: switch(values, name) for name in _LOOKS if name in values}
        source = page.choice.named(values["data"]) if "data" in values else page.choice.source
        texts = values.get("shrink", "").split(";")[:_MOST_SAMPLES]
        samples = [parse_sample(text) for text in texts if text]
        open_page = page.opener(values)
    except ExplorerError as error:
        workspace.start()
        jobs.error = f"This address cannot be opened. {error}"
        return

    def load(job: Job) -> Dataset:
        dataset = shared_entry(source, job)
        for sample in samples:
            dataset = shrink(dataset, *sample)
        return dataset

    def show(dataset: Dataset) -> None:
        open_page(dataset)
        page.choice.choose(dataset)
        workspace.page = page.name

    workspace.param.update(**looks)
    jobs.error = ""
    is_at_hand = isinstance(source, Dataset) or CATALOGUE[source].at_hand
    jobs.start(workspace, load, show, "Loading the data", workspace.start, is_at_hand)

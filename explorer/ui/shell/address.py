"""What a visitor sees, as the values of an address, and back."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.data.samplers import parse_sample, shrink
from explorer.declaring import Setting, parsed_settings
from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.regions.settings import RegionSettings
from explorer.trees.criteria import CRITERIA
from explorer.trees.settings import MAX_GENERATIONS, STARTS, Settings
from explorer.ui.common.data_choice import shared_entry
from explorer.ui.common.jobs import Job
from explorer.ui.common.presets import PRESETS
from explorer.ui.game.model import BOARDS
from explorer.ui.shell.workspace import PAGES, Workspace

_LOOKS = ("dark", "projector")
_SWITCH, _COUNT = Setting(bool, "", ""), Setting(int, "", "")
_COUNTS = {
    "generation": (0, MAX_GENERATIONS), "pair": (1, 1_000), "move": (0, 10_000), "k": (1, 10**6),
    "runs": (1, 50), "first": (0, 2**53),
}  # fmt: skip


def address_of(workspace: Workspace) -> dict[str, str]:
    page, evolution = workspace.page, workspace.evolution
    values: dict[str, Any] = {"page": page}
    if page == "regions":
        regions = workspace.regions
        values |= _data(workspace.flows.dataset) | regions.settings.changes() | {"k": regions.k}
    elif page == "studies":
        values |= _data(workspace.studied.dataset)
    elif page == "game":
        values |= {"board": workspace.game.source, "first": workspace.game.seed}
    else:
        settings = evolution.settings
        values |= _data(workspace.network.dataset)
        if settings.criterion in CRITERIA.values() and settings.start in STARTS:
            values |= settings.changes() | {"generation": max(evolution.timeline.shown, 0)}
        values |= {"rival": evolution.rival} if evolution.rival in PRESETS else {}
    if page == "inside" and (traced := workspace.inside.traced):
        move = max(workspace.inside.timeline.shown, 0)
        values |= {
            "generation": traced.mating.parents.index + 1,
            "pair": traced.mating.pair + 1,
            "move": move,
        }
    elif page == "compare":
        values |= {"runs": workspace.comparison.run_count, "first": workspace.comparison.seed}
    elif page == "navigate" and (dataset := workspace.navigation.dataset):
        values |= dict(
            zip(
                ("from", "to"),
                (dataset.network.ids[end] for end in workspace.navigation.ends),
                strict=True,
            )
        )
    values |= {name: "on" for name in _LOOKS if getattr(workspace, name)}
    return {name: str(value) for name, value in values.items()}


def _data(dataset: Dataset | None) -> dict[str, str]:
    if dataset is None:
        return {}
    recipe = dataset.recipe
    if recipe and recipe.samples and recipe.data in CATALOGUE:
        return {
            "data": recipe.data,
            "shrink": ";".join(",".join(map(str, s)) for s in recipe.samples),
        }
    return {"data": dataset.title}


def go_to(workspace: Workspace, values: Mapping[str, str]) -> None:
    """Show what an address describes. If anything in it is wrong, say so and change nothing."""
    jobs = workspace.jobs
    try:
        page = require_choice("page", values.get("page", "evolve"), PAGES)
        looks = {name: _SWITCH.parsed(name, values[name]) for name in _LOOKS if name in values}
        counts = {
            name: require_whole(name, _COUNT.parsed(name, values[name]), *bounds)
            for name, bounds in _COUNTS.items()
            if name in values
        }
        choice = {"regions": workspace.flows, "studies": workspace.studied}.get(
            page, workspace.network
        )
        source = choice.named(values["data"]) if "data" in values else choice.source
        samples = [parse_sample(text) for text in values.get("shrink", "").split(";")[:5] if text]
        settings = _settings(values, page)
        rival = require_choice("rival", values["rival"], PRESETS) if "rival" in values else ""
        board = require_choice("board", values.get("board", "florentine"), BOARDS.values())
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
        if isinstance(settings, RegionSettings):
            workspace.regions.fit(dataset, settings)
            workspace.regions.ask_for(counts.get("k", 5))
        elif page != "studies":
            workspace.evolution.race(rival)
            workspace.evolution.restart(dataset, settings)
            workspace.evolution.timeline.seek(
                min(counts.get("generation", 0), settings.generations)
            )
        if page == "game":
            workspace.game.begin(board, counts.get("first", 0))
        elif page == "compare":
            workspace.comparison.param.update(
                run_count=counts.get("runs", 5), seed=counts.get("first", 0)
            )
        elif "from" in values and "to" in values:
            workspace.navigation.wished_ends = values["from"], values["to"]
        choice.choose(dataset)
        workspace.page = page
        if page == "inside" and isinstance(settings, Settings):
            pair = counts["pair"] - 1 if "pair" in counts else None
            workspace.inside.turn_to(
                dataset, settings, max(counts.get("generation", 1), 1), pair, counts.get("move", 0)
            )

    workspace.param.update(**looks)
    jobs.error = ""
    jobs.start(
        workspace,
        load,
        show,
        "Loading the data",
        workspace.start,
        isinstance(source, Dataset) or CATALOGUE[source].at_hand,
    )


def _settings(values: Mapping[str, str], page: str) -> Settings | RegionSettings:
    if page == "regions":
        return RegionSettings(**parsed_settings(RegionSettings, values))
    given = parsed_settings(Settings, values)
    return (
        Settings.of(**given)
        if "method" in given
        else Settings.of(**PRESETS[next(iter(PRESETS))] | given)
    )

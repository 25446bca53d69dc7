"""Carrying a run to its end and into its folder, whether it is new or resumed."""

import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from explorer.cli.autosave import Autosave
from explorer.cli.telling import as_typed, tell
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.exports.saved.archive import SAVED_NAME
from explorer.exports.saved.result_files import (
    hierarchy_files,
    hierarchy_names,
    prepare_report,
    run_files,
    run_notices,
    wants_report,
)
from explorer.exports.saved.run_folder import RunFolder
from explorer.region_calls import cut_regions
from explorer.regions.checking.cross_validation import check_regions, checkable_masks
from explorer.regions.hierarchy import MAX_PAIRS_PLACES, Hierarchy, Stage, require_table_fits
from explorer.regions.inference import region_stages
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations
from explorer.regions.partitions.edits import edit_outcomes
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.review import review_sentences
from explorer.regions.periods.tracking import track_regions
from explorer.regions.rule_search.search import regions_by_rule
from explorer.regions.rule_search.start import require_rule_fits
from explorer.regions.settings import RegionSettings
from explorer.stopping import interruptibly
from explorer.trees.genetic.evolution import Generation
from explorer.trees.run import Record, Run, add_record
from explorer.trees.settings import Settings
from explorer.writing import Content, FileInUse, write_files

_MOST_MOVES = 20
_Finished = tuple[Run | Hierarchy, dict[str, Content], list[str]]  # with its files and notices


def finish_run(
    folder: RunFolder,
    dataset: Dataset,
    settings: Settings,
    bred: Iterable[Generation],
    earlier: Sequence[Record] = (),
) -> None:
    """The folder must have been claimed."""
    records = list(earlier)

    def run_up_to(generation: Generation) -> Run:
        return Run(dataset, settings, tuple(records[: generation.index + 1]), generation)

    def work(autosave: Autosave) -> _Finished:
        first = max(len(records) - 1, 0)
        with _progress(initial=first, total=settings.generations, unit=" generations") as bar:
            for generation in bred:
                add_record(records, generation)
                if generation.index >= first:
                    autosave.offer(partial(run_up_to, generation))
                    bar.update(generation.index - bar.n)
        run = run_up_to(generation)
        return (
            run,
            run_files(run),
            [*dataset.notes, *run.network.notes, *run_notices(run), *_moves(run), repr(run)],
        )

    _finish(folder, work)


def finish_regions(
    folder: RunFolder,
    dataset: Dataset,
    settings: RegionSettings,
    outputs: RegionOutputs,
    annotations: Annotations,
    fitted: Hierarchy | None = None,
) -> None:
    """Fit, unless that is done, and make what `outputs` asks for."""
    if outputs.pairs:
        require_table_fits(dataset, "pairs", MAX_PAIRS_PLACES)
    if outputs.check:
        checkable_masks(dataset, settings.seed)
    require_rule_fits(dataset, outputs)
    folder.claim(dataset, hierarchy_names(dataset, outputs, annotations), settings)
    wanted = vars(outputs) | {"k": outputs.counts}

    def as_wanted(hierarchy: Hierarchy) -> Hierarchy:
        return replace(hierarchy.with_outputs(**wanted), annotations=annotations)

    def hierarchy_at(stage: Stage) -> Hierarchy:
        return as_wanted(stage.hierarchy())

    def fit(autosave: Autosave) -> Hierarchy:
        with _progress(region_stages(dataset, **settings.describe()), unit=" steps") as stages:
            for stage in stages:
                autosave.offer(partial(hierarchy_at, stage))
        return hierarchy_at(stage)

    def work(autosave: Autosave) -> _Finished:
        hierarchy = as_wanted(fitted) if fitted else fit(autosave)
        autosave.offer(lambda: hierarchy)
        if wants_report(outputs, annotations):
            threading.Thread(target=prepare_report, args=(dataset,), daemon=True).start()
        check, notices = None, _region_notices(hierarchy)
        if outputs.check:
            autosave.save_now(hierarchy)
            with _progress(total=1, bar_format="checking {percentage:3.0f}%|{bar}|") as bar:
                check = check_regions(hierarchy, on_step=lambda done: bar.update(done - bar.n))
            counts = outputs.counts if outputs.cut.k else ()
            notices += [one for one in check.notices(counts) if one not in notices]
        if rule := outputs.cut.rule:
            refits = list(enumerate(check.refits, 1)) if check else []
            for refit in [None, *refits]:
                with _progress(total=1, bar_format="rule {percentage:3.0f}%|{bar}|") as bar:
                    regions_by_rule(hierarchy, rule, lambda done: bar.update(done - bar.n), refit)
        regions, history = cut_regions(check or hierarchy), None
        if dataset.periods:
            autosave.save_now(hierarchy)
            with _progress(total=1, bar_format="periods {percentage:3.0f}%|{bar}|") as bar:
                history = track_regions(regions, on_step=lambda done: bar.update(done - bar.n))
            notices.append(repr(history))
        if wants_report(outputs, annotations):
            notices += [*edit_outcomes(regions), *regions.notes, repr(regions)]
            notices += _review_notices(regions)
            notices += regions.compared.notes if regions.compared else []
        return hierarchy, hierarchy_files(regions, check, history), notices

    _finish(folder, work)


def _finish(folder: RunFolder, work: Callable[[Autosave], _Finished]) -> None:
    with Autosave(folder) as autosave:
        result, files, notices = interruptibly(partial(work, autosave))
        try:
            notices += folder.write(result, files)
        except FileInUse as error:  # it was opened during the work, which must not be lost
            aside = Path(tempfile.mkdtemp(prefix="hierarchy-explorer-"))
            write_files(aside, {SAVED_NAME: files[SAVED_NAME]})
            words = ["hierarchy-explorer", "resume", str(aside), "--out", str(folder.path)]
            command = as_typed([*words, "--overwrite"])
            raise ExplorerError(f"{error} The run is kept; to write it: {command}") from None
    tell(notices)


def _moves(run: Run) -> list[str]:
    """The first few, to read at once. All are in moves.csv."""
    if run.settings.max_moves is None:
        return []
    name = dict(zip(run.network.ids, run.network.names, strict=True))
    moves = run.moves().head(_MOST_MOVES).to_dict("records")
    return [
        f"{number}. Move “{move['name']}” from “{name[move['from']]}” to “{name[move['to']]}” "
        f"(gain {move['gain']:.2g}). {move['reason']}"
        for number, move in enumerate(moves, 1)
    ] or ["No move makes the present menu better."]


def _region_notices(hierarchy: Hierarchy) -> list[str]:
    most = hierarchy.most_regions
    unattainable = [
        f"Only {most:,} places count, so the column k{k} holds {most:,} regions."
        for k in hierarchy.outputs.counts
        if k > most
    ]
    return [*hierarchy.dataset.notes, *hierarchy.notes, *unattainable, repr(hierarchy)]


def _review_notices(regions: Partition) -> list[str]:
    """The check itself speaks of a cut by number."""
    notices = [] if regions.cut.k else review_sentences(regions)
    if regions.cut.rule and not regions.refits:
        notices.append("Another seed can give other regions. --check says how sure these are.")
    if count := len(regions.leaning()):
        notices.append(
            f"Places with more flow with another region than with the rest of their own: "
            f"{count:,}. They are in leaning.csv."
        )
    return notices


def _progress(*steps: Any, **style: Any) -> Any:
    return tqdm(*steps, disable=None, leave=False, **style)  # None: only on a terminal

"""Going on with a run of either kind."""

from dataclasses import replace

from explorer.errors import ExplorerError
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import infer_regions
from explorer.trees.run import Run, Watcher


def resume(
    result: Run | Hierarchy, generations: int | None = None, watch: Watcher = iter
) -> Run | Hierarchy:
    """Finish a run that was stopped, or make a run longer.

    A run of trees goes on from its last population. A search for regions that was stopped is made
    again from its seed.

    Parameters
    ----------
    result : Run or Hierarchy
        What to continue.
    generations : int, optional
        For a run of trees, a new limit on the generations.
    watch : callable
        Wraps the iterator of generations, for example `tqdm` for a progress bar.

    Returns
    -------
    Run or Hierarchy
        The result that it would have had if it had never stopped.

    Examples
    --------
    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
    >>> ex.resume(run, generations=5).last_generation
    5
    """
    if isinstance(result, Run):
        return result.resumed(generations, watch)
    refuse_generations(generations)
    if result.is_final:
        return result
    finished = infer_regions(result.dataset, **result.settings.describe())
    return replace(finished, outputs=result.outputs, annotations=result.annotations)


def refuse_generations(generations: int | None) -> None:
    if generations is not None:
        raise ExplorerError("A search for regions has no generations.")

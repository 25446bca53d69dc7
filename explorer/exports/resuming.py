"""Going on with a run of either kind."""

from explorer.errors import ExplorerError
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import infer_regions
from explorer.trees.run import Run, Watcher


def resume(
    result: Run | Hierarchy, generations: int | None = None, watch: Watcher = iter
) -> Run | Hierarchy:
    """The result that the run would have had if it had never stopped.

    A run of trees goes on from its last population, up to more `generations` if you ask. A search
    for regions that was stopped is made again from its seed.
    """
    if isinstance(result, Run):
        return result.resumed(generations, watch)
    if generations is not None:
        raise ExplorerError("A search for regions has no generations.")
    return (
        result if result.is_final else infer_regions(result.dataset, **result.settings.describe())
    )

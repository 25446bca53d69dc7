"""Hiding compilation: another process fills numba's cache while the server loads its libraries."""

import multiprocessing
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait


def warm_up() -> None:
    """Make ready what the first picture needs. The other kernels follow at low priority."""
    context = multiprocessing.get_context("spawn")
    heard, said = context.Pipe(duplex=False)
    context.Process(target=_compile, args=(said,), daemon=True).start()
    said.close()
    for module in ("explorer.cli.commands", "explorer.main", "networkx"):
        import_module(module)
    pages = import_module("explorer.ui.shell.pages")
    for page in pages.PAGES:
        pages.view_of(page.name)  # later, it would stall everyone
    wait([heard])  # also ends if the helper has failed: the next line then names the cause
    _open_a_small_run()


def _compile(said: Connection) -> None:
    with suppress(KeyboardInterrupt, OSError, RuntimeError):
        with said:
            was_needed = _open_a_small_run()
        if was_needed:
            _compile_the_rest()


def _open_a_small_run() -> bool:
    """Use the kernels of the first picture, and say whether they had to be compiled."""
    import numpy as np

    from explorer.compiling import has_compiled
    from explorer.data.network import Network
    from explorer.trees.starts import random_tree

    ids, indptr, indices = ("a", "b"), np.array([0, 1, 2], np.int32), np.array([1, 0], np.int32)
    _ = random_tree(Network(ids, ids, indptr, indices), np.random.default_rng(0)).stretch
    return has_compiled()


def _compile_the_rest() -> None:
    import psutil

    import explorer as ex
    from explorer.plots.trees.layout import tree_layout

    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
    data, small = ex.load("us-airports"), ex.load("florentine")
    server = multiprocessing.parent_process()
    for work in (
        lambda: ex.evolve(small, start="random", local_search=False, generations=1),
        lambda: ex.baseline(small).scores(),
        lambda: tree_layout(ex.evolve(data, method="paper", generations=1).best.shape),
        lambda: ex.optimum(small),
        lambda: ex.infer_regions(small, effort=0.01),
        lambda: ex.evolve(data, generations=1),
        lambda: ex.check_regions(ex.infer_regions(data, spatial=True, effort=0.01)),
        lambda: ex.infer_regions(small, method="search", effort=0.01),
    ):
        if server and server.is_alive():
            work()

"""Hiding compilation: the app's kernels are made ready before a visitor needs them."""

import multiprocessing
import sys
import threading
from contextlib import suppress

import psutil

import explorer as ex
from explorer.data.shape import index_tree
from explorer.plots.layout import tree_layout
from explorer.state.presets import PRESETS

_LOW_PRIORITY = psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19


def warm_up() -> None:
    """Load what the first picture needs. If that had to be compiled, so has the rest."""
    data = ex.load("les-miserables")
    opening = ex.generations(data, **next(iter(PRESETS.values())))

    def load() -> None:
        next(opening)
        if index_tree.stats.cache_misses:
            multiprocessing.get_context("spawn").Process(target=_compile, daemon=True).start()

    threading.Thread(target=load, daemon=True).start()


def _compile() -> None:
    """Fill numba's cache from another process, which leaves the server free to draw."""
    psutil.Process().nice(_LOW_PRIORITY)
    data, server = ex.load("us-airports"), multiprocessing.parent_process()
    with suppress(KeyboardInterrupt):
        for work in (
            lambda: tree_layout(ex.evolve(data, method="paper", generations=1).best.shape),
            lambda: ex.baseline(data).scores(),
            lambda: ex.infer_regions(ex.load("florentine"), effort=0.01),
            lambda: ex.optimum(ex.load("florentine")),
            lambda: ex.evolve(data, generations=1),
        ):
            if server and server.is_alive():
                work()

"""Whole commands after a fresh install, when numba has compiled nothing yet."""

import os
import tempfile
from unittest.mock import patch

from tests.benchmarks.measure import command, report


def main(unit):
    for words, target in (
        (("regions", "us-state-flights"), "4.5 units"),
        (("evolve", "les-miserables"), "3 units"),
    ):
        first, second = [], []
        for _ in range(3):
            with (
                tempfile.TemporaryDirectory() as cache,
                patch.dict(os.environ, NUMBA_CACHE_DIR=cache),
            ):
                first.append(command(*words).seconds / unit)
                second.append(command(*words).seconds / unit)
        measured = f"{min(first):.1f} to {max(first):.1f} units, then {min(second):.1f}"
        report(" ".join(words), measured, target)

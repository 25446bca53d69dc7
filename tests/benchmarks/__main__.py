"""python -m tests.benchmarks [NAME ...] prints the rows of docs/benchmarks.md."""

import sys
from importlib import import_module

from tests.benchmarks.measure import measure_unit, report

NAMES = ("paper", "memetic", "regions", "feel", "guides")

unit = measure_unit()
report("one unit", f"{unit:.2f} s")
for name in sys.argv[1:] or NAMES:
    import_module(f"tests.benchmarks.{name}").main(unit)

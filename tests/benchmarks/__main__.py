"""python -m tests.benchmarks [NAME ...] prints the rows of docs/benchmarks.md."""

import sys
from importlib import import_module

from tests.benchmarks.measure import measure_unit, report

NAMES = (
    "scoring", "quality", "layout", "rivals", "growth", "paper", "memetic", "regions", "studies",
    "menus", "backbones", "guides", "reading", "feel", "room", "stopping", "memory", "limits",
    "first_use",
)  # fmt: skip

if __name__ == "__main__":
    unit = measure_unit()
    report("one unit", f"{unit:.2f} s")
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}")
        import_module(f"tests.benchmarks.{name}").main(unit)

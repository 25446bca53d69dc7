"""`info` beside pandas's own reader, which only parses."""

import os
from functools import partial
from pathlib import Path

import pandas as pd

import explorer as ex
from tests.benchmarks.measure import fastest, report


def info(path, options):
    return ex.load(path, **options).info()


def main(_unit):
    folder = Path(os.environ["EXPLORER_DATA_DIR"])
    for name, options, read in (
        ("england-wales-commuting.csv.gz", {}, pd.read_csv),
        ("us-county-commuting.csv.gz", {}, pd.read_csv),
        ("JC-202102-citibike-tripdata.csv.gz", {}, pd.read_csv),
        ("bixi-flows-2021-10.parquet", {"sum_over": "time"}, pd.read_parquet),
    ):
        ours = fastest(partial(info, folder / name, options), 7)
        theirs = fastest(partial(read, folder / name), 7)
        report(name, f"{ours:.3f} s | {theirs:.3f} s", f"{ours / theirs:.1f}")

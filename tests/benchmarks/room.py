"""A class on one laptop, many visits one after another, and a very long run."""

import asyncio
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.measure import command, report
from tests.servers import SERVE, running
from tests.tabs import Tab

STUDENTS, SECONDS = 30, 40
SMALL = ("les-miserables", "karate", "florentine", "us-airports")
ENDLESS = "patience=0&generations=5000"


@contextmanager
def server():
    with (
        tempfile.TemporaryDirectory() as scratch,
        running(SERVE, Path(scratch, "log")) as url,
    ):
        yield url, next(one for one in psutil.Process().children() if "serve" in one.cmdline())


def gigabytes(process):
    return process.memory_info().rss / 2**30


async def opened(url, query):
    tab = await Tab.open(url, query)
    await tab.sees("Best tree of generation")
    return tab


async def play(tab, rng):
    """Play, and now and then pause and go on. Returns how long each press took."""
    waits, end = [], time.monotonic() + SECONDS
    await asyncio.sleep(rng.uniform(0, 2))
    while time.monotonic() < end:
        waits.append(await tab.click("Play", '"Pause"'))
        await asyncio.sleep(rng.uniform(3, 8))
        waits.append(await tab.click("Play", '"Play"'))
    return waits


async def lesson(url, process):
    queries = [f"data={SMALL[at % len(SMALL)]}&seed={at}" for at in range(STUDENTS)]
    queries.append("data=wikipedia&method=paper")
    start = time.monotonic()
    tabs = await asyncio.gather(*(opened(url, f"{query}&{ENDLESS}") for query in queries))
    report("opening 31 tabs at the same moment, the last", f"{time.monotonic() - start:.1f} s")
    start = time.monotonic()
    played = await asyncio.gather(*(play(tab, random.Random(at)) for at, tab in enumerate(tabs)))
    waits, seconds = np.concatenate(played), time.monotonic() - start
    measured = f"median {np.median(waits):.2f} s, slowest {waits.max():.2f} s"
    report(f"Play and Pause, {len(waits)} presses", measured, "1 s")
    rates = [tab.frames / seconds for tab in tabs]
    report("frames a second", f"students {np.mean(rates[:-1]):.1f}, Wikipedia {rates[-1]:.1f}")
    report("the server's memory", f"{gigabytes(process):.2f} GB", "2 GB")
    for at, tab in enumerate(tabs):
        assert ("Valjean" in tab.text) == ("les-mis" in queries[at])
        assert at == STUDENTS or f"&seed={at + 1}&" not in tab.text


async def visits(url, process):
    """Each leaves while its run is playing."""
    for done in range(1, 201):
        tab = await opened(url, f"data={SMALL[done % len(SMALL)]}&seed={done}&{ENDLESS}")
        await tab.click("Play", "Best tree of generation 2")
        tab.close()
        if done in (20, 200):
            await asyncio.sleep(15)  # for the server to notice
            busy = process.cpu_percent(3)
            report(f"after {done} visits", f"{gigabytes(process):.3f} GB, {busy:.0f}% of a core")


def main(_unit):
    for scene in (lesson, visits):
        with server() as (url, process):
            asyncio.run(scene(url, process))
    for generations in (100, 10_000):
        words = "--method", "paper", "--patience", 0, "--generations", generations
        run = command("evolve", "wikipedia-sample", *words)
        report(f"{generations:,} generations on 500 nodes", f"{run.gigabytes:.2f} GB")

"""The two studies that have a limit on their time."""

from tests.benchmarks.measure import command, report


def main(unit):
    command("study", "final", "karate", "--runs", 1)  # compiles
    for name, data, target in (("elite", "wikipedia-sample", 15), ("final", "wikipedia", 100)):
        seconds = command("study", name, data).seconds
        report(f"`study {name} {data}`", f"{seconds / unit:.1f} units", target)

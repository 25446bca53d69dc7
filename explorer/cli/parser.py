"""The commands and their options. The library checks the values and knows the defaults."""

import argparse
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from explorer.declaring import declared
from explorer.reading.options import ReadOptions
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.rule import Rule
from explorer.regions.settings import RegionSettings
from explorer.trees.settings import Settings

_DATA = (
    "a file, a folder of HTML pages, or karate, les-miserables, florentine, grid, scale-free, "
    "us-airports, us-state-flights, wikipedia, wikipedia-sample, facebook, us-county-commuting, "
    "us-migration or us-migration-YEAR"
)


_SHOWN = "the number of regions; default: the run's own cut"
_STUDIES = "final, elite, mutation, budget, sampling, criteria or optima"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="hierarchy-explorer",
        description="Find, see and teach the hierarchy in a network. With no command: serve.",
    )
    parser.add_argument("--version", action="version", version=version("hierarchy-explorer"))
    commands = parser.add_subparsers(dest="command", required=True)

    def command(
        name: str, help_: str, reads: bool = True, named: bool = False
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help_, description=help_, allow_abbrev=False)
        if named:
            added.add_argument("study", metavar="NAME", help=_STUDIES)
        if reads:
            added.add_argument("data", metavar="DATA", help=_DATA)
        if not reads and name != "serve":
            added.add_argument(
                "run", metavar="RUN", type=Path, help="a folder of results, or a saved run"
            )
            return added
        added.add_argument(
            "--shrink",
            action="append",
            default=[],
            metavar="N[,SAMPLER[,SEED]]",
            help="use a connected sample of N nodes, by deletion, induced-walk or walk",
        )
        _add_flags(
            added.add_argument_group("reading a file (only where it is ambiguous)"), ReadOptions
        )
        return added

    _serve(command("serve", "open the app", reads=False))
    _geography(command("info", "print counts, ids and the receipt as JSON"))
    _evolve(command("evolve", "evolve a spanning tree that is good to navigate by"))
    _score(command("score", "print a tree's scores and structure as JSON"))
    _regions(command("regions", "infer nested regions from flows"))
    _resume(command("resume", "go on with a saved run", reads=False))
    _export(command("export", "write a table, a graph file, shapes or a picture", reads=False))
    replay = command(
        "replay", "write one page that plays a saved run, or maps its regions", reads=False
    )
    replay.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    replay.add_argument("--k", type=int, metavar="N", help=_SHOWN)
    _study(command("study", "redo an experiment of the paper on trees", named=True))
    return parser


def _add_flags(parser: Any, settings: type) -> None:
    for name, own in declared(settings).items():
        if own.kind is bool:
            how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        elif own.kind is tuple:
            how = {"type": Path, "metavar": "FILE"}
        else:
            how = {"type": own.kind, "metavar": {int: "N", float: "X"}.get(own.kind)}
            if own.is_repeatable:
                how["action"] = "append"
        parser.add_argument(f"--{name.replace('_', '-')}", help=own.description, **how)


def _serve(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, help="default: 5006, or a free one if that is taken")
    add("--address", default="127.0.0.1", help="default: 127.0.0.1, this machine alone")
    add("--allow-origin", action="append", default=[], metavar="ADDRESS",
        help="what visitors type, such as HOST:PORT or https://HOST; repeatable")  # fmt: skip
    add("--prefix", default="", metavar="PATH",
        help="serve under this path, for a proxy that passes its own path on")  # fmt: skip
    add("--basic-auth", metavar="PASSWORD",
        help="ask for this password, or for one in this JSON file of names")  # fmt: skip
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--data", action="append", default=[], metavar="DATA", help="open on this data; repeatable")
    _geography(parser)


def _folder(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add("--overwrite", action="store_true", help="replace a different run in DIR")


def _evolve(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _folder(parser)
    _add_flags(parser, Settings)
    add("--start-tree", type=Path, metavar="TREE", help="start from your own tree instead")
    add("--threads", type=int, metavar="N", help="default: all cores")
    _geography(parser)


def _score(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path, help="any edge list")
    add("--criterion", help="one that must be among the scores, such as cost")
    add("--root", metavar="ID", help="also print topics and mean_clicks, from this node")
    _geography(parser)


def _resume(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _folder(parser)
    add("--generations", type=int, metavar="N", help="for trees: a higher limit")
    outputs = parser.add_argument_group("for regions, in place of the run's own")
    _add_flags(outputs, RegionOutputs)
    for flag, what in (("rule", "rule"), ("level", "level"), ("compare", "comparison")):
        outputs.add_argument(
            f"--no-{flag}", action="store_true", default=None, help=f"take the run's {what} off"
        )
    _annotations(parser, is_fitted=True)


def _annotations(parser: argparse.ArgumentParser, is_fitted: bool) -> None:
    add = parser.add_argument_group("the report of regions").add_argument
    add("--compare", metavar="FILE",
        help="a table of node and group, or a column of the places, to score beside")  # fmt: skip
    add("--compare-column", metavar="COLUMN", help="that file's column of groups")
    add("--towns", metavar="FILE", help="a table of node and town, or a column of the places: "
        "regions are named after their main town")  # fmt: skip
    add("--towns-column", metavar="COLUMN", help="that file's column of towns")
    add("--title", metavar="TEXT", help="the map's title")
    add("--source-line", metavar="TEXT", help="the line below the map")
    for kind, form, help_ in (
        ("move", "PLACE=REGION", "move a place, by id or name, to a region, by number or name"),
        ("merge", "A=B", "join two regions"),
    ):  # they share a list, since their order matters
        add(f"--{kind}", action="append", dest="edits", type=partial(_edit, kind), metavar=form,
            help=f"{help_}; repeatable")  # fmt: skip
    if is_fitted:
        add("--undo", type=int, nargs="?", const=1, metavar="N",
            help="first take back the last move or merge, or the last N")  # fmt: skip
        add("--rename", action="append", metavar="OLD=NEW",
            help="rename a region, given by its name or number; repeatable")  # fmt: skip


def _edit(kind: str, text: str) -> tuple[str, str]:
    return kind, text


def _export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="its suffix gives the format")
    add(
        "--what",
        help=(
            "of a run: tree, nodes, menu, moves, popular, loads, detours, shortcuts, springs, "
            "history or structure; of a hierarchy: map, regions, "
            "region-table, region-flows, scores, leaning, edits, rule-chart, compared-table, "
            "differences, moves, periods, period-table, dendrogram, icicle, alluvial, fit, "
            "linkage or pairs"
        ),
    )
    add("--k", type=int, metavar="N", help=_SHOWN)
    add("--level", type=float, metavar="X", help="cut at this level instead")
    _add_flags(parser, Rule)
    add("--of-period", metavar="LABEL", help="the regions of this period alone")
    _annotations(parser, is_fitted=True)


def _study(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="run again to go on after a stop")
    add("--runs", type=int, metavar="N", help="for each setting; default: as in the paper")
    add("--seed", type=int, default=0, metavar="N", help="the first run's; default: 0")
    add("--criterion", help="default: as in the paper")
    add("--workers", type=int, metavar="N", help="default: all cores")
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster to run on")
    _geography(parser)


def _geography(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--places",
        metavar="FILE",
        help=(
            "shapes, or a table with id, lat and lon; or us-states, us-counties, countries or none"
        ),
    )
    add("--distances", type=Path, metavar="FILE", help="your own distances or travel times")
    add("--demand", metavar="FILE", help="for trees, the trips by which each pair counts: rows of "
        "origin, dest and flow, or a matrix; or flows, for the data's own")  # fmt: skip


def _regions(parser: argparse.ArgumentParser) -> None:
    _folder(parser)
    _add_flags(parser, RegionOutputs)
    _annotations(parser, is_fitted=False)
    _add_flags(parser, RegionSettings)
    _geography(parser)

"""The Python and the command that make a result again."""

from dataclasses import replace
from typing import Any

from explorer.data.dataset import Recipe
from explorer.exports.quoting import Shell, shell_line
from explorer.exports.tables.menu_files import stem_of
from explorer.reading.options import as_arguments, typed
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import USUAL_CUT, Cut
from explorer.regions.partitions.edits import edit_arguments
from explorer.regions.partitions.partition import of_hierarchy
from explorer.trees.node_tables import Rows
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import CRITERIA

_MOST_ROWS_IN_CODE = 30
_EDIT_METHODS = {"move": "moved", "merge": "merged"}


class _Code(str):
    """Stands for an object of the user's, and is written without quotes."""

    def __repr__(self) -> str:
        return str(self)


def is_unfinished_search(result: Run | Hierarchy) -> bool:
    return isinstance(result, Hierarchy) and not result.is_final


def python_for(result: Run | Hierarchy, cut: Cut = USUAL_CUT) -> str:
    recipe, lines = result.dataset.recipe, ["import explorer as ex", ""]
    if recipe is None:
        lines.append("data = ex.load(...)  # your own object")
    else:
        lines.append(f"data = ex.load({recipe.data!r}{_keywords(_by_name(recipe))})")
        lines += [f"data = ex.shrink(data, {', '.join(map(repr, one))})" for one in recipe.samples]
    values = _unusual_settings(result)
    for name, rows in _tables(result).items():
        values[name], file = list(rows) if name == "menu" else dict(rows), f"{stem_of(name)}.csv"
        if len(rows) > _MOST_ROWS_IN_CODE:
            values[name] = _Code(f"pandas.read_csv('{file}', dtype=str, keep_default_na=False)")
            lines.append(f"import pandas  # {file} is among the run's exports")
    settings = _keywords(values)
    if is_unfinished_search(result):
        lines.append("# The search was stopped early. This runs it to its end, which differs.")
    if isinstance(result, Run):
        lines += [f"run = ex.evolve(data{settings})", "print(run)"]
    else:
        lines += [
            f"hierarchy = ex.infer_regions(data{settings})",
            f"regions = ex.cut_regions(hierarchy{_keywords(_cut_keywords(result, cut))})",
            *(
                f"regions = regions.{_EDIT_METHODS[kind]}({what!r}, {region!r})"
                for kind, what, region in _edits(result, cut)
            ),
            "print(regions.table())",
        ]
    return "\n".join(lines)


def command_for(
    result: Run | Hierarchy, cut: Cut = USUAL_CUT, shell: Shell = "posix"
) -> str | None:
    """The command line, or None for an unfinished search or an object that only Python can give."""
    recipe: Recipe | None = result.dataset.recipe
    settings = _unusual_settings(result)
    if isinstance(result, Hierarchy):
        settings |= _cut_keywords(result, cut)
    if recipe is None or any(isinstance(value, _Code) for value in settings.values()):
        return None
    if is_unfinished_search(result):
        return None
    is_run = isinstance(result, Run)
    settings |= {
        name: rows.file or f"{stem_of(name)}.csv" for name, rows in _tables(result).items()
    }
    words = ["hierarchy-explorer", "evolve" if is_run else "regions", recipe.data]
    samples = [("shrink", ",".join(map(str, sample))) for sample in recipe.samples]
    for name, value in [*recipe.options, *samples, *settings.items()]:
        for one in value if isinstance(value, tuple) else [value]:
            words += as_arguments(name, one)
    for kind, what, region in _edits(result, cut):
        words += as_arguments(kind, f"{what}={region}")
    return shell_line([*words, "--out", "results"], shell)


def tables_to_export(result: Run | Hierarchy) -> list[str]:
    """The files in the command that the user does not have, since their rows came from no file."""
    return [f"{stem_of(name)}.csv" for name, rows in _tables(result).items() if not rows.file]


def _unusual_settings(result: Run | Hierarchy) -> dict[str, Any]:
    """The method, the seed and whatever differs from the defaults."""
    if isinstance(result, Hierarchy):
        return result.settings.changes()
    settings, values = result.settings, result.settings.changes()
    if not result.has_ended:
        values["generations"] = result.last_generation
    if settings.criterion not in CRITERIA.values():
        values["criterion"] = _Code("...")
    if not isinstance(settings.start, str):
        values["start"] = _Code("...")
    for role, name in settings.own_operators.items():
        values[role] = _Code(name if name.isidentifier() else "...")
    return values


def _cut_keywords(hierarchy: Hierarchy, cut: Cut) -> dict[str, Any]:
    towns = hierarchy.annotations.towns
    if towns is None:
        return cut.keywords()
    return cut.keywords() | (towns.keywords() if towns.source else {"towns": _Code("...")})


def _edits(result: Run | Hierarchy, cut: Cut) -> list[tuple[str, str, str]]:
    """Regions go by their usual names, since the user's own are not reproduced."""
    if isinstance(result, Run) or not result.annotations.edits_at(cut):
        return []
    return list(edit_arguments(of_hierarchy(result, cut, replace(result.annotations, names={}))))


def _tables(result: Run | Hierarchy) -> dict[str, Rows]:
    given = result.settings.constraints if isinstance(result, Run) else {}
    return {name: rows for name, rows in given.items() if isinstance(rows, Rows)}


def _by_name(recipe: Recipe) -> dict[str, Any]:
    """An option that is given several times becomes a list."""
    values: dict[str, list[Any]] = {}
    for name, value in recipe.options:
        values.setdefault(name, []).append(typed(name, value))
    return {name: own if len(own) > 1 else own[0] for name, own in values.items()}


def _keywords(values: dict[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())

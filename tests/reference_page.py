"""Write docs/api.md and the stub that editors complete from: `python -m tests.reference_page`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import explorer
from explorer.cached import cached
from explorer.regions.checking.cross_validation import Check
from explorer.regions.periods.tracking import RegionHistory
from explorer.studies.running import Study
from explorer.trees.genetic.evolution import Generation

ROOT = Path(__file__).parents[1]
PUBLIC = {name: getattr(explorer, name) for name in explorer.__all__}
RETURNED = {kind.__name__: kind for kind in (Check, Generation, RegionHistory, Study)}
INTRODUCTION = """\
# Python reference

Everything that `import explorer as ex` offers, and the classes that it returns. `help(ex.evolve)`
shows the same text. [First steps](first-steps.md) is the place to begin.

This page is generated from the docstrings by `python -m tests.reference_page`.
"""
# Where the types that the declarations of settings name come from.
SETTING_TYPES = {
    "DataFrame": "pandas.DataFrame",
    "Hashable": "collections.abc.Hashable",
    "Iterable": "collections.abc.Iterable[typing.Any]",
    "Mapping": "collections.abc.Mapping[typing.Any, typing.Any]",
    "Callable": "collections.abc.Callable[..., typing.Any]",
    "Criterion": "explorer.trees.scoring.criteria.Criterion",
    "Sequence[str]": "collections.abc.Sequence[str]",
    "Tree": "explorer.trees.tree.Tree",
}


def members(kind: type) -> Iterator[tuple[str, object]]:
    """The public methods and properties that a class defines."""
    for name in sorted(vars(kind)):
        member = getattr(kind, name)
        is_field = name in inspect.get_annotations(kind)
        if not name.startswith("_") and not is_field:
            yield name, member


def is_property(member: object) -> bool:
    return isinstance(member, property | cached)


def sections(documented: object) -> dict[str, str]:
    """A docstring's sections by heading. The text before the first has the heading ""."""
    parts = re.split(
        r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(documented.__doc__ or ""), flags=re.M
    )
    return {name: text.strip() for name, text in zip(["", *parts[1::2]], parts[::2], strict=True)}


def entries(section: str) -> list[tuple[str, str, str]]:
    """The name, type and description of each entry in a section such as Parameters."""
    found = []
    for head, body in re.findall(r"^(\S.*)((?:\n+ .*)*)", section, re.M):
        name, _, kind = head.partition(" : ")
        found.append((name, kind, " ".join(body.split())))
    return found


def parameters(function: object) -> list[inspect.Parameter]:
    return [one for one in inspect.signature(function).parameters.values() if one.name != "self"]


def _call(name: str, function: object) -> str:
    bare = [one.replace(annotation=one.empty) for one in parameters(function)]
    text = re.sub(r"<[^<>]*(<lambda>)?[^<>]*>", "...", str(inspect.Signature(bare)))
    return "```text\n" + textwrap.fill(name + text, 96, subsequent_indent="    ") + "\n```"


def _table(heading: str, rows: list[tuple[str, str, str]]) -> str:
    lines = [f"| {heading} | type | meaning |", "| --- | --- | --- |"]
    for name, kind, meaning in rows:
        cells = f"`{name}`", kind.replace(" | ", " or "), meaning.replace("|", "\\|")
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _described(documented: object) -> Iterator[str]:
    for heading, text in sections(documented).items():
        if heading in ("Parameters", "Attributes"):
            yield _table(heading.lower().removesuffix("s"), entries(text))
        elif heading in ("Returns", "Yields", "Raises"):
            yield from (f"**{heading}** `{kind}`. {what}" for kind, _, what in entries(text))
        elif heading == "Examples":
            yield f"```pycon\n{text}\n```"
        else:
            yield f"**{heading}.** {text}" if heading else text


def page() -> str:
    named = dict(sorted((PUBLIC | RETURNED).items(), key=lambda item: inspect.isclass(item[1])))
    index = ["| name | what |", "| --- | --- |"]
    parts = []
    for name, thing in named.items():
        summary = sections(thing)[""].partition("\n")[0]
        anchor = f"{name.lower()}-class" if inspect.isclass(thing) else name
        index.append(f"| [`{name}`](#{anchor}) | {summary} |")
        parts.append(f"## {name} (class)" if inspect.isclass(thing) else f"## {name}")
        if not inspect.isclass(thing) or "Parameters" in sections(thing):
            parts.append(_call(f"ex.{name}", thing))
        parts += _described(thing)
        if inspect.isclass(thing):
            parts += _class_members(name, thing)
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(index), *parts]) + "\n"


def _class_members(name: str, kind: type) -> Iterator[str]:
    properties = [
        f"| `{own}` | {' '.join(sections(member)[''].split())} |"
        for own, member in members(kind)
        if is_property(member)
    ]
    if properties:
        yield "\n".join(["| property | meaning |", "| --- | --- |", *properties])
    for own, member in members(kind):
        if not is_property(member):
            yield f"### {name}.{own}"
            yield _call(own, member)
            yield from _described(member)


def stub() -> str:
    """Editors read no `__signature__`, so the keywords that `takes` adds are spelled out."""
    imports, definitions = set(), []

    def annotation(kind: object) -> str:
        text = inspect.formatannotation(kind)
        if isinstance(kind, str):
            text = " | ".join(SETTING_TYPES.get(part, part) for part in kind.split(" | "))
        text = re.sub(r"(?<![\w.])Any\b", "typing.Any", text)
        dotted = r"(\w[\w.]*)\.(\w+)"
        imports.update(re.findall(dotted, text))
        return re.sub(dotted, r"\2", text)

    for name, thing in PUBLIC.items():
        if "__signature__" not in vars(thing):
            imports.add((thing.__module__, name))
            continue
        lines = [f"def {name}("]
        for one in parameters(thing):
            if one.kind == one.KEYWORD_ONLY and "    *," not in lines:
                lines.append("    *,")
            kind = annotation(one.annotation)
            if one.default is None and kind != "Any" and not kind.endswith("None"):
                kind += " | None"
            lines.append(f"    {one.name}: {kind}{'' if one.default is one.empty else ' = ...'},")
        returned = annotation(inspect.signature(thing).return_annotation)
        definitions.append("\n".join([*lines, f") -> {returned}: ..."]))
    parts = [
        "# Generated by `python -m tests.reference_page`, so that editors complete the keywords.\n"
        "# ruff: noqa: I001",
        "\n".join(f"from {module} import {name}" for module, name in sorted(imports)),
        "\n".join(["__all__ = [", *(f'    "{name}",' for name in PUBLIC), "]"]),
        "\n".join(definitions),
    ]
    return "\n\n".join(parts) + "\n"


GENERATED = {"docs/api.md": page, "explorer/__init__.pyi": stub}

if __name__ == "__main__":
    for path, make in GENERATED.items():
        (ROOT / path).write_text(make(), "utf-8", newline="\n")

"""Reading Pajek networks.

networkx's reader silently misreads arcs followed by edges, lists of neighbours, comments, vertices
without a line and labels that occur twice, all of which Pajek's own data sets have.
"""

import re

from explorer.data.network import MAX_NODES
from explorer.errors import ExplorerError
from explorer.io.links import Links
from explorer.io.numbers import is_number, parse_weights
from explorer.io.options import ReadOptions
from explorer.io.source import File

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINK_SECTIONS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")


def read_pajek(file: File, options: ReadOptions) -> Links:
    """Labels are the ids, unless two are alike. Beside arcs, an edge runs both ways."""
    notes: list[str] = []
    labels: list[str] = []
    listed: list[tuple[int, int, str, int, bool]] = []  # ends, weight, line, and whether an arc
    section, matrix_row, line = "network", 0, 0

    def refuse(cause: str, on: int | None = None) -> ExplorerError:
        return ExplorerError(f"{file.name}, line {on or line}: {cause}")

    def number(word: str, most: int) -> int:
        if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= most):
            raise refuse(f"{word!r} is not a number from 1 to {most:,}.")
        return int(word) - 1

    for line, text in enumerate(re.split("\r\n|\r|\n", file.text(options.encoding, notes)), 1):
        words = [quoted or bare for quoted, bare in _WORD.findall(text)]
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            section, matrix_row = words[0][1:].lower(), 0
            if section not in ("network", "vertices", *_LINK_SECTIONS) or (
                labels and section not in _LINK_SECTIONS
            ):
                notes.append(f"Skipped from {words[0]} on line {line} to the end.")
                break
            if section == "vertices":
                labels = [str(at + 1) for at in range(number([*words, ""][1], MAX_NODES) + 1)]
        elif section == "vertices":
            labels[number(words[0], len(labels))] = words[:2][-1] or words[0]
        elif section == "matrix":
            if len(words) != len(labels) or matrix_row == len(labels):
                raise refuse(f"the matrix must have {len(labels)} rows and columns.")
            listed += [(matrix_row, at, w, line, True) for at, w in enumerate(words) if w != "0"]
            matrix_row += 1
        elif section in _LINK_SECTIONS and (len(words) > 1 or section.endswith("list")):
            is_list = section.endswith("list")
            source, *targets = (number(w, len(labels)) for w in (words if is_list else words[:2]))
            # Without a weight, drawing instructions come in pairs, such as "c Blue".
            has_weight = not is_list and len(words) > 2 and (len(words) % 2 or is_number(words[2]))
            weight = words[2] if has_weight else ""
            listed += [(source, target, weight, line, section[0] == "a") for target in targets]
        else:
            raise refuse("this is neither a vertex nor a link.")

    directed = any(is_arc for *_, is_arc in listed)
    if directed:
        listed += [(b, a, *rest) for a, b, *rest in listed if not rest[-1] and a != b]  # type: ignore[misc]
    else:
        listed = [(min(a, b), max(a, b), cell, on, arc) for a, b, cell, on, arc in listed]
    ids = labels if len(set(labels)) == len(labels) else [str(at + 1) for at in range(len(labels))]
    cells = ["" if options.weight == "none" else link[2] for link in listed]
    weights = parse_weights(
        cells, 1.0, ",", options.decimal, lambda at, cause: refuse(cause, listed[at][3]), notes
    )
    ends = [ids[link[0]] for link in listed], [ids[link[1]] for link in listed]
    blanks = [at for at, cell in enumerate(cells) if not cell] if any(cells) else []
    return Links(*ends, weights, ids, directed, notes, dict(zip(ids, labels, strict=True)), blanks)

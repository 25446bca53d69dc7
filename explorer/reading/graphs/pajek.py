"""Reading Pajek networks.

networkx's reader silently misreads arcs followed by edges, lists of neighbours, comments, vertices
without a line and labels that occur twice, all of which Pajek's own data sets have.
"""

import re
from dataclasses import dataclass, field

from explorer.data.network import MAX_NODES
from explorer.errors import ExplorerError, some
from explorer.reading.file import File
from explorer.reading.graphs.edges import Edge, Graph, by_name
from explorer.reading.options import ReadOptions
from explorer.reading.tables.numbers import is_number

_WORD = re.compile(r'"([^"]*)"|(\S+)')
# Whether each section's links have a direction. Infomap's two do not say.
_DIRECTED = {
    "arcs": True, "arcslist": True, "matrix": True, "edges": False, "edgeslist": False,
    "links": None, "bipartite": None,
}  # fmt: skip
_NOT_NETWORKS = ("partition", "vector", "permutation", "cluster", "hierarchy")


@dataclass
class _Network:
    """A network being parsed. Edges hold vertex numbers until all labels are known."""

    name: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    matrix_rows: int = 0

    def read(self, section: str, words: list[str], line: int) -> None:
        if section == "vertices":
            self.labels[self._vertex(words[0])] = words[:2][-1] or words[0]
        elif section == "matrix":
            self._read_matrix_row(words, line)
        elif section.endswith("list"):
            source, *targets = map(self._vertex, words)
            self.edges += [Edge(source, end, _DIRECTED[section], {}, line) for end in targets]
        elif section in _DIRECTED and len(words) > 1:
            # Without a weight, drawing instructions come in pairs, such as "c Blue".
            has_weight = len(words) > 2 and (len(words) % 2 == 1 or is_number(words[2]))
            source, target = map(self._vertex, words[:2])
            weight = {"weight": words[2]} if has_weight else {}
            self.edges.append(Edge(source, target, _DIRECTED[section], weight, line))
        else:
            raise ValueError("this is neither a vertex nor a link.")

    def _read_matrix_row(self, words: list[str], line: int) -> None:
        self.matrix_rows += 1
        if len(words) != len(self.labels) or self.matrix_rows > len(self.labels):
            raise ValueError(f"the matrix must have {len(self.labels)} rows and columns.")
        for column, word in enumerate(words, 1):
            if word != "0":
                self.edges.append(
                    Edge(str(self.matrix_rows), str(column), True, {"weight": word}, line)
                )

    def _vertex(self, word: str) -> str:
        return str(_number(word, len(self.labels)))

    def graph(self, title: str, notes: list[str]) -> Graph:
        """Build the graph. Labels become the ids, unless two of them are equal."""
        labels = self.labels
        if len(set(labels.values())) < len(labels):
            return Graph(title, labels, self.edges, list(notes))
        edges = [e._replace(source=labels[e.source], target=labels[e.target]) for e in self.edges]
        return Graph(title, {label: label for label in labels.values()}, edges, list(notes))


def read_pajek(file: File, options: ReadOptions) -> dict[str, Graph]:
    notes: list[str] = []
    networks, skipped = [_Network()], list[str]()
    section, is_in_network = "network", True
    for line, text in enumerate(re.split("\r\n|\r|\n", file.text(options.encoding, notes)), 1):
        words = [quoted or bare for quoted, bare in _WORD.findall(text)]
        if not words or words[0].startswith(("%", "#")):
            continue
        try:
            if not words[0].startswith("*"):
                if is_in_network and (section in ("network", "vertices") or section in _DIRECTED):
                    networks[-1].read(section, words, line)
                continue
            section, networks[-1].matrix_rows = words[0][1:].lower(), 0
            is_in_network = section == "network" or (is_in_network and section not in _NOT_NETWORKS)
            if section == "network":
                networks.append(_Network(" ".join(words[1:])))
            elif section == "vertices" and is_in_network:
                if networks[-1].labels:
                    networks.append(_Network())
                count = _number([*words, ""][1], MAX_NODES)
                networks[-1].labels = {str(at): str(at) for at in range(1, count + 1)}
            elif section != "vertices" and section not in _DIRECTED:
                skipped.append(words[0])
        except ValueError as error:
            raise ExplorerError(f"{file.name}, line {line}: {error}") from None
    if skipped:
        notes.append(f"Sections skipped: {some(skipped)}.")
    return by_name([(one.name, one.graph(file.name, notes)) for one in networks if one.labels])


def _number(word: str, most: int) -> int:
    if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= most):
        raise ValueError(f"{word!r} is not a number from 1 to {most:,}.")
    return int(word)

"""A menu as text for a site's sources: MkDocs's `nav`, and a nested Markdown list."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from explorer.exports.tables.menu_files import address_of, menu_children
from explorer.trees.tree import Tree
from explorer.writing import Content

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~!$]|^[-+=]|(?<=\d)[.)](?= )")
_BUILT_PAGE = re.compile(r"\.x?html?\Z", re.IGNORECASE)


def mkdocs_nav(tree: Tree) -> Content:
    """A heading is a section that begins with its own page. A built page goes by its source."""
    ids, names, children = tree.network.ids, tree.network.names, menu_children(tree)

    def page(node: int, indent: str) -> str:
        is_whole_address = ids[node].startswith("/") or "://" in ids[node]
        source = ids[node] if is_whole_address else _BUILT_PAGE.sub(".md", ids[node])
        return f"{indent}- {_quoted(names[node])}: {_quoted(source)}"

    def section(heading: int, indent: str) -> Iterator[str]:
        yield page(heading, indent)
        for node in children[heading]:
            if children[node]:
                yield f"{indent}- {_quoted(names[node])}:"
                yield from section(node, f"{indent}    ")
            else:
                yield page(node, indent)

    return _text(["nav:", *section(int(tree.shape.preorder[0]), "  ")])


def markdown_list(tree: Tree) -> Content:
    ids, names, children = tree.network.ids, tree.network.names, menu_children(tree)

    def items(node: int, indent: str) -> Iterator[str]:
        text = _MARKUP.sub(r"\\\g<0>", _printable(names[node]))
        if address := address_of(ids[node]):
            text = f"[{text}]({quote(address, safe='/:?&=#%+,;@')})"
        yield f"{indent}- {text}"
        for child in children[node]:
            yield from items(child, f"{indent}    ")

    return _text(list(items(int(tree.shape.preorder[0]), "")))


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def _quoted(text: str) -> str:
    """JSON's strings are YAML's too."""
    return json.dumps(_printable(text), ensure_ascii=False)


def _text(lines: list[str]) -> Content:
    return Content("".join(f"{line}\n" for line in lines).encode())

"""A built site's HTML pages, with their titles and the links between them."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from lxml import etree

from explorer.cores import core_count
from explorer.errors import ExplorerError, some
from explorer.reading.file import File
from explorer.reading.graphs.edges import Edge, Graph
from explorer.reading.sites.addresses import INDEX_NAMES, is_address, page_of
from explorer.stopping import StoppableThreads

MOST_PAGES = 200_000
_SUFFIXES = (".html", ".htm", ".xhtml")
_WAY = "string((//link | //a)[@rel=$rel or translate(@accesskey, 'UN', 'un')=$key]/@href)"
_BEFORE_THE_SITE = (" — ", " – ", " - ", " | ", " · ", " :: ")


class _Parsed(NamedTuple):
    """`address` is the page's canonical one, and `moved_to` where it sends its visitors at once."""

    title: str
    links: list[str]
    address: str
    moved_to: str
    up: str
    next: str


def is_page(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


class Built(NamedTuple):
    """The paths of a site's pages, and how to read one."""

    title: str
    paths: Sequence[str]
    read: Callable[[str], File]


def built_in(folder: Path) -> Built:
    paths = []
    for above, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(above, name) for name in names if is_page(name)]
        _require_few(folder.name, paths)
    pages = [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
    if not pages:
        raise ExplorerError(
            f"{str(folder)!r} is a folder without HTML pages. Give a built site, or a file."
        )
    return Built(folder.resolve().name, pages, lambda page: File.at(folder / page))


def menu_of(built: Built) -> list[tuple[str, str]]:
    """Each page and the one that it links to as Up, in the order of the Next links.

    A page that has Next but no Up is at the top, below the home page.
    """
    pages = _pages_of(built)
    site = _Site(pages)
    up, after = (
        {id_: site.page_at(site.path_of(id_, getattr(own, way))) for id_, own in pages.items()}
        for way in ("up", "next")
    )
    if not any(up.values()):
        raise ExplorerError(
            f"The pages of {built.title} have no Up links, so they do not tell its menu. "
            "Give it as a table of child and parent."
        )
    followers, order = set(after.values()), dict[str, None]()
    for page in (id_ for id_ in pages if after[id_] and id_ not in followers):
        while page and page not in order:
            order[page], page = None, after[page]
    order |= dict.fromkeys(filter(up.get, pages))
    home = site.page_at(".") or next(iter(order))
    return [(page, up[page] or home) for page in order if page != home]


def _pages_of(built: Built) -> dict[str, _Parsed]:
    """Ids are paths from the folder that holds all pages."""
    title, paths, read = built
    _require_few(title, paths)
    top = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    ids = {normalize("NFC", path.removeprefix(top).lstrip("/")): path for path in sorted(paths)}
    with StoppableThreads(core_count()) as pool:
        return dict(zip(ids, pool.map(lambda own: _parsed(read(own)), ids.values()), strict=True))


def site_of(built: Built) -> Graph:
    """A link's weight is its count."""
    title, pages = built.title, _pages_of(built)
    site, missing = _Site(pages), Counter[str]()
    graph = Graph(title, _titles({id_: own for id_, own in pages.items() if id_ not in site.moved}))
    for id_ in graph.nodes:
        counts = Counter[str]()
        for link, count in Counter(pages[id_].links).items():
            path = site.path_of(id_, link)
            if target := site.page_at(path):
                counts[target] += count
            elif path and is_page(path):
                missing[path] += 1
        graph.edges += [Edge(id_, to, True, {"weight": n}) for to, n in counts.items() if to != id_]
    graph.notes.append(
        f"Pages of a built site: {len(graph.nodes):,}. Links beyond it are left out."
    )
    if site.moved:
        graph.notes.append(f"Redirects, taken as the page that they lead to: {len(site.moved):,}.")
    if missing:
        examples = some(sorted(missing), 3)
        graph.notes.append(f"Pages that are linked to and missing: {len(missing):,} ({examples}).")
    return graph


def _require_few(title: str, pages: Sequence[object]) -> None:
    if len(pages) > MOST_PAGES:
        raise ExplorerError(f"{title} has more than {MOST_PAGES:,} pages, which is the limit.")


def _parsed(file: File) -> _Parsed:
    # lxml knows a page's own declaration, but without one it would take UTF-8 for Latin-1.
    is_utf8 = file.data.decode(errors="ignore").encode() == file.data
    parser = etree.HTMLParser(encoding="utf-8" if is_utf8 else None, huge_tree=True)
    page = etree.fromstring(file.data, parser) if file.data.strip() else None
    if page is None:
        return _Parsed("", [], "", "", "", "")
    refresh = page.xpath("string(//meta[translate(@http-equiv, 'R', 'r')='refresh']/@content)")
    return _Parsed(
        " ".join(page.xpath("string(//title)").split()),
        page.xpath("//a/@href | //area/@href", smart_strings=False),
        str(page.xpath("string(//link[@rel='canonical']/@href)")),
        refresh.partition("=")[2].strip("'\" "),
        str(page.xpath(_WAY, rel="up", key="u")),
        str(page.xpath(_WAY, rel="next", key="n")),
    )


class _Site:
    """Finds the page that a link leads to, as a web server would."""

    def __init__(self, pages: dict[str, _Parsed]) -> None:
        self._pages, self.moved = pages, dict[str, str]()
        # Canonical addresses tell where the folder is served, and so which full links are its own.
        served = Counter(
            (own.host, own.path.removesuffix(page_of(id_).path).strip("/"))
            for id_, page in pages.items()
            if (own := page_of(page.address)).host and own.path.endswith(page_of(id_).path)
        )
        self._host, self._prefix = served.most_common(1)[0][0] if served else ("", "")
        sent = {id_: self.page_at(self.path_of(id_, own.moved_to)) for id_, own in pages.items()}
        self.moved = {old: new for old, new in sent.items() if new and not sent[new]}

    def path_of(self, page: str, link: str) -> str:
        """The path from the site's folder, or "" for a link to elsewhere or to the page itself."""
        link = link.strip().partition("#")[0].partition("?")[0]
        link = f"https:{link}" if link.startswith("//") else link
        if is_address(link) and page_of(link).host == self._host:
            link = f"/{link.partition('//')[2].partition('/')[2]}"
        if not link or ":" in link.partition("/")[0]:
            return ""
        path = posixpath.join("/", self._prefix, posixpath.dirname(page), unquote(link))
        path = posixpath.relpath(posixpath.normpath(path), f"/{self._prefix}")
        return "" if path.startswith("..") else normalize("NFC", path)

    def page_at(self, path: str) -> str:
        indexes = (posixpath.normpath(f"{path}/{name}") for name in INDEX_NAMES)
        found = (own for own in (path, f"{path}.html", *indexes) if own in self._pages)
        page = next(found, "") if path else ""
        return self.moved.get(page, page)


def _titles(pages: dict[str, _Parsed]) -> dict[str, str]:
    """Without the site's name, where most titles end in it."""
    titles = [own.title for own in pages.values()]
    endings = Counter(
        title[title.rindex(sign) :]
        for title in titles
        for sign in _BEFORE_THE_SITE
        if sign in title
    )
    ending = next((own for own, count in endings.most_common(1) if 2 * count > len(titles)), "")
    return {id_: own.title.removesuffix(ending) or id_ for id_, own in pages.items()}

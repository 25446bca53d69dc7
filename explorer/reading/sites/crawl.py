"""A crawler's table of links, as the links among one site's working pages."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from mimetypes import MimeTypes
from pathlib import PurePosixPath

import numpy as np

from explorer.data.arrays import Array
from explorer.errors import ExplorerError, some
from explorer.reading.column import Column
from explorer.reading.links import Links
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.sites.addresses import Page, is_address, page_of, without_extras
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.names import find_ends, plain

_MOST = 0.9
_HYPERLINKS = {"hyperlink", "ahref", "href", "a"}
_STATUS = ("statuscode", "httpstatus", "httpstatuscode", "status")
_NOTE = "Read as the crawl of one site, {} (option: site)."


def propose_crawl(evidence: Evidence, proposal: Proposal) -> None:
    """It is one if two columns hold addresses, and nearly all links start on one host.

    Addresses that name things, as in RDF, are told apart by their fragments, and are no crawl.
    """
    given, columns = proposal.given, evidence.columns
    ends = [*columns.role("source", given), *columns.role("target", given)]
    if len(ends) != 2:
        ends = [at for at in range(len(columns.names)) if _holds_addresses(evidence.sample(at))][:2]
        ends = [ends[at] for at in find_ends([columns.names[at] for at in ends]) or ()] or ends
    if given.site == "no" or len(ends) != 2:
        return
    sources = [text for text in columns.column(ends[0]).texts if is_address(text)]
    hosts = Counter(page_of(text).host for text in sources if "#" not in text)
    host, count = hosts.most_common(1)[0] if hosts else ("", 0)
    is_one_site = count > 1 and count >= _MOST * len(sources)
    if not (given.site or (is_one_site and _has_links_within(columns.column(ends[1]), host))):
        return
    source, target = map(columns.reference, ends)
    stated = [("site", "yes"), ("source", source), ("target", target), ("direction", "directed")]
    stated += [("ids", "text"), ("totals", "include")]
    if _column_named(columns, _STATUS) is not None:  # a crawler's numbers are sizes and codes
        stated.append(("weight", "none"))
    proposal.state(stated)


def _holds_addresses(texts: set[str]) -> bool:
    return 2 * sum(map(is_address, texts)) > len(texts)


def _has_links_within(targets: Column, host: str) -> bool:
    return any(page_of(text).host == host for text in targets.texts)


def _column_named(columns: Columns, names: tuple[str, ...]) -> int | None:
    titles = [plain(name) for name in columns.names]
    return next((titles.index(name) for name in names if name in titles), None)


def of_one_site(links: Links, columns: Columns, rows: Array) -> Links:
    """Keep the hyperlinks between the site's working pages. `rows` has each link's in the table."""
    pages = {text: page_of(text) for text in {*links.sources.texts, *links.targets.texts}}
    host = Counter(pages[text].host for text in links.sources.texts).most_common(1)[0][0]
    kinds, statuses = (
        Column(np.zeros(len(rows), int), np.array([""], object))
        if (at := _column_named(columns, names)) is None
        else columns.column(at).take(rows)
        for names in (("type", "linktype"), _STATUS)
    )
    is_redirect = kinds.passes(lambda kind: "redirect" in kind.casefold())
    pages = _redirected(pages, links.take(is_redirect))
    is_hyperlink = kinds.passes(lambda kind: plain(kind) in _HYPERLINKS)
    crawled = {
        pages[text] for text in links.sources.take(is_hyperlink | ~is_hyperlink.any()).present()
    }
    broken = {pages[text] for text in links.targets.take(statuses.passes(_is_error)).present()}
    types = MimeTypes().types_map[True]  # Python's own list, and not this computer's

    def is_file(page: Page) -> bool:
        suffix = PurePosixPath(page.path).suffix.lower()
        return page not in crawled and "html" not in types.get(suffix, "html")

    def touching(test: Callable[[Page], bool]) -> Array:
        return links.touching({text for text, page in pages.items() if test(page)})

    notes, is_left = [_NOTE.format(host)], np.ones(len(links), bool)
    for what, is_dropped in (
        ("that are no hyperlinks, such as images and scripts", is_hyperlink.any() & ~is_hyperlink),
        ("to other sites", touching(lambda page: page.host != host or ":" in page.path[:7])),
        ("to files that are no pages", touching(is_file)),
        ("to pages that do not work", touching(broken.__contains__)),
    ):
        if (is_dropped := is_dropped & is_left).any():
            examples = some(links.targets.take(is_dropped).present(), 2)
            notes.append(f"Links {what}, left out: {is_dropped.sum():,} ({examples}).")
        is_left &= ~is_dropped
    if not is_left.any():
        raise ExplorerError(
            f"{columns.table.name} has no link between two working pages of {host or 'one site'}. "
            "To read its links as they are, set the option site to no."
        )
    return _one_id_a_page(links.take(is_left).noting(*notes), pages)


def _is_error(status: str) -> bool:
    return len(status) == 3 and status.isdecimal() and int(status) >= 400


def _redirected(pages: dict[str, Page], redirects: Links) -> dict[str, Page]:
    """A link to a page that has moved leads to where it went."""
    pairs = zip(redirects.sources.tolist(), redirects.targets.tolist(), strict=True)
    moved = {pages[old]: pages[new] for old, new in pairs}
    for _ in range(len(moved).bit_length()):  # each round doubles the steps that are followed
        moved = {old: moved.get(new, new) for old, new in moved.items()}
    return {text: moved.get(page, page) for text, page in pages.items()}


def _one_id_a_page(links: Links, pages: dict[str, Page]) -> Links:
    """A page goes by the address under which it was crawled, or else by its shortest."""
    sources, texts = (
        set(links.sources.present()),
        {*links.sources.present(), *links.targets.present()},
    )
    ids: dict[Page, str] = {}
    for text in sorted(texts, key=lambda x: (page_of(x) != pages[x], x not in sources, len(x), x)):
        ids.setdefault(pages[text], without_extras(text))
    ends = (
        end.renamed(ids.get(pages[text], text) for text in end.texts)
        for end in (links.sources, links.targets)
    )
    links = replace(links, sources=next(ends), targets=next(ends))
    if others := sorted(texts - set(ids.values())):
        return links.noting(
            f"Other spellings of a page, taken as that page: {len(others):,} ({some(others, 2)})."
        )
    return links

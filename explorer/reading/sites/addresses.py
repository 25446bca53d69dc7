"""Which spellings of an address are one page."""

from typing import NamedTuple
from urllib.parse import unquote

_TRACKING = ("utm_", "gclid=", "fbclid=", "msclkid=", "mc_cid=", "mc_eid=", "_ga=", "_gl=")
INDEX_NAMES = ("index.html", "index.htm", "index.php")


class Page(NamedTuple):
    """The `path` has no slash at either end, and a `host` is empty for a relative address."""

    host: str
    path: str
    query: str


def is_address(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def without_extras(address: str) -> str:
    """Take off the fragment, and what a query only says for tracking.

    >>> without_extras("https://a.example/find?q=1&utm_source=mail#top")
    'https://a.example/find?q=1'
    """
    path, _, query = address.partition("#")[0].partition("?")
    kept = [part for part in query.split("&") if part and not part.lower().startswith(_TRACKING)]
    return f"{path}?{'&'.join(kept)}" if kept else path


def page_of(address: str) -> Page:
    """
    >>> page_of("https://WWW.a.example/caf%C3%A9/index.html#top")
    Page(host='a.example', path='café', query='')
    """
    path, _, query = without_extras(address).partition("?")
    host = ""
    if is_address(path):
        host, _, path = path.partition("//")[2].partition("/")
    folder, _, name = path.rpartition("/")
    path = folder if name in INDEX_NAMES else path
    return Page(host.lower().removeprefix("www."), unquote(path).strip("/"), query)

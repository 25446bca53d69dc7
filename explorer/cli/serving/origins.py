"""From the addresses that people give to the origins that Bokeh compares."""

from urllib.parse import urlsplit

from explorer.errors import ExplorerError


def allowed_origins(address: str, served_port: int) -> list[str]:
    """Browsers leave out the ports 80 and 443, and Bokeh reads an origin without a port as 80.

    >>> allowed_origins("https://Maps.Example.org/explorer/", 5006)
    ['maps.example.org:443', 'maps.example.org:80']
    >>> allowed_origins("Laptop", 5006)
    ['laptop:80', 'laptop:5006']
    """
    if address == "*":
        return [address]
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        is_valid = host and not set(host) & set(": ,") and parts.scheme in ("", "http", "https")
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ExplorerError(
            "--allow-origin takes one name or IPv4 address, such as 192.0.2.7:5006 or "
            f"https://maps.example.org, not {address!r}."
        )
    if port is None:
        port = {"http": 80, "https": 443}.get(parts.scheme)
    if port is None:
        return [f"{host}:80", f"{host}:{served_port}"]
    return [f"{host}:443", f"{host}:80"] if port == 443 else [f"{host}:{port}"]

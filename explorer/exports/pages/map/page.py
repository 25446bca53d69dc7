"""Putting the map's values, style and scripts into one page."""

from html import escape
from importlib.resources import files
from string import Template

from explorer.exports.pages.embedding import as_json, require_page_fits
from explorer.exports.pages.map.values import map_values
from explorer.plots.maps.basemap import basemap_of_regions
from explorer.plots.maps.map_sheet import map_notes, own_title, source_line
from explorer.regions.partitions.partition import Partition
from explorer.writing import Content

_SCRIPTS = ("model.js", "shapes.js", "names.js", "view.js", "cards.js", "search.js", "controls.js")
PAGE_DETAIL = 1 / 12_000  # of the map's width, since the page can be zoomed far


def map_page(partition: Partition) -> Content:
    require_page_fits(len(partition.numbers))
    basemap = basemap_of_regions(partition, PAGE_DETAIL)

    def text(name: str) -> str:
        return (files("explorer.exports.pages.map") / name).read_text("utf-8")

    page = Template(text("page.html")).substitute(
        title=escape(own_title(partition)),
        footer=escape(" ".join([source_line(partition), *map_notes(partition, basemap)])),
        style=text("page.css"),
        values=as_json(map_values(partition, basemap)),
        licence=text("d3.LICENSE"),
        library=text("d3.min.js"),
        script="\n".join(map(text, _SCRIPTS)),
    )
    return Content(page.encode())

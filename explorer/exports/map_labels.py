"""Labelling the regions of a printed map, so that no label covers another."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.legend import RegionLabel

_PAD = 0.17  # around a label's text, in font sizes
_LINE = 1.15  # a line's height, in font sizes
_MOST_OVERHANG = 1.35  # a name may be this many times as wide as its region
_LONGEST_LINE, _LONGEST_NAME = 14, 44  # letters
_MOST_NAMED = 40  # among more regions, a few names would only hide the map
_AROUND = [
    (np.cos(turn), np.sin(turn)) for turn in np.radians([90, 270, 0, 180, 45, 135, 225, 315])
]


class _Label(NamedTuple):
    """`spot` is what it labels and `box` is left, bottom, right and top, both in points."""

    text: str
    spot: Array
    box: Array

    @property
    def gap(self) -> float:
        """How far the spot is outside the box."""
        return float(np.append(self.box[:2] - self.spot, self.spot - self.box[2:]).max())


def text_width(text: str, size: float, weight: Any = "normal") -> float:
    """The width of the longest line, in points."""
    font = FontProperties(size=size, weight=weight)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, False)[0] for line in text.split("\n"))


def label_regions(axes: Axes, regions: Sequence[RegionLabel], count: int) -> int:
    """Give each region its number, and then its name in place of that where there is room.

    The map has `count` regions, of which these are to be labelled. Texts that are on the axes stay
    unless they are in the way. Returns how many of the regions got no label.
    """
    per_pixel = 72 / axes.figure.dpi
    frame = np.array(axes.bbox.extents) * per_pixel
    size = float(np.interp(count, [12, 60, 200], [9.5, 7, 5.2]))
    places = {text: _box_of(axes, text) for text in axes.texts}
    place_boxes = np.reshape(list(places.values()), (-1, 4))
    spots = [axes.transData.transform(region.spots) * per_pixel for region in regions]
    scale = axes.bbox.width * per_pixel / np.ptp(axes.get_xlim())
    boxes, labels = np.full((len(regions), 4), np.nan), dict[int, _Label]()

    def fits(at: int, text: str) -> bool:
        return text_width(text, size, "bold") <= _MOST_OVERHANG * regions[at].width * scale

    def foreign_places(at: int) -> Array:
        """Among few places, a label on one of another region would be read as that region's."""
        points = [own.places for own in regions if places and own is not regions[at]]
        points = axes.transData.transform(np.vstack([np.empty((0, 2)), *points])) * per_pixel
        return np.hstack([points - 1, points + 1])

    def place(at: int, text: str, rings: Sequence[float], must: bool = False) -> None:
        others = np.delete(boxes, at, axis=0)
        wary = np.vstack([others, foreign_places(at)])
        for obstacles in [np.vstack([wary, place_boxes]), wary, *([others] if must else [])]:
            for label in _candidates(text, size, spots[at], frame, rings):
                if not _overlaps(label.box, obstacles).any():
                    labels[at], boxes[at] = label, label.box
                    return

    # Small regions have the fewest spots to choose from. Only then are labels set beside a region.
    small_first = np.argsort([region.width for region in regions], kind="stable").tolist()
    for at in small_first:
        number = str(regions[at].number)
        would_hide = places and regions[at].width * scale < 2 * text_width(number, size, "bold")
        if not would_hide:
            place(at, number, (0, 1) if places else (0,))
    for at in small_first:
        if at not in labels:
            place(at, str(regions[at].number), (1, 2.5, 4, 6), must=True)
    for at, region in enumerate(regions if count <= _MOST_NAMED else []):
        name = _in_lines(region.name)
        if len(region.name) <= _LONGEST_NAME and (places or fits(at, name)):
            place(at, name, (0, 1, 2.5, 4) if places else (0,))

    has_leader = {}
    for at, label in labels.items():
        is_plainly_its = places and fits(at, label.text) and not label.text.isdigit()
        has_leader[at] = label.gap > (size if is_plainly_its else 0)
        if has_leader[at]:  # its end would strike out the name of the place
            boxes = np.vstack([boxes, np.append(label.spot - 1, label.spot + 1)])
    written = {
        name for label in labels.values() for name in label.text.replace("\n", " ").split(" – ")
    }
    for text, box in places.items():
        if _overlaps(box, boxes).any() or text.get_text() in written:
            text.remove()
        else:
            boxes = np.vstack([boxes, box])
    for at, label in labels.items():
        _draw(axes, label, size, has_leader[at])
    return sum(bool(_inside(own, frame).any()) for at, own in enumerate(spots) if at not in labels)


def _in_lines(name: str) -> str:
    """Break a long name at the space or hyphen that is nearest to its middle."""
    breaks = [mark.end() for mark in re.finditer(r" (?![–-])|(?<=\w)-", name)]
    if len(name) <= _LONGEST_LINE or not breaks:
        return name
    at = min(breaks, key=lambda at: abs(at - len(name) / 2))
    return f"{name[:at].rstrip()}\n{name[at:]}"


def _candidates(
    text: str, size: float, spots: Array, frame: Array, rings: Sequence[float]
) -> Iterator[_Label]:
    """The label on each spot, and then around it at these multiples of its own size."""
    half = np.array([text_width(text, size, "bold"), _LINE * size * (text.count("\n") + 1)]) / 2
    half += _PAD * size + 0.4
    for ring, spot in product(rings, spots[_inside(spots, frame)]):
        for direction in _AROUND if ring else [(0, 0)]:
            centre = spot + np.multiply(direction, half + ring * 0.8 * size)
            corners = np.array([centre - half, centre + half])
            if _inside(corners, frame).all():
                yield _Label(text, spot, corners.ravel())


def _inside(points: Array, frame: Array) -> Array:
    return np.asarray(((points >= frame[:2]) & (points <= frame[2:])).all(axis=1))


def _overlaps(box: Array, others: Array) -> Array:
    return np.asarray(((others[:, :2] < box[2:]) & (others[:, 2:] > box[:2])).all(axis=1))


def _box_of(axes: Axes, text: Any) -> Array:
    """The box of a centred annotation whose offset is in points."""
    centre = axes.transData.transform(text.xy) * 72 / axes.figure.dpi + text.xyann
    size = text.get_fontsize()
    half = np.array([text_width(text.get_text(), size) + 2, size]) / 2
    return np.concatenate([centre - half, centre + half])


def _draw(axes: Axes, label: _Label, size: float, has_leader: bool) -> None:
    def in_data(point: Array) -> Array:
        return axes.transData.inverted().transform(point * axes.figure.dpi / 72)

    centre = (label.box[:2] + label.box[2:]) / 2
    if has_leader:
        line = np.array([in_data(label.spot), in_data(centre)])
        axes.plot(*line.T, color=palette.INK, linewidth=0.5, marker="o", markevery=[0],
                  markersize=1.5, zorder=99, scalex=False, scaley=False)  # fmt: skip
    backing = {"boxstyle": f"round,pad={_PAD}", "fc": "white", "alpha": 0.88, "lw": 0}
    x, y = in_data(centre)
    axes.text(
        x, y, label.text, size=size, weight="bold", color=palette.INK, ha="center", va="center",
        linespacing=1.05, bbox=backing, zorder=100, parse_math=False, gid="region-label",
    )  # fmt: skip

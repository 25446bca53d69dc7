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
_LONGEST_LINE, _LONGEST_BY_MARK, _LONGEST_NAME = 14, 24, 44  # letters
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
    sheet = _Sheet(axes, regions, size=float(np.interp(count, [12, 60, 200], [9.5, 7, 5.2])))
    sheet.place_by_marks()
    sheet.place_numbers()
    if count <= _MOST_NAMED:
        sheet.place_names()
    sheet.draw()
    return sheet.count_unlabelled()


class _Sheet:
    """The labels so far, by the index of their region. All lengths are in points."""

    def __init__(self, axes: Axes, regions: Sequence[RegionLabel], size: float) -> None:
        self._axes, self._regions, self._size = axes, regions, size
        self._frame = np.array(axes.bbox.extents) * 72 / axes.figure.dpi
        self._place_names = {text: _box_of(axes, text) for text in axes.texts}
        self._spots = [_in_points(axes, region.spots) for region in regions]
        scale = (self._frame[2] - self._frame[0]) / np.ptp(axes.get_xlim())
        self._widths = [region.width * scale for region in regions]
        self._labels: dict[int, _Label] = {}
        self._boxes = np.full((len(regions), 4), np.nan)
        self._marks = {at: self._spots[at][0] for at, own in enumerate(regions) if own.is_marked}
        self._by_mark: set[int] = set()  # the regions whose name stands beside their mark

    def place_by_marks(self) -> None:
        """A name stands beside its region's mark. The first regions get room first."""
        for at in self._marks if not self._place_names else ():
            name, obstacles = _in_lines(self._regions[at].name), self._obstacles(at)[0]
            if len(name) > _LONGEST_BY_MARK:
                continue
            for label in _candidates(
                name, self._size, self._spots[at][:1], self._frame, (0.3, 1.3)
            ):
                if not _overlaps(label.box, obstacles).any():
                    self._labels[at], self._boxes[at] = label, label.box
                    self._by_mark.add(at)
                    break

    def place_numbers(self) -> None:
        """Small regions have the fewest spots, so go first. Numbers beside a region come last."""
        small_first = np.argsort(self._widths, kind="stable").tolist()
        small_first = [at for at in small_first if at not in self._by_mark]
        numbers = [str(region.number) for region in self._regions]
        for at in small_first:
            if not self._place_names:
                self._place(at, numbers[at], (0,), self._obstacles(at))
            elif self._widths[at] >= 2 * text_width(numbers[at], self._size, "bold"):
                self._place(at, numbers[at], (0, 1), self._obstacles(at))
        for at in small_first:
            if at not in self._labels:
                obstacles = [*self._obstacles(at), self._boxes]
                self._place(at, numbers[at], (1, 2.5, 4, 6), obstacles)

    def place_names(self) -> None:
        rings = (0, 1, 2.5, 4) if self._place_names else (0,)
        for at, region in enumerate(self._regions):
            name = _in_lines(region.name)
            if at in self._by_mark:
                continue
            if len(region.name) <= _LONGEST_NAME and (self._place_names or self._fits(at, name)):
                self._place(at, name, rings, self._obstacles(at))

    def draw(self) -> None:
        """Also removes the names of places that are in the way, or that a label repeats."""
        labels = self._labels
        ends = [_dots(label.spot) for at, label in labels.items() if self._has_leader(at)]
        taken = np.vstack([self._boxes, *ends])
        texts = [label.text.replace("\n", " ") for label in labels.values()]
        written = {name for text in texts for name in text.split(" – ")}
        for text, box in self._place_names.items():
            if _overlaps(box, taken).any() or text.get_text() in written:
                text.remove()
            else:
                taken = np.vstack([taken, box])
        for at, label in labels.items():
            _draw(self._axes, label, self._size, self._has_leader(at))

    def count_unlabelled(self) -> int:
        in_view = {at for at, own in enumerate(self._spots) if _inside(own, self._frame).any()}
        return len(in_view - set(self._labels))

    def _fits(self, at: int, text: str) -> bool:
        return bool(text_width(text, self._size, "bold") <= _MOST_OVERHANG * self._widths[at])

    def _has_leader(self, at: int) -> bool:
        label = self._labels[at]
        if at in self._by_mark:
            return label.gap > self._size / 2
        is_plainly_its = self._place_names and self._fits(at, label.text)
        return label.gap > (self._size if is_plainly_its and not label.text.isdigit() else 0)

    def _obstacles(self, at: int) -> list[Array]:
        """The boxes that a label should keep clear of, and then the fewer that it has to."""
        marks = _dots(np.reshape(list(self._marks.values()), (-1, 2)))
        labels = np.vstack([np.delete(self._boxes, at, axis=0), marks])
        if not self._place_names:
            return [labels]
        # Among few places, a label on one of another region would be read as that region's.
        foreign = [own.places for own in self._regions if own is not self._regions[at]]
        dots = _dots(_in_points(self._axes, np.vstack([np.empty((0, 2)), *foreign])))
        return [np.vstack([labels, dots, *self._place_names.values()]), np.vstack([labels, dots])]

    def _place(self, at: int, text: str, rings: Sequence[float], tries: Sequence[Array]) -> None:
        for obstacles in tries:
            for label in _candidates(text, self._size, self._spots[at], self._frame, rings):
                if not _overlaps(label.box, obstacles).any():
                    self._labels[at], self._boxes[at] = label, label.box
                    return


def _in_points(axes: Axes, points: Any) -> Array:
    return np.asarray(axes.transData.transform(points) * 72 / axes.figure.dpi)


def _dots(points: Array) -> Array:
    """A small box around each point."""
    return np.hstack([points - 1, points + 1])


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
    centre = _in_points(axes, text.xy) + text.xyann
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

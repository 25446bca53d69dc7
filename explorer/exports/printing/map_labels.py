"""Labelling the regions of a printed map, so that no label covers another."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import Stroke
from matplotlib.text import Text
from scipy.spatial import KDTree

from explorer.data.arrays import Array
from explorer.exports.printing.fonts import text_width
from explorer.plots import palette
from explorer.plots.legend import MapSheet

_PAD = 0.12  # around a label's text, in font sizes
_LINE = 1.15  # a line's height, in font sizes
_LONGEST_LINE, _LONGEST_BY_MARK, _LONGEST_NAME = 16, 28, 44  # letters
_MOST_NAMED = 60  # among more regions, a few names would only hide the map
_MOST_BOLD = 20  # among more names than `_MOST_NAMED`, the largest regions' stand out
_OVER_ITS_OWN = 0.7  # the share of a name that must lie on its region, or off the map
_MOST_HIDDEN, _FEW_PLACES = 0.6, 5  # a share of its places; a few may be large areas
_ACROSS_A_BOX = np.array(list(product(np.linspace(0.05, 0.95, 7), (0.2, 0.8))))
_HALO: dict[str, Any] = {"foreground": "white", "alpha": 0.85, "joinstyle": "round"}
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


class _HaloedText(Text):
    """Path effects turn text into curves, so only the halo has one, and the text stays text."""

    def draw(self, renderer: Any) -> None:
        self.set_path_effects([Stroke(linewidth=0.27 * float(self.get_fontsize()), **_HALO)])
        super().draw(renderer)
        self.set_path_effects([])
        super().draw(renderer)


def label_regions(axes: Axes, map_sheet: MapSheet) -> int:
    """Give each region its number, and then its name in place of that where there is room.

    Texts that are on the axes stay unless they are in the way. Returns how many of the regions got
    no label.
    """
    count = map_sheet.region_count
    size = float(np.interp(count, [12, 50, 200], [10, 7.5, 5.6]))
    if count > len(map_sheet.labels):  # a few among many have more room
        size = max(size, 7)
    if map_sheet.keeps_place_names:  # a name must fit between the places
        size = min(size, float(np.interp(len(map_sheet.places), [50, 200], [9.5, 7.5])))
    sheet = _Sheet(axes, map_sheet, size)
    sheet.place_by_marks()
    sheet.place_numbers()
    sheet.place_names(count <= _MOST_NAMED)
    sheet.draw()
    return sheet.count_unlabelled()


class _Sheet:
    """The labels so far, by the index of their region. All lengths are in points."""

    def __init__(self, axes: Axes, sheet: MapSheet, size: float) -> None:
        regions = sheet.labels
        self._axes, self._regions, self._size = axes, regions, size
        self._frame = np.array(axes.bbox.extents) * 72 / axes.figure.dpi
        self._place_names = {text: _box_of(axes, text) for text in axes.texts}
        self._has_few_places = sheet.keeps_place_names
        self._spots = [_in_points(axes, region.spots) for region in regions]
        self._places, self._owners = _in_points(axes, sheet.places[:, :2]), sheet.places[:, 2]
        self._nearest = KDTree(self._places)
        self._labels: dict[int, _Label] = {}
        self._boxes = np.full((len(regions), 4), np.nan)
        self._marks = {at: self._spots[at][0] for at, own in enumerate(regions) if own.is_marked}
        self._by_mark: set[int] = set()  # the regions whose name stands beside their mark

    def place_by_marks(self) -> None:
        """A name stands beside its region's mark. The user's get room first, then the largest."""
        marked = [] if self._has_few_places else list(self._marks)
        for at in sorted(marked, key=lambda at: not self._regions[at].is_own):
            name, is_own = self._regions[at].name, self._regions[at].is_own
            if len(name) <= (_LONGEST_NAME if is_own else _LONGEST_BY_MARK):
                rings = (0.3, 1.3, 3, 5) if is_own else (0.3, 1.3)
                candidates = self._candidates(at, _in_lines(name), rings, spots=1)
                if self._place(at, candidates, self._obstacles(at)):
                    self._by_mark.add(at)

    def place_numbers(self) -> None:
        """Small regions have the fewest spots, so go first. Numbers beside a region come last."""
        left = [at for at in range(len(self._regions)) if at not in self._by_mark]
        small_first = sorted(left, key=lambda at: np.ptp(self._spots[at], axis=0).max())
        numbers = [str(region.number) for region in self._regions]
        for at in small_first:
            rings = (0, 1) if self._has_few_places else (0,)
            self._place(at, self._candidates(at, numbers[at], rings), self._obstacles(at))
        for at in small_first:
            if at not in self._labels:
                candidates = self._candidates(at, numbers[at], (1, 2.5, 4, 6))
                self._place(at, candidates, [*self._obstacles(at), self._boxes])

    def place_names(self, of_all: bool) -> None:
        """A name that the user gave may also stand beside its region, with a line to it."""
        for at, region in enumerate(self._regions):
            name, is_wanted = _in_lines(region.name), of_all or region.is_own
            if at in self._by_mark or not is_wanted or len(region.name) > _LONGEST_NAME:
                continue
            if self._has_few_places:
                # It had better take the room of a place's name than stand far away.
                if self._place(at, self._candidates(at, name, (0, 0.5)), self._obstacles(at)):
                    continue
                candidates = self._candidates(at, name, (1.5, 3, 5))
            else:
                on_spots = self._candidates(at, name, (0,)) + self._candidates(at, name, (1,), 1)
                candidates = [label for label in on_spots if self._lies_on(at, label.box)]
                if region.is_own:
                    candidates += self._candidates(at, name, (1, 2.5, 4, 6), spots=1)
            self._place(at, candidates, self._obstacles(at))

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
            _draw(self._axes, label, self._size, self._weight(at), self._has_leader(at))
        marks = np.reshape([self._regions[at].spots[0] for at in self._marks], (-1, 2))
        self._axes.plot(
            *marks.T, "o", color=palette.INK, markersize=3.4, markeredgecolor="white",
            markeredgewidth=0.5, zorder=99, scalex=False, scaley=False,
        )  # fmt: skip

    def count_unlabelled(self) -> int:
        in_view = {at for at, own in enumerate(self._spots) if _inside(own, self._frame).any()}
        return len(in_view - set(self._labels))

    def _weight(self, at: int) -> str:
        is_minor = len(self._marks) > _MOST_NAMED and at >= _MOST_BOLD
        return "normal" if is_minor and not self._regions[at].is_own else "bold"

    def _lies_on(self, at: int, box: Array) -> bool:
        """Whether most of a box is nearest to the region's places, and it hides few of them."""
        is_own = self._owners == self._regions[at].number
        nearest = self._nearest.query(box[:2] + _ACROSS_A_BOX * (box[2:] - box[:2]))[1]
        if is_own[nearest].mean() < _OVER_ITS_OWN:
            return False
        own = self._places[is_own]
        return len(own) < _FEW_PLACES or bool(_inside(own, box).mean() < _MOST_HIDDEN)

    def _has_leader(self, at: int) -> bool:
        label = self._labels[at]
        is_a_name = at in self._by_mark or (self._has_few_places and not label.text.isdigit())
        return label.gap > (self._size / 2 if is_a_name else 0)

    def _obstacles(self, at: int) -> list[Array]:
        """The boxes that a label should keep clear of, and then the fewer that it has to."""
        marks = _dots(np.reshape(list(self._marks.values()), (-1, 2)))
        labels = np.vstack([np.delete(self._boxes, at, axis=0), marks])
        if not self._has_few_places:
            return [labels]
        # Among few places, a label on one of another region would be read as that region's.
        region = self._regions[at]
        labels = np.vstack([labels, _dots(self._places[self._owners != region.number])])
        names = [box for box in self._place_names.values() if not _inside(self._spots[at], box)[0]]
        return [np.vstack([labels, *names]), labels]

    def _candidates(
        self, at: int, text: str, rings: Sequence[float], spots: int | None = None
    ) -> list[_Label]:
        """The label on each of the first spots, and then around it at multiples of its size."""
        size, own = self._size, self._spots[at][:spots]
        width, height = text_width(text, size, self._weight(at)), size * (text.count("\n") + 1)
        half = np.array([width, _LINE * height]) / 2 + _PAD * size + 0.4
        labels = []
        for ring, spot in product(rings, own[_inside(own, self._frame)]):
            centres = spot + np.multiply(_AROUND if ring else [(0, 0)], half + ring * 0.8 * size)
            fits = _inside(centres - half, self._frame) & _inside(centres + half, self._frame)
            boxes = np.hstack([centres - half, centres + half])
            labels += [_Label(text, spot, box) for box in boxes[fits]]
        return labels

    def _place(self, at: int, candidates: Sequence[_Label], tries: Sequence[Array]) -> bool:
        for obstacles, label in product(tries, candidates):
            if not _overlaps(label.box, obstacles).any():
                self._labels[at], self._boxes[at] = label, label.box
                return True
        return False


def _in_points(axes: Axes, points: Any) -> Array:
    return np.asarray(axes.transData.transform(points) * 72 / axes.figure.dpi)


def _dots(points: Array) -> Array:
    """A small box around each point."""
    return np.hstack([points - 1, points + 1])


def _in_lines(name: str) -> str:
    """Break a long name between two places, or at the space or hyphen nearest to its middle."""
    pattern = " [–/] " if re.search(" [–/] ", name) else r" (?![–-])|(?<=\w)-"
    breaks = [mark.end() for mark in re.finditer(pattern, name)]
    if len(name) <= _LONGEST_LINE or not breaks:
        return name
    at = min(breaks, key=lambda at: abs(at - len(name) / 2))
    return f"{name[:at].rstrip()}\n{name[at:]}"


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


def _draw(axes: Axes, label: _Label, size: float, weight: str, has_leader: bool) -> None:
    def in_data(point: Array) -> Array:
        return axes.transData.inverted().transform(point * axes.figure.dpi / 72)

    x, y = in_data((label.box[:2] + label.box[2:]) / 2)
    if has_leader:
        line = np.array(
            [in_data(label.spot), in_data(np.clip(label.spot, *label.box.reshape(2, 2)))]
        )
        axes.plot(*line.T, color=palette.INK, linewidth=0.5, marker="o", markevery=[0],
                  markersize=1.5, zorder=99, scalex=False, scaley=False)  # fmt: skip
    text = _HaloedText(
        x, y, label.text, size=size, weight=weight, color=palette.INK, ha="center",
        va="center", linespacing=1.08, zorder=100, parse_math=False, gid="region-label",
    )  # fmt: skip
    axes.add_artist(text).set_clip_on(False)

"""The push of all points on each other, in O(n log n) (Barnes and Hut, 1986)."""

from functools import partial

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats

_BITS = 20  # of each coordinate, in a point's place along the Z curve
_MOST_PAIRED = 80  # taken pair by pair, so that the first picture need not wait for compilation
_BUCKET = 8  # a cell with at most this many points is not split
_OPENING = 0.8  # a cell acts as one point if its width is below this share of its distance


def repulsion(points: Array, softening: float) -> Array:
    """For each complex point, the sum of unit vectors away from the others, over distance^1.5."""
    if len(points) <= _MOST_PAIRED:
        apart = (points[:, None] - points).astype(np.complex64)
        square = apart.real**2 + apart.imag**2 + np.float32(softening**2)
        return (apart / (square * np.sqrt(np.sqrt(square)))).sum(axis=1, dtype=complex)
    rows = points.view(float).reshape(-1, 2)
    low = rows.min()
    extent = max(float(rows.max() - low), 1e-12)
    cells = ((rows - low) * ((2**_BITS - 1) / extent)).astype(np.int64)
    for shift, mask in (
        (16, 0x0000FFFF0000FFFF),
        (8, 0x00FF00FF00FF00FF),
        (4, 0x0F0F0F0F0F0F0F0F),
        (2, 0x3333333333333333),
        (1, 0x5555555555555555),
    ):
        cells = (cells | cells << shift) & mask
    codes = cells[:, 0] | cells[:, 1] << 1
    order = np.argsort(codes)
    x, y = np.ascontiguousarray(rows[order].T, dtype=np.float32)
    forces = np.empty_like(points)
    pushes = _push(x, y, *_cells(codes[order], x, y), np.float32(softening**2))
    forces[order] = pushes.view(complex)[:, 0]
    return forces


@kernel
def _cells(codes: Array, x: Array, y: Array) -> tuple[Array, Array]:
    """Halve the sorted points at their highest differing bit, again and again, in preorder.

    A cell's span is (first, stop, the next cell outside it), and its box (x, y, radius).
    """
    span = np.empty((2 * len(x), 3), np.int32)
    box = np.empty((2 * len(x), 3), np.float32)
    pending = [(0, len(x))]
    used = 0
    while pending:
        first, stop = pending.pop()
        mean_x = mean_y = radius = 0.0
        for at in range(first, stop):
            mean_x += x[at] / (stop - first)
            mean_y += y[at] / (stop - first)
        for at in range(first, stop):
            radius = max(radius, (x[at] - mean_x) ** 2 + (y[at] - mean_y) ** 2)
        span[used, 0], span[used, 1] = first, stop
        box[used, 0], box[used, 1], box[used, 2] = mean_x, mean_y, np.sqrt(radius)
        used += 1
        if stop - first > _BUCKET:
            middle, differing = (first + stop) // 2, codes[first] ^ codes[stop - 1]
            if differing:
                bit, middle = 1 << int(np.log2(differing)), first
                while not codes[middle] & bit:
                    middle += 1
            pending.append((middle, stop))
            pending.append((first, middle))
    for cell in range(used - 1, -1, -1):
        is_bucket = span[cell, 1] - span[cell, 0] <= _BUCKET
        span[cell, 2] = cell + 1 if is_bucket else span[span[cell + 1, 2], 2]
    return span[:used], box[:used]


@partial(kernel, fastmath=True)
def _push(x: Array, y: Array, span: Array, box: Array, soft: np.float32) -> Floats:
    """The points of a bucket share one list of what pushes them, which is summed in vectors."""
    forces = np.empty((len(x), 2))
    from_x, from_y, mass = np.empty_like(x), np.empty_like(x), np.empty_like(x)
    for bucket in range(len(span)):
        if span[bucket, 2] != bucket + 1:
            continue
        listed = cell = 0
        while cell < len(span):
            apart = np.sqrt(
                (box[cell, 0] - box[bucket, 0]) ** 2 + (box[cell, 1] - box[bucket, 1]) ** 2
            )
            if 2 * box[cell, 2] < _OPENING * (apart - box[bucket, 2]):
                from_x[listed], from_y[listed] = box[cell, 0], box[cell, 1]
                mass[listed] = span[cell, 1] - span[cell, 0]
                listed, cell = listed + 1, span[cell, 2]
                continue
            if span[cell, 2] == cell + 1:
                for at in range(span[cell, 0], span[cell, 1]):
                    from_x[listed], from_y[listed], mass[listed] = x[at], y[at], 1
                    listed += 1
            cell += 1
        for point in range(span[bucket, 0], span[bucket, 1]):
            along = across = np.float32(0)
            for at in range(listed):
                dx, dy = x[point] - from_x[at], y[point] - from_y[at]
                square = dx * dx + dy * dy + soft
                strength = mass[at] / (square * np.sqrt(np.sqrt(square)))
                along += dx * strength
                across += dy * strength
            forces[point, 0], forces[point, 1] = along, across
    return forces

"""Places that are not on the Earth, such as those of a floor plan or a simulation."""

from typing import NamedTuple

import numpy as np
import shapely

from explorer.data.arrays import Array


class Plane(NamedTuple):
    """The middle of some places and their `span`, in their own unit.

    They are kept as one degree around 0° 0°, where the globe is flat to 1 in 10,000. So distances
    and neighbours need no second way of being worked out.
    """

    x: float
    y: float
    span: float

    @classmethod
    def around(cls, shapes: Array) -> "Plane":
        left, bottom, right, top = shapely.total_bounds(shapes).tolist()
        return cls((left + right) / 2, (bottom + top) / 2, max(right - left, top - bottom) or 1)

    def in_degrees(self, shapes: Array) -> Array:
        return np.asarray(shapely.transform(shapes, lambda own: (own - self[:2]) / self.span))

    def as_given(self, shape: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(shape, lambda own: own * self.span + self[:2])

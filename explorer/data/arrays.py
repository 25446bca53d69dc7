"""Short names for the array types that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.int32]
Floats = NDArray[np.float64]
Array = NDArray[Any]

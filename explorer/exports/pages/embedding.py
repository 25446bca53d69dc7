"""Values as text inside a page."""

import base64
import json
from typing import Any

from explorer.data.arrays import Array
from explorer.errors import ExplorerError

MOST_NODES = 200_000


def require_page_fits(nodes: int) -> None:
    if nodes > MOST_NODES:
        raise ExplorerError(f"A replay or an interactive map is limited to {MOST_NODES:,} nodes.")


def as_json(values: dict[str, Any]) -> str:
    # Escaping "<" keeps a name such as "</script>" from ending the script element.
    return json.dumps(values, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def as_base64(values: Array, dtype: str) -> str:
    return base64.b64encode(values.astype(dtype).tobytes()).decode()

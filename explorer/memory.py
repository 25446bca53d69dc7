"""How much memory this process may use."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from explorer.errors import ExplorerError

GIGABYTE = 2**30
_VARIABLE = "EXPLORER_MEMORY_GB"


def memory_limit() -> int:
    """In bytes: EXPLORER_MEMORY_GB, or the computer's memory unless the process is held to less."""
    given = os.environ.get(_VARIABLE)
    if not given:
        return int(min([psutil.virtual_memory().total, *_container_limits(), *_process_limits()]))
    with suppress(ValueError):
        if 0 < float(given) < math.inf:
            return int(float(given) * GIGABYTE)
    raise ExplorerError(f"{_VARIABLE} must be a number of gigabytes, not {given!r}.")


def _container_limits() -> list[int]:
    """Those of Linux's control groups: the process's own, and all above it."""
    root, files = Path("/sys/fs/cgroup"), []
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents):
                if not controllers:
                    files.append(root / folder / "memory.max")
                elif controllers == "memory":
                    files.append(root / "memory" / folder / "memory.limit_in_bytes")
    limits = []
    for file in files:
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(file.read_text()))
    return limits


def _process_limits() -> list[int]:
    """Those that `ulimit` sets."""
    if sys.platform == "win32":
        return []
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [limit for limit in limits if limit > 0]

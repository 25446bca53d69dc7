"""Whether a page has results for what its controls say."""

from enum import Enum

import param


class Readiness(Enum):
    READY = "ready"
    WORKING = "working"
    STOPPED = "stopped"  # by a cancel or a refusal


class Model(param.Parameterized):
    """Unless it is ready, its results are those of earlier choices, and nothing may show them."""

    readiness: param.Parameter[Readiness] = param.Parameter(Readiness.READY)

    @property
    def is_ready(self) -> bool:
        return self.readiness is Readiness.READY

    def try_again(self) -> None:
        """Take up the work that was stopped."""
        raise NotImplementedError

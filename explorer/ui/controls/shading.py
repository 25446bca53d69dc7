"""Images that are drawn again after each zoom."""

from collections.abc import Callable
from typing import Any

from explorer.plots.backdrop import Viewport, viewport_of
from explorer.ui.jobs.jobs import Jobs


class Shading:
    """One job at a time, so that the images may trail the zoom."""

    def __init__(
        self, jobs: Jobs, label: str, again: Callable[[], object], stopped: Callable[[], object]
    ) -> None:
        self._jobs, self._label, self._again, self._stopped = jobs, label, again, stopped
        self._viewport: Viewport | None = None

    def forget(self) -> None:
        """What is to be drawn has changed."""
        self._viewport = None

    def update(
        self, plot: Any, draw: Callable[[Viewport], Any], show: Callable[[Any, Viewport], object]
    ) -> None:
        viewport = viewport_of(plot)
        if viewport == self._viewport or self._jobs.is_running(self):
            return
        self._viewport = viewport

        def done(images: Any) -> None:
            self._label = ""  # only the first image waits for datashader to compile
            show(images, viewport)
            self._again()

        self._jobs.start(
            self, lambda _: draw(viewport), done, self._label, self._stopped, is_kept=False
        )

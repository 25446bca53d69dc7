"""What keeps one process quick and small while a class comes and goes."""

import gc
import logging
import sys
from typing import Any

from bokeh.settings import settings
from tornado.ioloop import PeriodicCallback
from tornado.websocket import WebSocketClosedError


def tune(server: Any) -> None:
    gc.freeze()  # or each collection would walk all that the libraries hold, and stall every page
    sys.setswitchinterval(0.001)  # workers hand back to the thread that draws sooner
    settings.perform_document_validation = False
    let_closed_tabs_go(server)


def let_closed_tabs_go(server: Any) -> None:
    """Bokeh would keep a closed tab for as long as it waits for a new one to connect."""
    connected: set[str] = set()
    uncollected = 0

    def look() -> None:
        nonlocal uncollected
        sessions = {session.id: session for session in server.get_sessions()}
        for id_, session in sessions.items():
            if session.connection_count:
                connected.add(id_)
            elif id_ in connected:
                session.request_expiration()
        uncollected += len(connected - sessions.keys())
        connected.intersection_update(sessions)
        # Panel collects only once nobody has left for a while. A full room makes it dear, though.
        if uncollected > len(sessions) // 2:
            uncollected = 0
            gc.collect()

    PeriodicCallback(look, 200).start()
    # A frame that was on its way to such a tab is no error.
    logging.getLogger("asyncio").addFilter(
        lambda record: not (record.exc_info and record.exc_info[0] is WebSocketClosedError)
    )

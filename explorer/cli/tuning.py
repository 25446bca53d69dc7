"""What keeps one process quick and small while a class comes and goes."""

import gc
import logging
import sys
from typing import Any
from weakref import WeakSet

from bokeh.settings import settings
from tornado.ioloop import PeriodicCallback
from tornado.websocket import WebSocketClosedError


def tune(server: Any) -> None:
    gc.freeze()  # or each collection would walk all that the libraries hold, and stall every page
    gc.set_threshold(50_000, 10, 20)
    sys.setswitchinterval(0.001)  # workers hand back to the thread that draws sooner
    settings.perform_document_validation = False
    _let_closed_tabs_go(server)


def _let_closed_tabs_go(server: Any) -> None:
    """Bokeh would keep a closed tab for as long as it waits for a new one to connect."""
    connected = WeakSet[Any]()

    def look() -> None:
        for session in server.get_sessions():
            if session.connection_count:
                connected.add(session)
            elif session in connected:
                session.request_expiration()

    PeriodicCallback(look, 200).start()
    # A frame that was on its way to such a tab is no error.
    logging.getLogger("asyncio").addFilter(
        lambda record: not (record.exc_info and record.exc_info[0] is WebSocketClosedError)
    )

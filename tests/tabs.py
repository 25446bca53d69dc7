"""A visitor without a browser: it speaks Bokeh's protocol, so that thirty fit on one machine."""

import asyncio
import json
import re
import time

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

_PATIENT = {"connect_timeout": 120, "request_timeout": 120}


def _objects(value):
    if isinstance(value, dict):
        if value.get("type") == "object":
            yield value
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from _objects(part)


class Tab:
    """`text` holds all that the server has sent. Frames are acknowledged as if drawn at once."""

    @classmethod
    async def open(cls, url, query="", cookie=""):
        headers = {"Cookie": cookie} if cookie else {}
        page = await AsyncHTTPClient().fetch(f"{url}/?{query}", headers=headers, **_PATIENT)
        token = re.search(r'"token": ?"([^"]+)"', page.body.decode())[1]
        return await cls.connect(url, token, cookie)

    @classmethod
    async def connect(cls, url, token, cookie=""):
        tab, headers = cls(), {"Cookie": cookie} if cookie else {}
        tab.token = token
        tab._socket = await websocket_connect(
            HTTPRequest(f"ws{url[4:]}/ws", headers=headers, **_PATIENT),
            subprotocols=["bokeh", token],
        )
        if await tab._socket.read_message() is None:  # the greeting
            raise ConnectionRefusedError
        tab._send("PULL-DOC-REQ", {})
        while not (text := await tab._socket.read_message()).startswith('{"doc"'):
            pass
        tab.text, tab.frames, tab._buttons, tab._pacers = text, 0, {}, {}
        tab._learn(json.loads(text))
        tab._event("document_ready")
        tab._listener = asyncio.create_task(tab._listen())
        return tab

    def _learn(self, content):
        for model in _objects(content):
            data = model.get("attributes", {}).get("data")
            if isinstance(data, dict) and data.get("type") == "object":
                if label := data["attributes"].get("label"):
                    self._buttons.setdefault(label, model["id"])
                if "Pacer" in data["name"]:
                    self._pacers[data["id"]] = model["id"]

    async def _listen(self):
        while (text := await self._socket.read_message()) is not None:
            if isinstance(text, str) and text.startswith('{"events"'):
                self.text += text
                self._learn(content := json.loads(text))
                for event in content["events"]:
                    if event.get("attr") == "script" and event["new"]:
                        self.frames += len(json.loads(event["new"])["frames"])
                    if event.get("attr") == "sent":
                        self.frames += 1
                        pacer = {"id": self._pacers[event["model"]["id"]]}
                        self._event("data_event", model=pacer, data=event["new"])

    def _send(self, kind, content):
        for part in ({"msgid": str(time.monotonic_ns()), "msgtype": kind}, {}, content):
            self._socket.write_message(json.dumps(part))

    def _event(self, name, **values):
        data = {
            "type": "event",
            "name": name,
            "values": {"type": "map", "entries": [*values.items()]},
        }
        event = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}
        self._send("PATCH-DOC", {"events": [event]})

    async def sees(self, words, since=0):
        async with asyncio.timeout(120):
            while self.text.find(words, since) < 0:
                await asyncio.sleep(0.005)

    async def click(self, button, answer):
        """Press the button that first had this label; return the seconds until the answer."""
        await self.sees(f'"label":"{button}"')
        start, since = time.perf_counter(), len(self.text)
        self._event("data_event", model={"id": self._buttons[button]}, data="click")
        await self.sees(answer, since)
        return time.perf_counter() - start

    async def is_closed_within(self, seconds):
        """Whether the server hangs up."""
        return bool((await asyncio.wait([self._listener], timeout=seconds))[0])

    def close(self):
        self._listener.cancel()
        self._socket.close()

"""A stock Firefox, driven by WebDriver BiDi. Playwright needs a patched or a newer one."""

import json
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count
from urllib.parse import urlsplit

from websocket import create_connection

from tests.servers import file_server, free_port, wait_for_port

CONTROL, ENTER = "\ue009", "\ue007"
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
}
_FIND = """(selector, pattern) => {
    const all = (root) => [...root.querySelectorAll("*")]
        .flatMap(part => part.shadowRoot ? [part, ...all(part.shadowRoot)] : [part])
    const words = (part) => part.labels?.[0]?.textContent ?? part.textContent.trim()
    return all(document).find(part => part.matches(selector) && RegExp(pattern).test(words(part))
        && part.checkVisibility({ visibilityProperty: true }))
}"""


class Firefox:
    """One tab. `errors` has what its console has shown as such."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}
        size = {"width": 1366, "height": 768}
        self._ask("browsingContext.setViewport", viewport=size, **self._tab)

    def goto(self, url):
        self._ask("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def wait_for(self, expression):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            script = {"expression": f"({expression}) || undefined", "awaitPromise": True}
            answer = self._ask("script.evaluate", target=self._tab, **script)
            assert answer["type"] == "success", answer
            if answer["result"]["type"] != "undefined":
                return answer["result"]
            time.sleep(0.1)
        raise TimeoutError(f"{expression[-100:]}; errors: {self.errors}")

    def find(self, selector, pattern):
        return self.wait_for(f"({_FIND})(...{json.dumps([selector, pattern])})")

    def click(self, selector, pattern):
        element = {"sharedId": self.find(selector, pattern)["sharedId"]}
        move = {"x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [{"type": "pointerMove"} | move, *presses])

    def press(self, *keys):
        """Press these keys together."""
        strokes = [("keyDown", key) for key in keys] + [("keyUp", key) for key in reversed(keys)]
        self._perform("key", [{"type": kind, "value": key} for kind, key in strokes])

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._ask("input.performActions", actions=[source], **self._tab)

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv()))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def firefox(program, folder):
    """It looks up no name, and all but loopback goes to a proxy that refuses it."""
    port, log = free_port(), folder / "firefox.log"
    with file_server({}) as (proxy, _), log.open("w") as output:
        preferences = dict(_PREFERENCES)
        for scheme in ("http", "ssl"):
            preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
            preferences[f"network.proxy.{scheme}_port"] = urlsplit(proxy).port
        lines = (f'user_pref("{name}", {json.dumps(own)});' for name, own in preferences.items())
        (folder / "user.js").write_text("\n".join(lines))
        options = "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port"
        process = subprocess.Popen([program, *options, str(port)], stdout=output, stderr=output)
        try:
            wait_for_port(port, process, log)
            while "BiDi listening" not in log.read_text():  # the port opens a moment earlier
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            options = {"suppress_origin": True, "timeout": 60, "http_no_proxy": ["127.0.0.1"]}
            with closing(create_connection(f"ws://127.0.0.1:{port}/session", **options)) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
            process.wait(30)

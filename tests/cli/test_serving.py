import asyncio
import json
import subprocess
import sys
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from weakref import WeakSet

import panel as pn
import pytest
from bokeh.server.util import check_allowlist, create_hosts_allowlist
from tornado.ioloop import IOLoop

from explorer.cli.serving.origins import allowed_origins
from explorer.cli.serving.passwords import Passwords
from explorer.cli.serving.tuning import let_closed_tabs_go
from explorer.errors import ExplorerError
from explorer.main import build_page
from tests.servers import SERVE, running
from tests.tabs import Tab


def test_a_password_keeps_others_out(tmp_path):
    with running([*SERVE, "--basic-auth", "otter", "--prefix", "/a/b"], tmp_path / "log") as url:
        url += "/a/b"
        visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        assert "/login" in visitor.open(url).url
        assert "/login" in visitor.open(f"{url}/login", b"username=a&password=seal").url
        page = visitor.open(f"{url}/login", b"password=otter")
        assert "/login" not in page.url and b"<title>Hierarchy Explorer" in page.read()
        assert "/login" in visitor.open(f"{url}/logout").url
        assert "/login" in visitor.open(url).url


@pytest.mark.parametrize(
    ("given", "content", "cause"),
    [
        ("user.json", "{}", "no file 'user.json'"),
        ("users.jsno", "{}", "no file"),
        ("class/users", "{}", "no file"),
        ("class.csv", "{}", "no file 'class.csv'"),
        ("CLASS.TXT", "{}", "no file"),
        ("users.yaml", "{}", "no file"),
        (".htpasswd", "{}", "no file"),
        ("class", "{}", "no file"),
        ("/no/such/folder/users", "{}", "no file"),
        ("./gone/users", "{}", "no file"),
        ("users.json", '{"ada": "otter",}', "cannot be read"),
        ("users.json", '["otter"]', "holds no names"),
        ("users.json", "{}", "holds no names"),
        ("users.json", '{"ada": 1234}', "'ada' needs"),
        ("users.json", '{"ada": ""}', "'ada' needs"),
        ("", "{}", "needs a password"),
    ],
)
def test_a_bad_file_of_passwords_is_refused(tmp_path, monkeypatch, write, given, content, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    write(content, "users.json")
    with pytest.raises(ExplorerError, match=cause):
        Passwords(given)


@pytest.mark.parametrize("password", ["sea.otter", "k3/Zq+w=", "~otter", "Köln ", "o" * 300])
def test_other_words_are_passwords(password):
    assert Passwords(password).admit("", password)
    assert not Passwords(password).admit("", password[:-1])


def test_names_can_be_added_while_serving(write):
    file = write(json.dumps({"ada": "otter"}).encode("utf-8-sig"), "users.json")
    passwords = Passwords(str(file))
    assert not passwords.admit("bo", "otter") and not passwords.admit("ada", str(file))
    file.write_text('{"ada": "otter", ')
    assert passwords.admit("ada", "otter")
    file.write_text('{"ada": "otter", "bo": "seal"}')
    assert passwords.admit("bo", "seal")


@pytest.mark.parametrize("content", [None, "", "{}", "[]", '{"bo": "seal",}', '{"ada": "new",}'])
def test_a_password_is_valid_only_while_the_file_holds_it(write, capsys, content):
    file = write('{"bo": "seal", "ada": "otter"}', "users.json")
    passwords = Passwords(str(file))
    if content is None:
        file.unlink()
    else:
        file.write_text(content)
    assert not passwords.admit("ada", "otter") and not passwords.admit("", str(file))
    assert capsys.readouterr().err.count("users.json") == 1
    file.write_text('{"ada": "otter"}')
    assert passwords.admit("ada", "otter")


_KILLED_IN_A_CALLBACK = """
import signal, sys, time, weakref
from tornado.ioloop import IOLoop
from explorer.cli import commands, main
from explorer.cli.serving import server

def kill(*_):
    value = set()
    reference = weakref.ref(value, lambda _: signal.raise_signal(signal.SIGTERM))
    del value

main.warm_up = lambda: None
server.tune = lambda _: IOLoop.current().call_later(0.1, kill)
commands.info = lambda _: [kill(), *(time.sleep(0.1) for _ in range(100))]
sys.exit(main.main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("words", "status"), [("serve --no-browser --port 0", 0), ("info karate", 143)]
)
def test_a_kill_that_arrives_in_a_weak_references_callback_is_not_lost(words, status):
    command = [sys.executable, "-c", _KILLED_IN_A_CALLBACK, *words.split()]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert ended.returncode == status and "Traceback" not in ended.stderr


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("Laptop.Local:5006", "laptop.local:5006"),
        ("laptop", "laptop:5006"),
        ("maps.example.org", "maps.example.org"),
        ("maps.example.org:443", "maps.example.org"),
        ("HTTPS://Maps.example.org/explorer/", "maps.example.org"),
        ("https://maps.example.org:8443", "maps.example.org:8443"),
        ("*.example.org:5006", "maps.example.org:5006"),
        ("köln.example", "xn--kln-sna.example"),
    ],
)
def test_an_origin_is_allowed_as_browsers_send_it(given, sent):
    allowed = create_hosts_allowlist(allowed_origins(given, 5006), 5006)
    assert check_allowlist(sent, allowed)
    assert not check_allowlist("other.example", allowed)
    assert not check_allowlist(sent.partition(":")[0] + ":9", allowed)


@pytest.mark.parametrize("given", ["", "host:port", "host:99999", "a,b", "ftp://host", "[::1]:80"])
def test_what_is_no_origin_is_refused(given):
    with pytest.raises(ExplorerError, match="--allow-origin takes"):
        allowed_origins(given, 5006)


def test_tabs_that_play_at_once_see_only_their_own_runs(tmp_path):
    async def play(url, data):
        tab = await Tab.open(url, f"data={data}")
        await tab.sees("Best tree of generation 0")
        await tab.click("Play", "Best tree of generation 5")
        tab.close()
        return "Valjean" in tab.text, "Medici" in tab.text

    async def both(url):
        return await asyncio.gather(play(url, "les-miserables"), play(url, "florentine"))

    with running(SERVE, tmp_path / "log") as url:
        assert asyncio.run(both(url)) == [(True, False), (False, True)]


def test_a_closed_tab_is_forgotten_long_before_the_grace_for_new_ones_ends():
    async def visit_and_leave():
        pages = WeakSet()

        def page():
            pages.add(built := build_page())
            return built

        server = pn.serve(
            {"/": page}, address="127.0.0.1", websocket_origin="*", show=False, start=False,
            verbose=False, loop=IOLoop.current(), check_unused_sessions_milliseconds=100,
            unused_session_lifetime_milliseconds=600_000,
        )  # fmt: skip
        let_closed_tabs_go(server)
        server.start()
        tab = await Tab.open(f"http://127.0.0.1:{server.port}")
        await tab.click("Play", "Best tree of generation 5")
        assert len(pages) == 1
        tab.close()
        async with asyncio.timeout(60):
            while pages:
                await asyncio.sleep(0.1)
        server.stop(wait=False)

    asyncio.run(visit_and_leave())

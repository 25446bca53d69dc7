"""No visitor gets into another's visit, and a visit ends with its login."""

import asyncio
import json
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from bokeh.util.token import generate_jwt_token, get_session_id, get_token_payload
from tornado.httpclient import HTTPClientError
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine

from explorer.cli.serving import logins
from explorer.cli.serving.passwords import Passwords
from explorer.ui.shell.identity import browser_payload
from explorer.ui.shell.store import STORE
from tests.servers import SERVE, running
from tests.tabs import Tab

NAMES = {"ada": "otter", "bo": "seal"}
pytestmark = pytest.mark.xdist_group("logins")


class Browser:
    def __init__(self):
        self.jar = CookieJar()
        self.open = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.jar)).open

    @property
    def cookie(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.jar)

    def log_in(self, url, name):
        self.open(f"{url}/login", urlencode({"username": name, "password": NAMES[name]}).encode())
        return self

    def is_logged_in(self, url):
        return "/login" not in self.open(url).url


@contextmanager
def with_names(folder, arguments=SERVE):
    file = folder / "users.json"
    file.write_text(json.dumps(NAMES))
    with running([*arguments, "--basic-auth", file], folder / "log") as url:
        yield url, file
    assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with with_names(tmp_path_factory.mktemp("logins")) as both:
        yield both


@pytest.fixture
def url(server):
    server[1].write_text(json.dumps(NAMES))
    return server[0]


def visit_of(tab):
    return get_token_payload(tab.token)["visit"]


@pytest.mark.parametrize("ending", ["logout", "other name", "removed", "changed", "deleted"])
def test_a_visit_and_its_open_tabs_end_with_the_login(server, url, ending):
    file, browser = server[1], Browser().log_in(url, "ada")
    cookie, others = browser.cookie, Browser().log_in(url, "bo").cookie
    endings = {
        "logout": lambda: browser.open(f"{url}/logout"),
        "other name": lambda: browser.log_in(url, "bo"),
        "removed": lambda: file.write_text('{"bo": "seal",}'),
        "changed": lambda: file.write_text(json.dumps(NAMES | {"ada": "new"})),
        "deleted": file.unlink,
    }

    async def check():
        tab, other = await Tab.open(url, cookie=cookie), await Tab.open(url, cookie=others)
        endings[ending]()
        assert await tab.is_closed_within(20)
        assert await other.is_closed_within(1.5 if ending == "deleted" else 0.1) == (
            ending == "deleted"
        )
        file.write_text(json.dumps(NAMES))
        with pytest.raises(HTTPClientError, match="403"):  # a copy of the cookie is worthless
            await Tab.connect(url, tab.token, cookie)
        again = await Tab.open(url, cookie=browser.log_in(url, "ada").cookie)
        assert visit_of(again) != visit_of(tab)

    asyncio.run(check())


def test_a_page_holds_no_login_and_opens_for_no_other(url):
    browser = Browser().log_in(url, "ada")
    [cookie] = browser.jar
    assert cookie.has_nonstandard_attr("HttpOnly") and cookie.expires is None

    async def check():
        tab = await Tab.open(url, cookie=browser.cookie)
        assert cookie.value not in str(get_token_payload(tab.token)) + tab.text
        with pytest.raises(ConnectionRefusedError):
            await Tab.connect(url, tab.token, Browser().log_in(url, "ada").cookie)
        second = await Tab.open(url, cookie=browser.log_in(url, "ada").cookie)
        assert visit_of(second) == visit_of(tab)

    asyncio.run(check())


def test_two_servers_on_one_host_keep_their_logins_apart(url, tmp_path):
    with with_names(tmp_path) as (other, _):
        browser = Browser().log_in(url, "ada").log_in(other, "bo")
        assert browser.is_logged_in(url) and browser.is_logged_in(other)
        browser.open(f"{other}/logout")
        assert browser.is_logged_in(url) and not browser.is_logged_in(other)


def test_a_browser_has_another_visit_on_each_server():
    def payload(host, cookie=""):
        headers = HTTPHeaders({"Host": host, "Cookie": cookie})
        line = RequestStartLine("GET", "/", "HTTP/1.1")
        return browser_payload(HTTPServerRequest(start_line=line, headers=headers))

    first = payload("localhost:5006")
    cookie = first["visit_cookie"]
    name, second = cookie.partition("=")[0], payload("localhost:5007", cookie)
    assert payload("localhost:5006", cookie) == first
    assert second["visit"] != first["visit"] and name not in second["visit_cookie"]
    assert payload("localhost:5006", f"{name}=guess")["visit"] != "guess"


PANEL = ("panel", "serve", Path(__file__).parents[2] / "explorer", "--address", "127.0.0.1")


@pytest.mark.parametrize(("arguments", "path"), [(SERVE, ""), (PANEL, "/explorer")])
def test_no_client_chooses_its_session(tmp_path, arguments, path):
    async def check(url):
        tab = await Tab.open(url, cookie="other-app=its-secret")
        assert "its-secret" not in str(get_token_payload(tab.token))
        signed = get_session_id(tab.token)
        for request in (
            f"{url}/?bokeh-session-id=shared",
            f"{url}/?bokeh-session-id={signed}",
            f"{url}/?bokeh-token={tab.token}",
            f"{url}/autoload.js?bokeh-autoload-element=a&bokeh-session-id={signed}",
            Request(url, headers={"Bokeh-Session-Id": signed}),
        ):
            with pytest.raises(HTTPError, match="403"):
                Browser().open(request)
        with pytest.raises(ConnectionRefusedError):
            await Tab.connect(url, generate_jwt_token("shared", signed=False))

    with running(arguments, tmp_path / "log") as url:
        asyncio.run(check(url + path))


def test_under_panels_own_login_each_name_has_its_own_visit(tmp_path):
    async def visit(url, name, kept=""):
        cookie = Browser().log_in(url, name).cookie
        tab = await Tab.open(f"{url}/explorer", cookie=f"{cookie}; {kept}")
        payload = get_token_payload(tab.token)
        assert payload["cookies"] == payload["headers"] == {}
        return payload["visit"], payload["visit_cookie"]

    with with_names(tmp_path, [*PANEL, "--cookie-secret", "s" * 32]) as (url, _):
        first, kept = asyncio.run(visit(url, "ada"))
        assert asyncio.run(visit(url, "ada", kept))[0] == first
        assert asyncio.run(visit(url, "bo", kept))[0] != first


def test_saving_the_file_ends_no_login_and_a_day_of_absence_does(write, monkeypatch):
    file = write(json.dumps(NAMES), "users.json")
    all_logins = logins.Logins(Passwords(str(file)))
    login = all_logins.begin("ada", "otter", "")
    tab = STORE.enter(login.visit)
    for content in ("", json.dumps(NAMES), "", '{"ada": "otter",}', '{"ada": "otter",}'):
        file.write_text(content)
        all_logins.review()
    assert all_logins.find(login.secret) is login

    later = logins.monotonic() + logins.IDLE_SECONDS + 1
    monkeypatch.setattr(logins, "monotonic", lambda: later)
    all_logins.review()
    assert all_logins.find(login.secret) is None
    assert STORE.enter(login.visit).belongings is not tab.belongings
    STORE.end(login.visit)

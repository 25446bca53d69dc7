import asyncio
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from weakref import WeakSet

import panel as pn
from tornado.ioloop import IOLoop

from explorer.cli.tuning import let_closed_tabs_go
from explorer.main import build_page
from tests.servers import SERVE, running
from tests.tabs import Tab


def test_a_password_keeps_others_out(tmp_path):
    with running([*SERVE, "--basic-auth", "otter"], tmp_path / "log") as url:
        visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        assert "/login" in visitor.open(url).url
        assert "/login" in visitor.open(f"{url}/login", b"username=a&password=seal").url
        page = visitor.open(f"{url}/login", b"username=a&password=otter")
        assert "/login" not in page.url and b"<title>Hierarchy Explorer" in page.read()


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

import asyncio
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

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

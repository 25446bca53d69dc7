import os
import re
import shutil
from pathlib import Path

import pytest

from tests.servers import SERVE, free_port, nginx, running

DOCS = Path(__file__).parents[2] / "docs/serving.md"


@pytest.mark.parametrize("keeps_path", [False, True])
def test_a_link_leads_through_a_proxy_and_a_wrong_password(visit, write, tmp_path, keeps_path):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    port = free_port()
    front = f"http://127.0.0.1:{port}/explorer/"
    options = ["--allow-origin", front.upper(), "--basic-auth", write('{"ada": "otter"}', "u.json")]
    if keeps_path:
        options += ["--prefix", "explorer/"]
    location = re.search(r"```nginx\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1]
    with running([*SERVE, *options], tmp_path / "log") as url:
        location = location.replace("http://127.0.0.1:5006/", url if keeps_path else f"{url}/")
        with nginx(program, tmp_path, port, location):
            visitor = visit(f"{front}?data=florentine&seed=7")
            page = visitor.page
            visitor.sees("Hierarchy Explorer")
            page.get_by_label("Name").fill("ada")
            page.get_by_label("Password").fill("seal")
            visitor.click("Log in")
            visitor.sees("That name or password is wrong.")
            page.get_by_label("Password").fill("otter")
            visitor.click("Log in")
            visitor.sees("Best tree of generation 0")
            visitor.click("Play")
            visitor.sees(re.compile("Best tree of generation [1-9]"))
            assert page.url.startswith(front)
            assert "data=florentine" in page.url and "seed=7" in page.url
            page.goto("about:blank")  # or it would report that the server has gone

import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


def pytest_configure():
    gc.set_threshold(50_000, 10, 20)  # as the command line does


def pytest_collection_finish():
    gc.freeze()  # or each collection would walk all that the libraries hold


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests of the running app stay on one worker, which starts the app once."""
    for item in items:
        if "app" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("app"))


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests never read or fill the user's own downloads."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EXPLORER_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("EXPLORER_DATA_DIR")
    if not folder or not Path(folder, "links.tsv").is_file():
        pytest.skip("EXPLORER_DATA_DIR does not name a folder with the papers' data")
    return Path(folder)


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file

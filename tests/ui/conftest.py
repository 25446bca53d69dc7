import pytest

from tests.ui.visitor import Visitor
from tests.ui.workers import manual_workers


@pytest.fixture
def visit():
    """Opens tabs whose jobs run only as the test lets them."""
    with manual_workers() as workers:
        yield lambda query="", **options: Visitor(workers, query, **options)

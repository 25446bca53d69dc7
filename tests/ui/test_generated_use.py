"""Whatever a visitor does, a page is what its address says, and no work is lost."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.ui.machine import STARTS, AppMachine

# For a longer search, with other seeds, set EXPLORER_VISITS to the number of visits for each page.
VISITS = int(os.environ.get("EXPLORER_VISITS", 0))


def use(page, visits=VISITS):
    run_state_machine_as_test(
        type(f"{page.title()}Machine", (AppMachine,), {"page": page}),
        settings=settings(
            max_examples=visits or 3,
            deadline=None,
            derandomize=not visits,
            stateful_step_count=10,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
        ),
    )


@pytest.mark.parametrize("page", STARTS)
def test_generated_use(page):
    use(page)

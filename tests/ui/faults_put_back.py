"""Put faults that the app once had back in, and count the visits until generated use finds each.

Run it as `python -m tests.ui.faults_put_back`.
"""

import pytest

from explorer.ui.evolve.pins import WaitingPins
from explorer.ui.shell import address
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.state import History
from explorer.ui.studies.work import RunStudy
from explorer.ui.trees import watched
from tests.ui.machine import AppMachine
from tests.ui.test_generated_use import use

MOST_VISITS = 40


def a_reload_drops_a_file_that_is_being_read(patch):
    keep = Belongings.keep_tab
    patch.setattr(Belongings, "keep_tab", lambda own, key, history, _: keep(own, key, history, ()))
    return "data"


def two_wrong_files_push_the_good_one_out(patch):
    patch.setattr("explorer.ui.data.upload._MOST_SET_ASIDE", 1)
    return "data"


def only_the_last_study_is_kept(patch):
    patch.setattr(RunStudy, "most_kept", 1)
    return "studies"


def waiting_pins_vanish_when_a_setting_changes(patch):
    def restarted(state, **changes):
        none = {key: WaitingPins() for key in state.parts if key[0] is WaitingPins}
        return restart(state.with_parts(none), **changes)

    restart = watched.restarted
    patch.setattr(watched, "restarted", restarted)
    return "evolve"


def a_cancel_or_a_refusal_leaves_the_page_blank(patch):
    def stay(history, _):
        patch.setattr("explorer.ui.state.results.Results.is_stuck", False)
        return history

    patch.setattr(History, "back_at", stay)
    return "evolve"


def back_switches_the_theme(patch):
    opened = address._opened
    patch.setattr(address, "_opened", lambda *given, **_: opened(*given, is_new=True))
    return "game"


def a_slot_is_not_in_the_address(patch):
    patch.setattr("explorer.ui.compare.page.with_prefix", lambda *_: {})
    return "compare"


def main():
    for put_back in FAULTS:
        with pytest.MonkeyPatch.context() as patch:
            visits, start = [], AppMachine.__init__
            patch.setattr(AppMachine, "__init__", lambda own, v=visits, s=start: v.append(s(own)))
            try:
                use(put_back(patch), MOST_VISITS)
                outcome = "not found"
            except AssertionError as error:
                outcome = f"found in visit {len(visits) - 1}: {str(error).splitlines()[0]}"
        print(f"{put_back.__name__.replace('_', ' ')}: {outcome}", flush=True)


FAULTS = (
    a_reload_drops_a_file_that_is_being_read,
    two_wrong_files_push_the_good_one_out,
    only_the_last_study_is_kept,
    waiting_pins_vanish_when_a_setting_changes,
    a_cancel_or_a_refusal_leaves_the_page_blank,
    back_switches_the_theme,
    a_slot_is_not_in_the_address,
)

if __name__ == "__main__":
    main()

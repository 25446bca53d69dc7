"""A study's folder never mixes the runs of two versions of the user's own code."""

from functools import partial

import pytest

import explorer as ex
from explorer.studies.fingerprints import own_fingerprint
from explorer.studies.plans import plan_sweep

SCORES = [
    "def score(tree): return tree.stretch",
    "def score(tree): return tree.stretch + 1",
    "def score(tree): return tree.stretch + 2",
    "def score(tree, more=1): return tree.stretch + more",
    "def score(tree, more=2): return tree.stretch + more",
    "MORE = {'a': 1}\ndef score(tree): return sum(MORE[key] for key in 'a')",
    "MORE = {'a': 2}\ndef score(tree): return sum(MORE[key] for key in 'a')",
    "def more(): return 1\ndef score(tree): return more() or score(tree)",
    "def more(): return 2\ndef score(tree): return more() or score(tree)",
    "score = (lambda more: lambda tree: more)(1)",
    "score = (lambda more: lambda tree: more)(2)",
    "class Score:\n def __call__(self, tree): return self.more\nscore = Score()\nscore.more = 1",
    "class Score:\n def __call__(self, tree): return self.more\nscore = Score()\nscore.more = 2",
]


def criterion(source, better="lower"):
    exec(source, names := {"__name__": "script"})
    return ex.Criterion(names["score"], better)


def fingerprint(**settings):
    return own_fingerprint(plan_sweep("elite", [0, 1], 1, 0, False, **settings))


def test_a_fingerprint_changes_with_the_code_and_with_nothing_else():
    prints = [fingerprint(criterion=criterion(source)) for source in SCORES]
    assert prints == [fingerprint(criterion=criterion(f"\n# moved\n{own}")) for own in SCORES]
    prints.append(fingerprint(criterion=criterion(SCORES[0], "higher")))
    assert len(set(prints)) == len(prints) and fingerprint() is None
    data = ex.load("florentine")
    other = ex.evolve(data, method="paper", generations=0).best
    assert fingerprint(start=ex.baseline(data)) != fingerprint(start=other)


def test_a_folder_refuses_an_edited_function(tmp_path):
    small = {"runs": 1, "workers": 1, "method": "paper", "generations": 1}
    sweep = partial(ex.sweep, ex.load("florentine"), "elite", [0, 1], tmp_path, **small)
    first = sweep(criterion=criterion(SCORES[0]))
    assert sweep(criterion=criterion(SCORES[0])).runs.equals(first.runs)
    with pytest.raises(ex.ExplorerError, match="another version of your own functions"):
        sweep(criterion=criterion(SCORES[1]))

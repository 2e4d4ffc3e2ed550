import signal

import pytest

from tests.catalogue.mutants import GAMES, Trial

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="a mutant that hangs needs a timer")


@pytest.mark.parametrize(
    "name",
    ["caravan", "pig", *(pytest.param(name, marks=pytest.mark.search) for name in ("pedlar", "ashdeck"))],
)
def test_a_plain_mistake_is_given_no_cause(name):
    """`benchmarks/causes.py` takes a larger sample, of more games."""
    count = 15
    trials = [Trial(GAMES[name], mutant) for mutant in GAMES[name].mutants(count, seed=1)]
    causes = {trial.id: trial.cause(failure) for trial in trials if (failure := trial.failure())}
    assert len(causes) > count // 2
    assert {id: cause for id, cause in causes.items() if cause and cause.id != "draw-count"} == {}


def test_a_trial_reaches_the_detectors():
    game = GAMES["pedlar"]
    [mutant] = [each for each in game.mutants(1000, 1) if "weather" in each.before and each.after == "pass"]
    trial = Trial(game, mutant)
    assert trial.cause(trial.failure()).id == "draw-count"

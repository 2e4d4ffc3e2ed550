"""A quick share of the scoreboard. `benchmarks/scoreboard.py` is the whole."""

import pytest

from conformance.project.project import find_project
from conformance.session.opening import open_session
from conformance.session.session import Selection
from tests.bindings.studio import conformance
from tests.games.locating import locate, witnessed
from tests.games.scoring import GAMES, faults, make_project, score

# The counts are fixed, at about a tenth of the default.
FLOORS = [
    ("monsters", True, 1200, 20_000, 7),
    ("hopper", True, 600, 120_000, 4),
    ("dungeon", True, 600, 50_000, 4),
    ("homestead", False, 600, 40_000, 4),
    ("queue_timer", False, 600, 100_000, 1),
]


@pytest.mark.search
@pytest.mark.parametrize(("game", "moves", "cases", "search", "floor"), FLOORS)
def test_a_short_search_catches_its_share_of_the_faults(tmp_path, game, moves, cases, search, floor):
    settings = f"fuzz.cases = {cases}\nvectors.search = {search}\n"
    assert len(score(game, tmp_path, moves=moves, settings=settings).caught) >= floor


@pytest.mark.search
@pytest.mark.parametrize(
    ("game", "names"),
    [
        ("monsters", ["shade-ball-chance", "pinch-at-a-third", "guts-burn-halved"]),
        ("hopper", ["knight-score", "charge-at-45", "dash-in-water"]),
        ("delve", ["mystic-heal", "split-at-half", "frail-before-dexterity"]),
    ],
)
def test_the_first_suspects_of_a_witness_hold_its_fault(tmp_path, game, names):
    make_project(
        game, tmp_path, moves=True, ports=names, settings="fuzz.cases = 4000\nvectors.search = 3000\n"
    )
    conformance(tmp_path, "vectors")
    located = locate(game, tmp_path, names)
    assert located.entries | located.lines == dict.fromkeys(names, True)


@pytest.mark.e2e
@pytest.mark.parametrize("game", GAMES)
def test_each_witness_shows_its_fault(tmp_path, game):
    make_project(game, tmp_path, moves=True, ports=faults(game))
    with open_session(find_project(tmp_path), Selection()) as session:
        failures = witnessed(game, session, faults(game))
    assert [failure and failure.implementation for failure in failures] == [*faults(game)]

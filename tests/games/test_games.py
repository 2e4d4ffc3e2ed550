"""What a default `certify` catches in the dungeon, and how small it makes it."""

import json
from statistics import median

import pytest

from tests.bindings.studio import conformance
from tests.games.scoring import GAMES, make_project, shortest_failures, witnesses


@pytest.mark.search
@pytest.mark.parametrize(("moves", "fewest"), [(True, 7), (False, 5)], ids=["with moves", "from schemas"])
def test_the_dungeons_faults_are_caught_and_shrunk(tmp_path, moves, fewest):
    faults = witnesses("dungeon")
    make_project("dungeon", tmp_path, moves=moves, ports=["none", *faults])
    conformance(tmp_path, "vectors")
    caught = shortest_failures(json.loads(conformance(tmp_path, "certify", "--json", "-", status=1)))
    assert not {"none", "reference"} & caught.keys()
    assert len(caught) >= fewest
    assert median(length / len(faults[name]["commands"]) for name, length in caught.items()) <= 1.5


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_witness_shows_its_fault(tmp_path, game):
    faults = witnesses(game)
    make_project(game, tmp_path, moves=True, ports=faults)
    for name, witness in faults.items():
        (tmp_path / "case.json").write_text(json.dumps({"suite": game, **witness}))
        assert f"FAIL {name} " in conformance(tmp_path, "replay", "case.json", "--impl", name, status=1)

"""What a default `certify` catches in the dungeon. `benchmarks/games.py` scores every game."""

import json

import pytest

import conformance as harness
from conformance.commands.fuzz.campaign import Campaign
from conformance.triage.investigation import unconfirmed
from tests.bindings.studio import conformance
from tests.games.scoring import GAMES, make_project, witnesses


def until_caught(suite, names, seed, cases, brief):
    """One failure is all that counts here, so no port plays on after it."""
    return Campaign(suite, names, seed, cases, brief=names)


@pytest.mark.search
@pytest.mark.parametrize(("moves", "fewest"), [(True, 7), (False, 5)], ids=["with moves", "from schemas"])
def test_the_dungeons_faults_are_caught(tmp_path, monkeypatch, moves, fewest):
    faults = witnesses("dungeon")
    make_project("dungeon", tmp_path, moves=moves, ports=["none", *faults])
    conformance(tmp_path, "vectors")
    monkeypatch.setattr("conformance.commands.certify.investigate", lambda _, __, seen: unconfirmed(seen))
    monkeypatch.setattr("conformance.commands.certify.Campaign", until_caught)
    caught = {failure.implementation for failure in harness.certify(tmp_path).failures}
    assert caught <= faults.keys()
    assert len(caught) >= fewest


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_witness_shows_its_fault(tmp_path, game):
    faults = witnesses(game)
    make_project(game, tmp_path, moves=True, ports=faults)
    for name, witness in faults.items():
        (tmp_path / "case.json").write_text(json.dumps({"suite": game, **witness}))
        assert f"FAIL {name} " in conformance(tmp_path, "replay", "case.json", "--impl", name, status=1)

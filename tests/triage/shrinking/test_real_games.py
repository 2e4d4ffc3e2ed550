"""Long games that the search found, shrunk with the effort that `certify` spends."""

import json
from pathlib import Path

import pytest

from conformance.cli import main
from tests.games.scoring import faults, lists_moves, make_project

pytestmark = pytest.mark.search


@pytest.mark.parametrize(
    ("game", "fault"), [("dungeon", "ward-survives-stairs"), ("capped_road", "capped-road")]
)
def test_a_long_game_shrinks_to_about_its_witness(tmp_path, monkeypatch, game, fault):
    """Removing commands leaves 336 of the dungeon's 442, and 68 of the other's 115."""
    make_project(game, tmp_path, moves=lists_moves(game), ports=[fault])
    monkeypatch.setattr("conformance.commands.shrink._EFFORT", 1)
    monkeypatch.chdir(tmp_path)
    long_game = Path(__file__).with_name(f"{fault}.json")
    assert main(["shrink", str(long_game), "--impl", fault, "--json", "report.json"]) == 1
    [failure] = json.loads((tmp_path / "report.json").read_bytes())["failures"]
    assert len(failure["case"]["commands"]) <= 1.5 * len(faults(game)[fault]["witness"]["commands"])
    [saved] = tmp_path.glob(".conformance/failures/*.json")
    assert main(["replay", str(saved), "--impl", fault]) == 1
    assert main(["replay", str(saved), "--impl", "reference"]) == 0

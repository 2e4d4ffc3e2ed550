"""The hooks of melds: invariants that bite, and inputs that are valid and reach the rules."""

from pathlib import Path
from random import Random

import pytest

from conformance.core.schemas import load_schema
from impl_python import melds
from impl_python.melds.actions import ACTIONS
from spec.melds import generators
from spec.melds.invariants import check

SPEC = Path(__file__).parents[3] / "spec/melds"
POSITION = {"hands": [["1RD", "1GL"]], "melds": [[["2RD", "3RD", "4RD"]]], "effectDeck": ["ban-R", "ban-G"]}
CONFIG = {"players": 1, "effects": True, "position": POSITION}
ENDED = melds.save(melds.start(melds.load(CONFIG), 1))
[PLAYER], [SCORE] = ENDED["players"], ENDED["result"]["scores"]


@pytest.mark.parametrize(
    ("fault", "broken"),
    [
        ({"players": [PLAYER | {"hand": ["1RD"]}]}, "cards are conserved"),
        ({"piles": [["1RD"]]}, "cards are conserved"),
        ({"effectDeck": ["ban-R"]}, "effect cards are conserved"),
        ({"players": [PLAYER | {"hand": ["1GL", "1RD"]}]}, "in card order"),
        ({"locked": [2, 2]}, "picked twice"),
        ({"effects": ["ban-R", "ban-G"], "effectDeck": []}, "over its limit"),
        ({"result": None}, "a decision to make or a result"),
        ({"lastRound": False}, "the last round"),
        ({"result": {"scores": [SCORE | {"total": 0}], "winners": []}}, "sum of its parts"),
    ],
)
def test_each_invariant_catches_a_fault(fault, broken):
    assert list(check(CONFIG, ENDED)) == []
    [sentence] = check(CONFIG, ENDED | fault)
    assert broken in sentence


def test_generated_cases_are_valid_and_reach_every_decision():
    schemas = {name: load_schema(SPEC / f"{name}.schema.json") for name in ("config", "command", "state")}
    reached = set()
    for written in map(generators.numbered_config, range(60)):
        assert schemas["config"].problem(written) is None
        config, commands = melds.load(written), Random(1).choices(generators.likely_commands(written), k=60)
        assert [schemas["command"].problem(command) for command in commands[:5]] == [None] * 5
        game = melds.start(config, 1)
        for command in commands:
            reached.update(step.action for step in melds.step(config, game, command).agenda[:1])
        assert schemas["state"].problem(melds.save(game)) is None
        assert list(check(written, melds.save(game))) == []
    assert reached == set(ACTIONS)

"""The battle suite's hooks: invariants that bite, and generated input that reaches the rules."""

import json
import re
from collections import Counter
from copy import deepcopy
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.core.schemas import load_schema
from impl_python.battle import Rejected, execute, load, start, step
from impl_python.errors import InvalidInput
from spec.battle import generators
from spec.battle.invariants import check
from spec.battle.moves import moves

SPEC = Path(__file__).parents[3] / "spec/battle"
CONFIG = {
    "attributes": {"maxHp": 100},
    "abilities": {
        "hum": {"channel": 99, "effects": [{"periodic": {"interval": 9, "channelled": True, "effects": []}}]}
    },
    "containers": {"sword": {"kind": "equipment"}, "gem": {"kind": "gem"}, "rage": {"add": {"attack": 5}}},
    "areas": {"pool": {"radius": 5}},
    "units": {"u": {"abilities": ["hum"], "containers": ["rage"]}},
    "roster": [{"unit": "u"}, {"unit": "u", "at": [9, 9]}],
    "terrain": [{"area": "pool"}],
}
COMMANDS = [
    {"install": {"unit": 1, "container": "sword"}},
    {"install": {"unit": 1, "container": "gem", "item": 6}},
    {"cast": {"unit": 1, "ability": "hum"}},
]
RULES = load(CONFIG)
SOUND = reduce(lambda state, command: execute(RULES, state, command), COMMANDS, start(RULES))


@pytest.mark.parametrize(
    ("changes", "broken"),
    [
        ({"nextId": 8}, "from the counter"),
        ({"periodics/8/nextPulse": 0}, "overdue"),
        ({"nextEvent": 99}, "without gaps"),
        ({"time": -1}, "in order of time"),
        ({"units/1/phase": "backSwing"}, "ends with its channel"),
        ({"units/1/containers": [3, 7]}, "a gem counts"),
        ({"units/1/hp": 101}, "HP stays"),
        ({"units/1/mana": 1}, "mana stays"),
        ({"units/1/hp": 0}, "alive exactly"),
        ({"units/1/tags": ["disabled"]}, "no orders"),
        ({"units/2/carrier": 8}, "released"),
        ({"units/2/at": [3, 4]}, "follows position"),
        ({"units/2/containers": [4, 99]}, "that exist"),
        ({"units/2/hp": 0, "units/2/alive": False}, "no buffs"),
        ({"units/2/containers": []}, "attributes follow"),
        ({"containers/4/override": {"speed": 1}}, "attributes follow"),
    ],
)
def test_each_invariant_catches_a_fault(changes, broken):
    assert list(check(CONFIG, SOUND)) == []
    state = deepcopy(SOUND)
    for path, value in changes.items():
        *parents, field = path.split("/")
        reduce(dict.get, parents, state)[field] = value
    [sentence] = check(CONFIG, state)
    assert broken in sentence


def test_generated_cases_are_valid_and_reach_the_rules():
    config_schema, command_schema = (
        load_schema(SPEC / f"{name}.schema.json") for name in ("config", "command")
    )
    outcomes, events = Counter(), set()

    @settings(max_examples=120)
    @given(st.data())
    def play(data):
        config = data.draw(generators.configs())
        commands = data.draw(st.lists(generators.commands(config), min_size=20, max_size=20, unique_by=repr))
        assert config_schema.problem(config) is None
        assert command_schema.problem(commands[0]) is None
        try:
            rules = load(config)
            state = start(rules)
        except InvalidInput:
            outcomes["refused"] += 1
            return
        for command in commands:
            try:
                state = execute(rules, state, command)
            except Rejected:
                outcomes["rejected"] += 1
            else:
                outcomes["accepted"] += 1
                events.update(event["type"] for event in state["events"])
                assert list(check(config, state)) == []

    play()
    assert outcomes["accepted"] > 1.5 * outcomes["rejected"] > 0
    assert 0 < outcomes["refused"] < 25
    table = re.search(r"\| Type \|.*?\n\n", (SPEC / "RULES.md").read_text(encoding="utf-8"), re.DOTALL)[0]
    documented = {
        name for row in table.splitlines()[1:-1] for name in re.findall(r"`(\w+)`", row.split("|")[1])
    }
    assert events <= documented
    assert len(documented - events) <= 3  # The rarest, such as `fail`, need a longer run.


def test_exploring_ends_and_finds_a_stun():
    config = json.loads((SPEC / "cases/storm-hammer.json").read_bytes())["config"]
    rules = load(config)
    state = start(rules)
    hammer = {"cast": {"unit": 1, "ability": "storm hammer", "target": 2, "point": [600, 0]}}
    assert hammer in moves(config, state)
    state = step(rules, state, hammer)
    while options := moves(config, state):
        state = step(rules, state, options[0])
    assert (state["time"], state["units"]["2"]["tags"]) == (1000, ["disabled"])

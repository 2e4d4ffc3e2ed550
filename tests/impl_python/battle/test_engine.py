"""Properties of the Python engine that one vector cannot state. The vectors hold TypeScript to the same."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from impl_python.battle import Rejected, execute, load, start, step
from impl_python.errors import InvalidInput

ROOT = Path(__file__).parents[3]
CAST = {"cast": {"unit": 1, "ability": "x"}}


def solo(*effects, **containers):
    """One unit, which holds these containers and can cast these effects as `x`."""
    unit = {"attributes": {"maxHp": 100}, "abilities": ["x"], "containers": list(containers)}
    abilities = {"x": {"effects": list(effects)}}
    return load(
        {"abilities": abilities, "containers": containers, "units": {"u": unit}, "roster": [{"unit": "u"}]}
    )


def outcome(*states):
    """The last state and everything that led to it, but for the numbering and the advances themselves."""
    events = [event | {"n": 0} for state in states for event in state["events"] if event["type"] != "advance"]
    return states[-1] | {"nextEvent": 0, "events": events}


def test_splitting_an_advance_changes_no_outcome(scenarios, drawn):
    eventful = 0
    for config, commands in scenarios + drawn:
        rules = load(config)
        state = start(rules)
        for command in commands:
            before, state = state, step(rules, state, command)
            if "advance" in command and state is not before:
                for first in {command["advance"] // 3, min(50, command["advance"])}:
                    middle = execute(rules, before, {"advance": first})
                    end = execute(rules, middle, {"advance": command["advance"] - first})
                    assert outcome(middle, end) == outcome(state)
                    eventful += len(middle["events"]) > 1 and len(end["events"]) > 1
    assert eventful > 20


def test_no_command_changes_the_config_or_an_earlier_state(drawn):
    for config, commands in drawn[:30]:
        original = deepcopy(config)
        rules = load(config)
        states = [start(rules)]
        texts = [json.dumps(states[0])]
        for command in commands:
            states.append(step(rules, states[-1], command))
            texts.append(json.dumps(states[-1]))
        assert [json.dumps(state) for state in states] == texts
        assert config == original


def test_the_deepest_searches_in_the_deepest_callbacks_fit_the_stack():
    tree = {"damage": {"amount": 1}}
    for _ in range(31):
        tree = {"search": {"effects": [tree]}}
    rules = solo(tree, echo={"on": {"afterDamage": {"effects": [tree]}}})
    assert execute(rules, start(rules), CAST)["units"]["1"]["hp"] == 91


def test_a_long_line_of_templates_loads():
    areas = {f"a{index}": {"parent": f"a{index + 1}"} for index in range(1500)} | {"a1500": {"radius": 7}}
    assert start(load({"areas": areas, "terrain": [{"area": "a0"}]}))["areas"]["1"]["radius"] == 7


def test_a_battle_holds_a_thousand_objects():
    rules = solo(*[{"periodic": {"interval": 1, "effects": []}}] * 999, spare={})
    crowded = start(rules)
    with pytest.raises(Rejected, match="objects"):
        execute(rules, crowded, CAST)
    assert len(execute(rules, execute(rules, crowded, {"remove": 2}), CAST)["periodics"]) == 999


@pytest.mark.e2e
def test_a_command_emits_a_hundred_thousand_events():
    rules = solo(ticker={"interval": 1})
    assert len(execute(rules, start(rules), {"advance": 99_999})["events"]) == 100_000
    with pytest.raises(Rejected, match="events"):
        execute(rules, start(rules), {"advance": 100_000})


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ({"heal": {"amount": 0.5}}, '/heal/amount: write a fraction as a formula, in quotes: "0.5"'),
        ({"heal": {"amount": "2 *"}}, "/heal/amount: column 4: expected a number"),
        ({"heal": {"amount": 1, "whom": "caster"}}, "/heal/whom: unknown field; expected one of amount, who"),
        ({"applyBuff": {"buff": "rage"}}, "/applyBuff/buff: there is no buff named 'rage'"),
        ({"periodic": {"interval": 1.5}}, "/periodic/interval: expected a whole number from 1 to"),
    ],
)
def test_a_refusal_says_where_and_why(effect, message):
    with pytest.raises(InvalidInput) as refusal:
        solo(effect)
    assert str(refusal.value).startswith(f"/abilities/x/effects/0{message}")


def test_the_schema_and_the_rules_list_every_kind_of_effect():
    with pytest.raises(InvalidInput) as refusal:
        solo({})
    kinds = str(refusal.value).partition("one of ")[2].split(", ")
    schema = json.loads((ROOT / "spec/battle/config.schema.json").read_bytes())
    assert kinds == list(schema["$defs"]["effects"]["items"]["properties"])
    rules = (ROOT / "spec/battle/RULES.md").read_text(encoding="utf-8").partition("## Effects")[2]
    assert [kind for kind in kinds if f"\n| `{kind}` |" not in rules] == []

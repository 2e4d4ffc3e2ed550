"""The commands that the three games list as legal, in seeded random games."""

import json
import subprocess
from copy import deepcopy
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from conformance.core.schemas import load_schema
from impl_python import ashdeck, battle, melds
from impl_python.errors import InvalidInput
from spec.ashdeck import moves as ashdeck_hook
from spec.melds import moves as melds_hook

ROOT = Path(__file__).parents[2]
ENGINES = {"ashdeck": ashdeck, "battle": battle, "melds": melds}
MOST_COMMANDS = {"ashdeck": 60, "battle": 40, "melds": 150}
EVERY_OPTION = {"wilds": True, "tasks": True, "effects": True}
BROKEN_LIMITS = {"effects", "events", "objects", "formula"}


class Position(NamedTuple):
    config: dict
    rules: object
    commands: list
    saved: dict
    moves: list


def configs(suite):
    if suite == "melds":
        return [EVERY_OPTION | {"players": players} for players in (1, 2, 4)]
    files = [json.loads(path.read_bytes()) for path in sorted((ROOT / "spec" / suite / "cases").iterdir())]
    holders = files if suite == "battle" else [case for file in files for case in file["cases"]]
    return [holder["config"] for holder in holders if "config" in holder]


def saved(suite, state):
    return deepcopy(state) if suite == "battle" else ENGINES[suite].save(state)


def kind_of(move):
    return min(move) if isinstance(move, dict) else move


@cache
def positions(suite):
    engine, random, found = ENGINES[suite], Random(1), []
    for config in configs(suite):
        try:
            rules = engine.load(config)
            state = engine.start(rules, 1)
        except InvalidInput:
            continue
        commands = []
        for _ in range(MOST_COMMANDS[suite]):
            before = saved(suite, state)
            moves = engine.moves(rules, state)
            assert saved(suite, state) == before, "listing the moves changed the game"
            found.append(Position(config, rules, commands, before, moves))
            if not moves:
                break
            kind = random.choice(sorted(set(map(kind_of, moves))))
            commands = [*commands, random.choice([move for move in moves if kind_of(move) == kind])]
            state = engine.step(rules, state, commands[-1])
    assert len(found) > 30
    return found


@pytest.mark.parametrize("suite", ENGINES)
def test_each_move_keeps_to_the_schema_and_is_listed_once(suite):
    schema = load_schema(ROOT / "spec" / suite / "command.schema.json")
    texts = [[json.dumps(move) for move in position.moves] for position in positions(suite)]
    assert [listed for listed in texts if len(set(listed)) < len(listed)] == []
    assert [text for text in set().union(*texts) if schema.problem(json.loads(text))] == []


@pytest.mark.parametrize(("suite", "hook"), [("ashdeck", ashdeck_hook), ("melds", melds_hook)])
def test_the_moves_are_the_commands_that_change_the_game(suite, hook):
    engine = ENGINES[suite]
    for config, rules, _, state, moves in positions(suite):

        def changes(command, rules=rules, state=state):
            return engine.save(engine.step(rules, engine.restore(rules, state), command)) != state

        assert all(map(changes, moves))
        sampled = suite == "melds" and any(len(player["hand"]) > 6 for player in state["players"])
        past_the_limit = suite == "ashdeck" and state["turn"] > rules.turn_limit
        if not sampled and not past_the_limit:
            assert [move for move in hook.moves(config, state) if move not in moves and changes(move)] == []
    assert any(not position.moves for position in positions(suite)), "no game was played to its end"


def test_a_battle_accepts_its_moves_and_is_offered_every_kind():
    accepted, reasons = set(), set()
    for position in positions("battle"):
        for move in position.moves:
            try:
                battle.execute(position.rules, position.saved, move)
            except battle.Rejected as rejection:
                reasons.add(rejection.reason)
            else:
                [(kind, fields)] = move.items()
                accepted |= {kind, *(fields if isinstance(fields, dict) else ())}
    assert reasons <= BROKEN_LIMITS
    kinds = json.loads((ROOT / "spec/battle/command.schema.json").read_bytes())["properties"]
    assert accepted == {*kinds, *(name for kind in kinds.values() for name in kind.get("properties", ()))}


@pytest.mark.parametrize("suite", ENGINES)
def test_both_languages_list_the_same_moves(suite, made_once):
    made_once(
        "typescript for moves", lambda _: subprocess.run(["node", ROOT / "impl_ts/build.mjs"], check=True)
    )
    request = {"op": "run", "id": 1, "suite": suite, "moves": True}
    requests = [
        request | {"config": position.config, "cases": [{"seed": 1, "commands": position.commands}]}
        for position in positions(suite)
    ]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    replies = subprocess.check_output(["node", ROOT / "impl_ts/dist/adapter.mjs"], input=lines.encode())
    listed = [json.loads(reply)["results"][0]["moves"] for reply in replies.splitlines()]
    assert listed == [position.moves for position in positions(suite)]

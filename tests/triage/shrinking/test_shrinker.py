"""The passes against plain predicates. Each case can be made small by one pass, and by no other."""

from random import Random

import pytest

from conformance.core.cases import Case
from conformance.triage.shrinking import passes
from conformance.triage.shrinking.shrinker import Shrinker
from conformance.triage.shrinking.wandering import wander


class Plain:
    screens = True

    def __init__(self, fails, moves="abcdefgh"):
        self.fails = fails
        self.moves = [*moves]

    def failing(self, case):
        return case if self.fails(case) else None

    def suspects(self, cases):
        return filter(self.fails, cases)

    def idle_steps(self, case):
        return []

    def legal_moves(self, case, step):
        return self.moves


def has_the_needle(case):
    return "needle" in case.commands


def is_a_whole_number_of_turns(case):
    """Each turn has three commands in a fixed order."""
    turns = "".join(case.commands)
    return turns.endswith("x") and turns[1:-1] == "abc" * (len(turns) // 3) and turns[0] == "s"


def is_balanced(case):
    """A door is opened and later shut, around commands that are all needed."""
    text = "".join(case.commands)
    return text.count("(") == text.count(")") and text.replace("(", "").replace(")", "") == "abcdefghijkl"


def walks_from_0_to_9(case):
    at = 0
    for command in case.commands:
        if command.get("from") != at or "to" not in command:
            return False
        at = command["to"]
    return at == 9


def keeps_its_units_whole(case):
    """A unit has all three of its orders or none, and unit 1 is needed."""
    units = [command.get("unit") for command in case.commands]
    return 1 in units and all(units.count(unit) == 3 for unit in units)


def passes_its_limit(case):
    limit = case.config.get("limit") if isinstance(case.config, dict) else None
    return type(limit) is int and len(case.commands) == limit >= 1


def buys_a_hundred(case):
    return sum(command.get("buy", 0) for command in case.commands) == 100


CASES = {
    "without_runs": (has_the_needle, ["hay"] * 500 + ["needle"] + ["hay"] * 500, 1),
    "without_runs, sliding": (is_a_whole_number_of_turns, [*"s" + "abc" * 7 + "x"], 2),
    "without_pairs": (is_balanced, [*"a(bcdefg(hijk)l)"], 12),
    "without_groups": (keeps_its_units_whole, [{"unit": n} for n in (2, 3, 1) * 3], 3),
    "summed": (buys_a_hundred, [{"buy": n} for n in (25, 25, 10, 40)], 1),
    "reduced_together": (passes_its_limit, ["go"] * 12, 1),
}


def shrunk(fails, commands):
    case = Case("game", {"limit": 12}, 1, commands)
    assert fails(case)
    shrinker = Shrinker(case, Plain(fails))
    shrinker.run()
    assert fails(shrinker.case)
    return len(shrinker.case.commands)


@pytest.mark.parametrize("name", CASES)
def test_each_pass_shrinks_what_the_others_cannot(name, monkeypatch):
    fails, commands, shortest = CASES[name]
    assert shrunk(fails, commands) == shortest
    monkeypatch.setattr(passes, name.partition(",")[0], lambda _: iter(()))
    assert shrunk(fails, commands) > shortest


def test_wandering_joins_the_moves_of_one_piece():
    shrinker = Shrinker(
        Case("game", {}, 1, [{"from": n, "to": n + 1} for n in range(9)]), Plain(walks_from_0_to_9)
    )
    shrinker.shorten()
    assert len(shrinker.case.commands) == 9
    wander(shrinker, Plain(walks_from_0_to_9, moves=[]), Random(0), patience=300)
    assert walks_from_0_to_9(shrinker.case)
    assert len(shrinker.case.commands) < 6


def test_wandering_gets_past_a_case_that_no_removal_shrinks():
    def fails(case):
        """Each letter is worth its place in the alphabet, and they must come to 40 or more."""
        return sum(ord(letter) - ord("a") + 1 for letter in case.commands) >= 40

    shrinker = Shrinker(Case("game", {}, 1, ["b"] * 20), predicate := Plain(fails))
    shrinker.shorten()
    assert len(shrinker.case.commands) == 20
    wander(shrinker, predicate, Random(0), patience=300)
    assert fails(shrinker.case)
    assert len(shrinker.case.commands) <= 7

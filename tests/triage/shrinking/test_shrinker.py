"""The passes against plain predicates. Each case can be made small by one pass, and by no other."""

import pytest

from conformance.core.cases import Case
from conformance.triage.shrinking import passes
from conformance.triage.shrinking.shrinker import Shrinker


class Plain:
    screens = True

    def __init__(self, fails):
        self.fails = fails

    def failing(self, case):
        return case if self.fails(case) else None

    def suspects(self, cases):
        return filter(self.fails, cases)

    def idle_steps(self, case):
        return []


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


def alternates(case):
    """Each player must make these three moves, in their own turns, and may wait as well."""
    white, black = ("".join(case.commands[side::2]).replace(".", "") for side in (0, 1))
    return (white, black) == ("ABC", "abc") and len(case.commands) % 2 == 0


def passes_its_limit(case):
    limit = case.config.get("limit") if isinstance(case.config, dict) else None
    return type(limit) is int and len(case.commands) == limit >= 1


CASES = {
    "without_runs": (has_the_needle, ["hay"] * 500 + ["needle"] + ["hay"] * 500, 1),
    "without_runs, sliding": (is_a_whole_number_of_turns, [*"s" + "abc" * 7 + "x"], 2),
    "without_pairs": (is_balanced, [*"a(bcdefg(hijk)l)"], 12),
    "without_pairs, merging": (walks_from_0_to_9, [{"from": n, "to": n + 1} for n in range(9)], 1),
    "without_pairs, in lanes": (alternates, [*".aAbBcC."], 6),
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

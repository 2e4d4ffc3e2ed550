from collections import Counter
from itertools import islice
from random import Random

from conformance.search.facts import Facts
from conformance.triage.shrinking.milestones import Milestones

START = {"ground": ["rope", "lamp"], "pack": [], "gold": 0}
ROPE = {"ground": ["lamp"], "pack": ["rope"], "gold": 0}
LAMP = {"ground": ["rope"], "pack": ["lamp"], "gold": 0}


def passed(milestones, *states):
    facts, total = Facts(states[0]), 0
    for state in states[1:]:
        total = milestones.after(total, facts.follow(state)[0])
    return total


def test_what_the_case_undid_is_no_milestone():
    milestones = Milestones([START, ROPE, START, LAMP], [LAMP], [])
    of_the_lamp = passed(milestones, START, LAMP) & ~passed(milestones, START, ROPE)
    assert of_the_lamp
    assert passed(milestones, START, ROPE, START, LAMP) == passed(milestones, START, LAMP)


def test_a_number_counts_for_more_the_nearer_it_is_to_that_of_the_case():
    rich = {**START, "gold": 60}
    milestones = Milestones([START, rich], [rich], [])
    none, half, whole, beyond = (
        milestones.held(Facts({**START, "gold": gold})).bit_count() for gold in (0, 30, 60, 90)
    )
    assert none < half == beyond < whole


def test_the_field_that_differs_most_often_comes_first():
    first, last = {"gold": 0, "wood": 0}, {"gold": 1, "wood": 1}
    milestones = Milestones([first, last], [last], ["/gold"])
    gold, wood = (milestones.held(Facts({**first, name: 1})) for name in first)
    leaders = Counter(ranking[0] for ranking in islice(milestones.rankings(gold | wood, Random(0)), 500))
    assert leaders[gold] > 2 * leaders[wood] > 0


def test_what_only_the_port_uses_up_in_the_failing_step_most_often_comes_first():
    both = {"ground": [], "pack": ["rope", "lamp"], "gold": 0}
    milestones = Milestones([START, both], [both, {**both, "pack": ["lamp"]}], [])
    rope, lamp = (milestones.held(Facts({**both, "pack": [name]})) for name in both["pack"])
    leaders = Counter(ranking[0] for ranking in islice(milestones.rankings(rope ^ lamp, Random(0)), 500))
    assert leaders[rope & ~lamp] > 4 * leaders[lamp & ~rope] > 0

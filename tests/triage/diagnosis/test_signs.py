from math import ceil, fmod, trunc

import pytest


def remainder(a, n):
    return int(fmod(a, n))


def walking(wrong, size=None):
    def step(state, command, faulty):
        place, tiles = state["at"][0] + (1 if command == "east" else -1), size or state["size"]
        state["at"][0] = wrong(place, tiles) if faulty else place % tiles

    return step


@pytest.mark.parametrize("size", [None, 5, 360])
def test_a_remainder_of_a_number_in_the_state(cause_in_game, size):
    cause = cause_in_game(walking(remainder, size), {"at": [0], "size": 5}, ["west"], others=["east"])
    assert cause.id == "modulo-sign"
    assert ("Whatever /config/size is" in cause.evidence) == (size is None)


@pytest.mark.parametrize(
    "wrong", [lambda a, n: a, lambda a, n: -1 if a < 0 else a % (n + 1), lambda a, n: -(a % n)]
)
def test_another_way_to_go_below_zero_is_not(cause_in_game, wrong):
    assert cause_in_game(walking(wrong), {"at": [0], "size": 5}, ["west"], others=["east"]) is None


def test_a_loss_that_one_side_forgets_is_not(cause_of):
    assert cause_of(lambda hp, hit: hp - hit, lambda hp, hit: hp, 1, 2) is None


def gusts(right, wrong):
    def step(state, command, faulty):
        state["rng"] = state["rng"] * 48271 % 2147483647
        state["height"] = (state["height"] or 500) + (wrong if faulty else right)(state["rng"] % 41 - 20)

    return step


def halving(wrong):
    def step(state, command, faulty):
        gold = state["gold"] or 0
        halved = wrong(gold) if faulty else gold // 2
        state["gold"] = {"win": gold + 3, "lose": gold - 3, "halve": halved}[command]

    return step


QUOTIENTS = [
    ("negative-division", lambda a, n: trunc(a / n)),
    (None, lambda a, n: ceil(a / n)),
    (None, lambda a, n: a // n + (a < 0)),
]


@pytest.mark.parametrize(("expected", "divide"), QUOTIENTS)
def test_a_quotient_of_a_draw(cause_in_game, expected, divide):
    step = gusts(lambda a: a // 4, lambda a: divide(a, 4))
    cause = cause_in_game(step, {"height": None}, ["gust"] * 2, seed=14)
    assert (cause and cause.id) == expected


@pytest.mark.parametrize(("expected", "divide"), QUOTIENTS)
def test_a_quotient_of_a_number_in_the_state(cause_in_game, expected, divide):
    cause = cause_in_game(halving(lambda a: divide(a, 2)), {"gold": None}, ["lose", "halve"], others=["win"])
    assert (cause and cause.id) == expected


def test_a_remainder_of_a_draw(cause_in_game):
    def step(state, command, faulty):
        state["rng"] = state["rng"] * 48271 % 2147483647
        turn = state["rng"] % 41 - 20
        state["facing"] = remainder(turn, 8) if faulty else turn % 8

    assert cause_in_game(step, {"facing": None}, ["spin"]).id == "modulo-sign"

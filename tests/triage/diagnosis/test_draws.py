import pytest


def minstd(state):
    return state * 48271 % 2147483647


def mulberry32(state):
    return (state + 0x6D2B79F5 + 2**31) % 2**32 - 2**31  # Signed, as `| 0` leaves it.


def xorshift32(state):
    state ^= (state << 13) % 2**32
    state ^= state >> 17
    return state ^ (state << 5) % 2**32


def home_made(state):
    return (state * state + 7_654_321 * state + 99_991) % 4_294_967_291


def shelling(advance, port_skips=True):
    """A crater's look takes a draw, which one side saves if there is a crater already."""

    def step(state, command, faulty):
        for _ in range(1 if faulty == port_skips and state["craters"] else 2):
            state["rng"] = advance(state["rng"])
        state["craters"] += 1
        state["damage"] += state["rng"] % 1000

    return step


START = {"craters": 0, "damage": 0}


@pytest.mark.parametrize("advance", [minstd, mulberry32, xorshift32])
@pytest.mark.parametrize(("port_skips", "words"), [(True, "1 draw behind"), (False, "1 draw ahead")])
def test_a_common_generator_is_counted(cause_in_game, advance, port_skips, words):
    cause = cause_in_game(shelling(advance, port_skips), START, ["shell"] * 2)
    assert (cause.id, cause.family) == ("draw-count", True)
    assert f"/rng is {words}" in cause.evidence


@pytest.mark.parametrize(("port_skips", "words"), [(True, "is behind"), (False, "is ahead")])
def test_any_other_generator_is_known_by_its_stream(cause_in_game, port_skips, words):
    cause = cause_in_game(shelling(home_made, port_skips), START, ["shell"] * 2)
    assert cause.id == "draw-count"
    assert words in cause.evidence


def test_a_generator_may_have_several_words_in_hexadecimal(cause_in_game):
    def step(state, command, faulty):
        a, b = (int(word, 16) for word in state["words"] or [f"{state['rng']:x}", "9e3779b9"])
        for _ in range(2 + (faulty and bool(state["words"]))):
            a, b = b, (a * 69069 + b) % 2**32
        state["words"] = [f"{a:08x}", f"{b:08x}"]

    assert cause_in_game(step, {"words": None}, ["roll"] * 2).id == "draw-count"


def test_a_generator_may_have_only_16_bits(cause_in_game):
    step = shelling(lambda state: (state * 75 + 74) % 65_537)
    assert cause_in_game(step, START, ["shell"] * 2, seed=3).id == "draw-count"


@pytest.mark.parametrize(("extra", "expected"), [(0, "draw-count"), (3, None)])
def test_a_list_may_be_longer_by_chance_but_not_by_rule(cause_in_game, extra, expected):
    def step(state, command, faulty):
        for _ in range(1 + faulty):
            state["rng"] = minstd(state["rng"])
        state["loot"] = ["gem"] * (state["rng"] % 3 + extra * faulty)

    cause = cause_in_game(step, {"loot": []}, ["search"], seed=5)
    assert (cause and cause.id) == expected


def another_multiplier(state, command, faulty):
    state["rng"] = state["rng"] * (16807 if faulty else 48271) % 2147483647


def a_faster_clock(state, command, faulty):
    state["damage"] += 100_000 * (1 + faulty)


def a_forgotten_attack(state, command, faulty):
    for _ in range(2 - faulty):
        state["rng"] = minstd(state["rng"])
        state["damage"] += 1 + state["rng"] % 6


def a_forgotten_critical_hit(state, command, faulty):
    """Two fields are equal, and so each has the other's value."""
    state["rng"] = minstd(state["rng"])
    face = 1 + state["rng"] % 20
    state["craters"] = 40 if face == 20 and not faulty else face
    state["damage"] += state["craters"]


@pytest.mark.parametrize(
    "step", [another_multiplier, a_faster_clock, a_forgotten_attack, a_forgotten_critical_hit]
)
def test_a_look_alike_gets_no_cause(cause_in_game, step):
    assert cause_in_game(step, START, ["roll"], seed=9) is None


def test_a_grid_whose_cells_seldom_differ_is_judged_as_a_whole(cause_in_game):
    def step(state, command, faulty):
        for _ in range(1 + faulty):
            state["rng"] = minstd(state["rng"])
        state["grid"] = [int(cell == state["rng"] % 300) for cell in range(300)]

    assert cause_in_game(step, {}, ["place"]).id == "draw-count"


def test_a_forgotten_theft_is_no_random_change_of_two_purses(cause_in_game):
    def step(state, command, faulty):
        if not faulty:
            state["rng"] = minstd(state["rng"])
            state["gold"] = [
                gold + sign * (1 + state["rng"] % 6)
                for gold, sign in zip(state["gold"], (1, -1), strict=True)
            ]

    assert cause_in_game(step, {"gold": [10, 10]}, ["steal"]) is None

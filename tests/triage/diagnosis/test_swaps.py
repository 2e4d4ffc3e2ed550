import pytest


def minstd(state, size):
    state["rng"] = state["rng"] * 48271 % 2147483647
    return state["rng"] % size


def scaled(state, size):
    minstd(state, 1)
    return state["rng"] * size // 2147483647


def home_made(state, size):
    state["rng"] = (state["rng"] ** 2 + 7_654_321 * state["rng"] + 99_991) % 4_294_967_291
    return state["rng"] // 7 % size


def in_order(state, roll, faulty, *sizes):
    order = -1 if faulty else 1
    return [roll(state, size) for size in sizes[::order]][::order]


def plain(state, roll, faulty):
    state["a"], state["b"] = in_order(state, roll, faulty, 20, 20)


def constant_bases(state, roll, faulty):
    a, b = in_order(state, roll, faulty, 20, 20)
    state.update(a=100 + a, b=b - 7)


def own_bases(state, roll, faulty):
    a, b = in_order(state, roll, faulty, 20, 20)
    state["hero"] = {"x": state["hero"]["x"] + a / 10, "y": state["hero"]["y"] + b / 10}


def beside_the_hero(state, roll, faulty):
    a, b = in_order(state, roll, faulty, 20, 20)
    state["loot"] = {"x": state["hero"]["x"] + a - 10, "y": state["hero"]["y"] + b - 10}


def in_the_place_of_the_dead(state, roll, faulty):
    dead = state["foes"].pop(roll(state, 3))
    a, b = in_order(state, roll, faulty, 20, 20)
    state["foes"].append({"x": dead["x"] + a, "y": dead["y"] + b})


def four_arguments(state, roll, faulty):
    state["stats"] = in_order(state, roll, faulty, 20, 20, 20, 20)


def other_ranges(state, roll, faulty):
    state["a"], state["b"] = in_order(state, roll, faulty, 80, 25)


def difference(state, roll, faulty):
    a, b = in_order(state, roll, faulty, 256, 256)
    state["hero"]["x"] += a - b


@pytest.fixture
def cause_for(cause_in_game):
    def cause_for(rule, roll):
        def step(state, command, faulty):
            if command == "set-up":
                places = [{"x": roll(state, 900), "y": roll(state, 900)} for _ in range(4)]
                state.update(hero=places[0], foes=places[1:])
            else:
                rule(state, roll, faulty)

        return cause_in_game(step, {"a": 0, "b": 0}, ["set-up", "act"], seed=3)

    return cause_for


@pytest.mark.parametrize("roll", [minstd, home_made])
@pytest.mark.parametrize(
    "rule", [plain, constant_bases, own_bases, beside_the_hero, in_the_place_of_the_dead, four_arguments]
)
def test_draws_that_change_places_are_named_whatever_they_are_added_to(cause_for, rule, roll):
    cause = cause_for(rule, roll)
    assert cause.id == "draw-order"
    assert "could also be two results that are stored in each other's field" in cause.evidence


@pytest.mark.parametrize("roll", [minstd, scaled])
@pytest.mark.parametrize("rule", [other_ranges, difference])
def test_a_common_generator_shows_draws_that_leave_no_equal_values(cause_for, rule, roll):
    assert cause_for(rule, roll).id == "draw-order"


def test_a_late_failure_that_no_other_seed_reaches_is_named(cause_in_game):
    def step(state, command, faulty):
        state.setdefault("first", state["rng"])
        state["hero"]["x"] += minstd(state, 9)
        if command == "act" and state["first"] == 3:
            beside_the_hero(state, minstd, faulty)

    config = {"hero": {"x": 0, "y": 40}}
    assert cause_in_game(step, config, ["walk", "act"], seed=3).id == "draw-order"


def test_the_fields_may_be_in_another_item_of_the_list_in_each_failure(cause_in_game):
    def step(state, command, faulty):
        state.setdefault("first", state["rng"])
        a, b = in_order(state, home_made, faulty and command == "act" and state["first"] == 3, 20, 20)
        state["loot"].append({"x": 500 + a, "y": 30 + b})

    assert cause_in_game(step, {"loot": []}, ["walk", "act"], seed=3).id == "draw-order"


def paid_the_other_way(state, roll, faulty):
    amount = (roll(state, 21) - 10) * (-1 if faulty else 1)
    state["hero"] = {"x": state["hero"]["x"] + amount, "y": state["hero"]["y"] - amount}


def moved_too_much(state, roll, faulty):
    amount = (roll(state, 21) - 10) * (1 + faulty)
    state["hero"] = {"x": state["hero"]["x"] + amount, "y": state["hero"]["y"] - amount}


def in_the_wrong_field(state, roll, faulty):
    state["hero"]["xy"[faulty]] += roll(state, 21) - 10


def transposed(state, roll, faulty):
    roll(state, 2)
    state["a"], state["b"] = [state["hero"]["x"], state["hero"]["y"]][:: -1 if faulty else 1]


def sorted_the_other_way(state, roll, faulty):
    state["a"], state["b"] = sorted([roll(state, 20), roll(state, 20)], reverse=faulty)


def one_draw_used_twice(state, roll, faulty):
    a, b = roll(state, 20), roll(state, 20)
    state.update(a=a, b=2 * (a if faulty else b))


def swapped_and_off_by_one(state, roll, faulty):
    plain(state, roll, faulty)
    state["a"] += faulty


def another_shuffle(state, roll, faulty):
    deck = state["deck"] = [1, 2, 3, 4]
    for at in range(3, 0, -1):
        other = roll(state, 4 if faulty else at + 1)
        deck[at], deck[other] = deck[other], deck[at]


@pytest.mark.parametrize(
    "rule",
    [
        *(paid_the_other_way, moved_too_much, in_the_wrong_field, transposed),
        *(sorted_the_other_way, one_draw_used_twice, swapped_and_off_by_one, another_shuffle),
    ],
)
def test_a_look_alike_gets_no_cause(cause_for, rule):
    assert cause_for(rule, minstd) is None

import json

import pytest

from conformance.core.errors import InputError


def steps(wrong=None, count=6):
    """Two agents' views of each step, of which only the first has the step's number."""
    return [
        [{"observation": {"heap": 9 - step - (step == wrong), "step": step}}, {"observation": {}}]
        for step in range(count)
    ]


NESTINGS = {
    "at the top": lambda items: {"name": "take-away", "steps": items, "version": 1},
    "deeper": lambda items: {"replay": {"map": 3, "data": {"frames": items}}},
    "under any name": lambda items: {"players": [{"name": n} for n in "abcdefgh"], "log": items},
    "in a list of one": lambda items: {"episodes": [{"seed": 1, "steps": items}]},
    "in an array of one": lambda items: [{"seed": 1, "steps": items}],
    "under numbers": lambda items: {"frames": dict(enumerate(items))},
}


@pytest.mark.parametrize("tick", [None, "/step", "/0/observation/step"])
@pytest.mark.parametrize("nested", NESTINGS.values(), ids=NESTINGS)
def test_an_episode_gives_the_step_and_the_line_that_differ(compare, nested, tick):
    a, b = (json.dumps(nested(steps(wrong)), indent=1) for wrong in (None, 3))
    pairs = zip(a.splitlines(), b.splitlines(), strict=True)
    [line] = [number for number, (ours, theirs) in enumerate(pairs, 1) if ours != theirs]
    [failure] = compare(a, b, tick=tick).failures
    assert (failure.step, failure.paths) == (3, ["/0/observation/heap"])
    assert failure.hint == f"See line {line} of a and line {line} of b."
    assert compare(a, a, tick=tick).extra["states"] == 6


def test_each_log_has_its_own_line(compare):
    a = json.dumps({"steps": steps()})
    b = '{"steps": [\n' + ",\n".join(map(json.dumps, steps(3))) + "\n]}"
    assert compare(a, b).failures[0].hint == "See line 1 of a and line 5 of b."


def test_a_comment_may_stand_above_an_episode(compare):
    a, b = (json.dumps({"steps": steps(wrong)}, indent=1) for wrong in (None, 3))
    assert compare(a, "// Saved by the server\n" + b).failures[0].step == 3


def test_an_episode_can_be_compared_with_its_steps_as_lines(compare):
    assert compare(json.dumps({"game": {"steps": steps()}}), "\n".join(map(json.dumps, steps()))).ok


@pytest.mark.parametrize(
    "other",
    [{"reward": 2, "steps": steps()}, {"steps": steps()}, {"reward": 1, "steps": steps(count=5)}],
)
def test_nothing_beside_the_steps_is_lost(compare, other):
    a = json.dumps({"reward": 1, "steps": steps()})
    assert not compare(a, json.dumps(other), ignore=["/steps/*/reward"]).ok


@pytest.mark.parametrize(
    "path", ["/0/observation/heap", "/steps/*/0/observation/heap", "/steps/3/0/observation", "/steps"]
)
def test_a_field_may_be_named_from_the_step_or_from_the_top(compare, path):
    a, b = (json.dumps({"name": "x", "steps": steps(wrong)}) for wrong in (None, 3))
    assert compare(a, b, ignore=[path]).ok


def test_a_lone_state_is_not_taken_for_an_episode(compare):
    a, b = (json.dumps({"units": [{"hp": 1}, {"hp": hp}], "gold": hp}, indent=1) for hp in (2, 3))
    [failure] = compare(a, b).failures
    assert (failure.step, failure.paths) == (0, ["/gold", "/units/1/hp"])
    assert failure.hint.startswith("See line 7 of a and line 7 of b. The log is one record.")


def test_states_that_hold_a_list_of_turns_stay_whole(compare):
    a, b = (f'{{"turns": [{{"by": 1}}]}}\n{{"turns": [{{"by": {by}}}]}}\n' for by in (1, 2))
    [failure] = compare(a, b).failures
    assert (failure.step, failure.paths) == (1, ["/turns/0/by"])


def test_a_nested_tick_is_found_by_its_name_and_reported(compare):
    a, b = ("\n".join(map(json.dumps, log)) for log in (steps(), steps(4)[2:]))
    report = compare(a, b, tick="/step")
    assert report.failures[0].message == "diverges at tick 4"
    assert "The tick is /0/observation/step." in report.notes


def test_a_tick_at_the_top_is_preferred_to_a_nested_one(compare):
    log = '{"limits": {"t": 99}, "waves": [{"t": 50}]}\n{"t": 0, "x": 1}\n{"t": 1, "x": 1}\n'
    assert compare(log, log, tick="/t").extra["states"] == 2


def test_nested_fields_of_one_name_that_disagree_are_listed(compare):
    log = '{"sim": {"t": 1}, "net": {"t": 7}}\n'
    with pytest.raises(InputError, match="several fields are called t: /sim/t, /net/t"):
        compare(log, log, tick="/t")


def test_a_nested_tick_alone_is_nothing_to_compare(compare):
    log = '{"sim": {"t": 1}}\n{"sim": {"t": 2}}\n'
    with pytest.raises(InputError, match="nothing but their ticks"):
        compare(log, log, tick="/t")


def units(*hps):
    return "frame=0 ready=1\nFrame 1 begins\n" + "".join(f"unit hp={hp}\n" for hp in hps) + "frame=2 x=1\n"


@pytest.mark.parametrize(
    ("b", "repeats", "lines"),
    [
        (units(1, 2, 9, 4), "all", (5, 5)),
        (units(1, 2, 3), "all", (6, 5)),
        (units(4, 3, 1, 9), "any-order", (4, 6)),
        (units(1, 1, 2, 3), "any-order", (6, 4)),
    ],
)
def test_the_hint_gives_the_line_of_a_tick_that_differs(compare, b, repeats, lines):
    [failure] = compare(units(1, 2, 3, 4), b, tick="/frame", repeats=repeats).failures
    assert failure.hint == "See line {} of a and line {} of b.".format(*lines)


def test_skipping_is_not_advised_where_it_would_drop_the_names_of_the_columns(compare):
    assert "--skip" not in compare("t,x\n0,1\n1,1\n", "t,x\n0,2\n1,1\n").failures[0].hint

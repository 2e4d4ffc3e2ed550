import pytest

from conformance.core.errors import InputError
from conformance.core.schemas import load_schema
from conformance.generation.enumeration import every_command


def test_every_reachable_state_is_counted_once(toy):
    # From seed 1 the generator cycles through six values, and any total up to the goal goes with each.
    report = toy.report("explore", toy.case([], goal=20)).report
    assert (report["states"], report["transitions"]) == (6 * 21, 6 * 21 * 15)
    assert (report["exhaustive"], report["over"]) == (True, "schema")
    assert report["complete"]


@pytest.mark.parametrize("bound", [("--depth", 2), ("--states", 10)])
def test_a_search_that_is_cut_short_is_not_called_exhaustive(toy, bound):
    run = toy.report("explore", toy.case([]), *bound)
    assert not run.report["complete"]
    assert "xhaustive" not in run.err
    assert f"up to step {run.report['depth']} was checked" in run.err


def test_a_kind_that_works_nowhere_is_left_out_and_one_that_bounds_may_hide_is_named(toy):
    toy.edit_both("        total = 0\n", "        pass\n")
    words = "explore", toy.case(["roll"], goal=9), "--jobs", 1
    run = toy.report(*words)
    assert (run.status, run.report["complete"], run.left_out()) == (1, False, [("commands", "climb/reset")])
    for bound in ("--depth", "--from-step"):
        run = toy.report(*words, bound, 1)
        assert run.status == 0
        assert run.report["warnings"][0].endswith("never worked in the part that was explored: `reset`.")


def test_a_fault_in_one_transition_is_found(toy):
    toy.edit("port.py", 'command["add"]', 'command["add"] + ((rng, total, command["add"]) == (0, 17, -2))')
    run = toy.report("explore", toy.case([]))
    assert run.failure["case"]["commands"][-1] == {"add": -2}
    assert not run.report["exhaustive"]


def test_a_state_that_leaves_out_the_generator_is_not_called_exhaustive(toy):
    toy.edit_both("    digest =", '    states = [state | {"rng": 0} for state in states]\n    digest =')
    run = toy.report("explore", toy.case([], goal=9), "--jobs", 1)
    assert (run.report["exhaustive"], run.report["complete"]) == (False, False)
    assert run.report["notes"][-1].startswith("Not exhaustive")


def test_a_hook_chooses_the_moves(toy):
    toy.write(
        "spec/climb/moves.py", 'def moves(config, state):\n    return [] if state["over"] else [{"add": 5}]'
    )
    report = toy.report("explore", toy.case([])).report
    assert (report["states"], report["transitions"], report["depth"]) == (5, 4, 4)
    assert (report["over"], report["notes"][-1].partition(":")[0]) == (
        "moves",
        "Exhaustive over the listed moves",
    )
    assert "Every listed move up to step 2" in toy.run("explore", "case.json", "--depth", 2).out


@pytest.mark.parametrize(
    ("schema", "count"),
    [
        ({"type": ["boolean", "null"]}, 3),
        ({"type": "integer", "exclusiveMinimum": 0, "maximum": 9, "multipleOf": 3}, 3),
        (
            {
                "type": "array",
                "prefixItems": [{"const": "go"}, {"enum": [1, 2]}],
                "items": False,
                "minItems": 2,
            },
            2,
        ),
        (
            {
                "type": "array",
                "items": {"$ref": "#/$defs/b"},
                "maxItems": 2,
                "$defs": {"b": {"type": "boolean"}},
            },
            7,
        ),
        (
            {
                "type": "object",
                "properties": {"a": {"type": "boolean"}, "b": {"const": 1}},
                "required": ["b"],
            },
            3,
        ),
        (
            {
                "properties": {"a": {"const": 1}},
                "required": ["a"],
                "anyOf": [{"properties": {"b": {"const": 2}}}],
            },
            2,
        ),
    ],
)
def test_finite_schemas_are_enumerated(toy, schema, count):
    assert len(every_command(load_schema(toy.root / toy.write("s.json", schema)))) == count


@pytest.mark.parametrize(
    "schema", [True, {"type": "string"}, {"type": "integer", "minimum": 0, "maximum": 10**9}]
)
def test_other_schemas_need_a_hook(toy, schema):
    with pytest.raises(InputError, match=r"moves\.py"):
        every_command(load_schema(toy.root / toy.write("s.json", schema if schema is not True else "true")))

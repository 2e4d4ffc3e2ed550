"""Numbers as users and other languages write them, from the command line to the adapters and back."""

import json
import shutil

import pytest

STATE = '"over": total == config["goal"]'


def with_gold(toy, model, port):
    toy.edit("spec/climb/suite.toml", "[fuzz]", 'numbers = "binary64"\n[fuzz]', "48", "10")
    toy.edit("model.py", STATE, f'{STATE}, "gold": {model}')
    toy.edit("port.py", STATE, f'{STATE}, "gold": {port}')


@pytest.mark.parametrize(("model", "port"), [("1152921504606847000", "2.0**60"), ("2.0**70", "2**70")])
def test_a_double_has_one_value_however_either_side_spells_it(toy, model, port):
    with_gold(toy, model, port)
    assert toy.run("vectors").status == 0
    assert toy.report("certify").statuses() == {"model": "passed", "port": "passed"}


@pytest.mark.e2e
def test_a_game_that_multiplies_without_bound_is_ended_before_it_overflows(toy):
    gold = 'state["gold"] * 1e5'
    with_gold(toy, gold, gold)
    toy.edit_both('"over": False', '"over": False, "gold": 1.5', STATE, '"over": False')
    toy.write("spec/climb/state.schema.json", {"type": "object"})
    shutil.rmtree(toy.root / "vectors/climb")
    shutil.rmtree(toy.root / "spec/climb/cases")
    assert toy.run("vectors").status == 0
    assert toy.run("fuzz", "--cases", 150, "--seed", 1, "--jobs", 1).status == 0


def test_an_integer_that_spells_no_double_equals_none(toy):
    with_gold(toy, "2.0**70", "2**70 + 1")
    run = toy.run("replay", toy.case(["roll"]), "--impl", "port")
    assert run.status == 1
    assert f"/gold   {2.0**70}   {2**70 + 1}" in run.out


def test_a_reference_may_not_give_such_an_integer(toy):
    with_gold(toy, "2**70 + 1", "2**70 + 9999")
    run = toy.run("vectors")
    assert run.status == 1
    assert "cannot be compared at /gold" in run.out


def test_a_count_may_be_written_with_a_point_or_an_exponent(toy):
    toy.edit("spec/climb/suite.toml", "48", "1e1", "12", "12.0")
    case = {
        "id": "a",
        "catches": "b",
        "commands": ["reset"],
        "expect": [{"step": 1.0, "state": {"/total": 0}}],
    }
    toy.write("spec/climb/cases/own.json", {"config": {"goal": 9}, "seed": 1, "cases": [case]})
    assert toy.run("vectors").status == 0
    report = toy.report("fuzz", "--cases", "10", "--jobs", "1").report
    toy.write("shard.json", json.loads(json.dumps(report), parse_int=float))
    assert "10 cases" in toy.run("merge", "shard.json").out


def test_nan_is_no_setting(toy):
    toy.append("spec/climb/suite.toml", '[tolerance]\n"/total" = nan\n')
    assert "suite.toml: nan is not a number" in toy.refusal("certify")


@pytest.mark.parametrize("bounds", [{"maximum": 0}, {"minimum": 3.0, "maximum": 3}, {"format": "uint8"}])
def test_seeds_keep_to_a_schema_however_it_bounds_them(toy, bounds):
    toy.write("spec/climb/seed.schema.json", {"type": "integer", **bounds})
    toy.edit("spec/climb/suite.toml", "48", "10")
    least, most = bounds.get("minimum", -(2**53) if "maximum" in bounds else 0), bounds.get("maximum", 255)
    toy.edit_both('case.get("seed", 1) < 1', f'"seed" in case and not {least} <= case["seed"] <= {most}')
    shutil.rmtree(toy.root / "vectors/climb")
    shutil.rmtree(toy.root / "spec/climb/cases")
    assert toy.run("vectors").status == 0
    report = toy.report("certify").report
    assert (report["ok"], report["refused"]) == (True, 0)


@pytest.mark.e2e
def test_the_player_does_not_step_past_the_largest_integer_that_json_carries(toy):
    amount = {"type": "integer", "format": "uint64", "minimum": 2**53 - 2}
    command = {"type": "object", "properties": {"add": amount}, "required": ["add"]}
    toy.write("spec/climb/command.schema.json", command | {"additionalProperties": False})
    toy.write("spec/climb/state.schema.json", {"type": "object"})
    toy.edit_both(STATE, '"over": False, "last": command["add"]')
    shutil.rmtree(toy.root / "vectors/climb")
    assert toy.report("fuzz", "--seed", 1, "--cases", 80, "--jobs", 1).report["failures"] == []


@pytest.mark.parametrize(
    "command", [("fuzz", "--seed", 0, "--cases", 16), ("explore", "case.json", "--depth", 2)]
)
@pytest.mark.parametrize(
    ("spelling", "paths"),
    [
        ('"rng": 9, "rng": 1,', ["/rng", "/rng#2"]),
        ('"rng": 0.99999999999999999999,', ["/rng"]),
        ('"rng": 1, "rng": 1.00000000000000000000,', []),
    ],
)
def test_reading_a_reply_loses_no_difference(toy, command, spelling, paths):
    toy.case([])
    toy.edit("port.py", "json.dumps(reply)", f"""json.dumps(reply).replace('"rng": 1,', {spelling!r})""")
    run = toy.report(*command, "--jobs", 1)
    assert [path for failure in run.report["failures"] for path in failure["paths"]] == paths
    assert run.status == bool(paths)

"""Tolerances, unordered lists and known differences, in each command that compares."""

import shutil

import pytest

STATE = '"over": total == config["goal"]'
RULES = 'numbers = "binary64"\nunordered = ["/hand"]\n[tolerance]\n"/facing" = 1e-3\n[fuzz]'
KNOWN = '[implementations.port.known-differences]\n"climb/label" = "Shouts"\n'
EXACT = '"facing": total / 8, "hand": [rng, -1], "label": "up"'
LOOSE = '"facing": total / 8 + 2**-12, "hand": [-1, rng], "label": "UP"'


@pytest.fixture
def loose(toy):
    toy.edit("spec/climb/suite.toml", "[fuzz]", RULES, "48", "20")
    toy.edit_both(STATE, f"{STATE}, {EXACT}")
    assert toy.run("vectors").status == 0
    toy.edit("port.py", EXACT, LOOSE)
    toy.append("conformance.toml", KNOWN)
    return toy


@pytest.mark.e2e
def test_each_command_passes_and_says_what_it_forgave(loose):
    case = loose.case(["roll"], goal=3)
    header = '{"suite": "climb", "config": {"goal": 3}, "seed": 1}\n'
    match = loose.write("a.jsonl", header + '{"commands": ["roll"], "digest": "total=3"}\n')
    commands = ["certify"], ["fuzz", "--cases", 20], ["explore", case, "--depth", 2], ["verify", match]
    for arguments in commands:
        run = loose.report(*arguments, "--jobs", 1)
        assert run.statuses() == {"model": "passed", "port": "passed"}
        forgiven = {(one["implementation"], one["path"], one["gap"]) for one in run.report["forgiven"]}
        assert forgiven == {("port", "/facing", 2**-12), ("port", "/hand", 0), ("port", "/label", 0)}
    run = loose.run(
        "replay", case, "--impl", "port", "--junit", "a.xml", "--markdown", "a.md", "--html", "a.html"
    )
    for text in (run.out, *((loose.root / name).read_text("utf-8") for name in ("a.xml", "a.md", "a.html"))):
        assert "forgave gaps of up to 0.000244 in /facing, within 0.001, in 1 state" in text
        assert "forgave the order of /hand" in text
        assert "forgave a known difference in /label (Shouts)" in text


@pytest.mark.e2e
def test_shards_add_up_what_they_forgave(loose):
    parts = [
        loose.report("fuzz", "--cases", 48, "--seed", 0, "--jobs", 1, "--shard", f"{index}/2").report
        for index in (1, 2)
    ]
    whole = loose.report("merge", *(loose.write(f"{index}.json", part) for index, part in enumerate(parts)))
    first, second, total = (report["forgiven"][0]["states"] for report in (*parts, whole.report))
    assert first + second == total


def test_a_fault_behind_forgiven_fields_is_shrunk_and_shown_alone(loose):
    loose.edit("port.py", "total += rng", "total += rng + (total > 5)")
    failure = loose.report("certify", "--jobs", 1).failure
    assert {"/total"} <= set(failure["paths"]) <= {"/facing", "/over", "/total"}
    assert len(failure["case"]["commands"]) == 2


def test_a_gap_past_the_tolerance_fails(loose):
    loose.edit("port.py", "2**-12", "2**-9")
    assert loose.report("certify", "--jobs", 1).failure["paths"] == ["/facing"]


def test_a_known_difference_that_is_gone_fails_certify(loose):
    loose.edit("port.py", '"UP"', '"up"')
    assert "'climb/label', that did not show" in loose.report("certify", "--jobs", 1).failure["message"]
    deep = {"id": "slow", "catches": "a", "config": {"goal": 9}, "seed": 1, "commands": [], "deep": True}
    loose.write("spec/climb/cases/deep.json", {"cases": [deep]})
    assert loose.run("vectors").status == 0
    run = loose.report("certify", "--jobs", 1)
    assert run.status == 0
    assert any("certify --deep" in warning for warning in run.report["warnings"])


def test_vectors_and_hand_written_values_hold_while_the_reference_only_drifts(loose):
    expect = [{"state": {"/facing": 0.5001, "/hand": [-1, 4]}}]
    own = {
        "id": "a",
        "catches": "b",
        "config": {"goal": 9},
        "seed": 1,
        "commands": ["roll"],
        "expect": expect,
    }
    loose.write("spec/climb/cases/own.json", {"cases": [own]})
    assert loose.run("vectors").status == 0
    before = loose.vectors()
    loose.edit("model.py", EXACT, LOOSE.replace("UP", "up"))
    assert [one["path"] for one in loose.report("vectors", "--check").report["forgiven"]] == [
        "/facing",
        "/hand",
    ]
    assert (loose.run("vectors").status, loose.vectors()) == (0, before)
    loose.edit("model.py", "2**-12", "2**-9")
    assert loose.report("vectors").failure["paths"] == ["/facing"]


@pytest.fixture
def extra_field(toy):
    """The port counts its frames in a field that the model lacks, and needs that field to go on."""
    toy.edit("spec/climb/suite.toml", "48", "16")
    toy.edit("port.py", '"over": False', '"over": False, "frames": 0')
    toy.edit("port.py", '"total": total,', '"total": total, "frames": state["frames"] + 1,')
    toy.append("conformance.toml", '[implementations.port.known-differences]\n"climb/frames" = "Its own"\n')
    return toy


@pytest.mark.parametrize("words", [["certify"], ["fuzz", "--cases", 16, "--seed", 0, "--reference", "port"]])
def test_a_port_with_a_known_difference_is_not_given_the_states_of_others(extra_field, words):
    extra_field.edit(
        "model.py", "    rng, total = state", '    assert "frames" not in state\n    rng, total = state'
    )
    assert extra_field.report(*words, "--jobs", 1).status == 0


def test_it_must_still_restore_its_own(extra_field):
    extra_field.edit("port.py", 'case["state"] if', 'case["state"] | {"rng": 0} if')
    assert extra_field.report("certify", "--jobs", 1).failure["case"]["resume"]["savedBy"] == "port"


def test_a_forgiven_field_does_not_excuse_a_digest(extra_field):
    extra_field.edit("port.py", 'f"total=', 'f"junk=')
    words = "explore", extra_field.case([]), "--depth", 1, "--jobs", 1
    run = extra_field.report(*words)
    assert (run.status, run.left_out()) == (1, [("forgiven-digests", "climb/port")])
    extra_field.excuse("forgiven-digests", "climb/port")
    assert extra_field.report(*words).status == 0


def test_the_check_of_the_vectors_excuses_no_digest_by_itself(large):
    large.append("spec/climb/suite.toml", '[tolerance]\n"/rng" = 1\n')
    large.edit_both("5000", "0")
    shutil.rmtree(large.root / "spec/climb/cases")
    assert large.run("vectors", "--redraw").status == 0
    large.edit("model.py", '"rng": 0', '"rng": 1', 'str(state["total"])', '"other"')
    run = large.report("vectors", "--check")
    assert (run.status, run.left_out()) == (1, [("forgiven-digests", "climb/model")])

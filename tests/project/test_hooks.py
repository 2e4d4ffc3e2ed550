"""A hook or a file of cases is either used or refused, and never silently off."""

import pytest

CHECK = "def check(config, state):\n    "
CASES = {"config": {"goal": 20}, "seed": 1, "cases": [{"id": "a", "catches": "x", "commands": ["roll"]}]}


@pytest.mark.parametrize(
    ("file", "source", "message"),
    [
        ("invariants.py", f"{CHECK}return False", "check gave False"),
        ("invariants.py", f"{CHECK}return True", "check gave True"),
        ("invariants.py", f"{CHECK}yield state['total'] < 0", "check gave False"),
        ("invariants.py", f"{CHECK}return {{}}", "check gave {}"),
        ("invariants.py", "def check_state(config, state):\n    yield 'x'", "has no function named check"),
        ("invariants.py", "def check(state):\n    yield 'x'", "cannot be called as check(config, state)"),
        ("moves.py", "def moves(config, state):\n    ['roll']", "moves never returns a value"),
        ("invariants.py", "import sys\nsys.exit()", "line 2: SystemExit"),
        ("invariants.py", f"{CHECK}raise SystemExit(0)", "line 2: SystemExit"),
        ("moves.py", "def moves(config, state):\n    raise SystemExit", "line 2: SystemExit"),
        ("moves.py", "def moves(config, state):\n    return 'roll'", "moves gave 'roll'"),
        ("generators.py", "def configs():\n    return [{'goal': 20}]", "must return a Hypothesis strategy"),
        (
            "generators.py",
            "def seeds():\n    return [1]\ndef config():\n    pass",
            "no function named configs",
        ),
    ],
)
def test_a_hook_that_breaks_its_contract_is_refused(toy, file, source, message):
    toy.write(f"spec/climb/{file}", source)
    command = ["explore", toy.case([])] if file == "moves.py" else ["certify"]
    refusal = toy.refusal(*command, "--jobs", 1)
    assert file in refusal
    assert message in refusal


@pytest.mark.parametrize("body", ["return 'a whole sentence'", "return 'a whole sentence'\n    yield"])
def test_a_sentence_that_is_returned_counts_as_one_that_is_yielded(toy, body):
    toy.write("spec/climb/invariants.py", CHECK + body)
    assert toy.report("vectors").report["failures"][0]["message"] == "breaks an invariant: a whole sentence"


@pytest.mark.parametrize(
    ("file", "content", "place"),
    [
        ("cases/more.JSON", CASES, "cases/NAME.json"),
        ("cases/more.json.txt", CASES, "cases/NAME.json"),
        ("cases/combat/more.json", CASES, "cases/NAME.json"),
        ("cases/more.yaml", "cases:\n- commands: [roll]", "cases/NAME.json"),
        ("cases.json", CASES, "cases/NAME.json"),
        ("invariant.py", f"{CHECK}yield 'x'", "invariants.py"),
        ("seed-schema.json", {"const": 1}, "seed.schema.json"),
    ],
)
def test_a_file_that_would_be_passed_over_is_refused(toy, file, content, place):
    toy.write(f"spec/climb/{file}", content)
    assert f"Make it {place}" in toy.refusal("certify")


def test_notes_shared_code_and_files_set_aside_are_let_be(toy):
    toy.write("spec/climb/cases/README.md", "commands: how to write them")
    toy.write("spec/climb/cases/_old/more.json", CASES)
    toy.write("spec/climb/board.py", "def moves(board):\n    return []")
    toy.write("spec/climb/invariants.py", f"from .board import moves\n{CHECK}yield from moves(state)")
    assert toy.run("vectors", "--check").status == 0

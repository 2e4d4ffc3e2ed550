import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.core.cases import Case
from conformance.core.schemas import format_schema
from conformance.core.values import changes_between, same
from conformance.corpus.store import Vector

RESET = "        total = 0\n"
CASES = "spec/climb/cases/rules.json"

values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "0", "~/", ""]), inner),
    max_leaves=8,
)


@given(values, values)
def test_changes_rebuild_the_next_state(before, after):
    vector = Vector("", "", Case("", {}, 1, [0]), state=before, changes=[changes_between(before, after)])
    assert same(vector.states[1], after)


def test_regeneration_is_byte_identical_whatever_the_references_key_order_and_spelling(toy):
    before = toy.vectors()
    toy.edit(
        "model.py",
        '{"rng": seed % 7, "total": 0,',
        '{"total": 0, "rng": float(seed % 7),',
        "{states[-1]['total']}",
        "{int(states[-1]['total'])}",
    )
    assert "unchanged" in toy.run("vectors").out
    assert toy.vectors() == before
    assert toy.run("vectors", "--check").status == 0
    assert all(format_schema("vectors").admits(json.loads(text)) for text in before.values())


def test_stored_inputs_are_rerun_and_not_drawn_again(toy):
    toy.write("spec/climb/generators.py", "raise RuntimeError('drawn')")
    assert toy.run("vectors").status == 0
    assert "generators.py: line 1: RuntimeError: drawn" in toy.refusal("vectors", "--redraw")


def test_drift_fails_the_check_and_is_summarised(toy):
    before = toy.vectors()
    toy.edit("model.py", RESET, "        total = 1\n")
    run = toy.report("vectors", "--check")
    assert (run.status, toy.vectors()) == (1, before)
    run = toy.run("vectors")
    assert "climb: rules/reset changes from step 2: /total" in run.out
    assert toy.vectors() != before
    assert toy.run("vectors", "--check").status == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rng * 3 + 1", "rng * 3 + 2", "contradicts a hand-written value at step 1"),
        ('f"total=', 'f"sum=', "contradicts a hand-written value at step 1"),
        ('"invalid_seed"', '"bad_seed"', "refuses with bad_seed"),
        (RESET, "        total = 12\n", "ends as rules/two-rolls does"),
        (RESET, "        1 / 0\n", "exited with status 1"),
        ('"over": False', '"over": False, "pid": __import__("os").getpid()', "is not repeatable"),
    ],
    ids=["state", "digest", "error", "negative example", "crash", "not repeatable"],
)
def test_a_wrong_reference_cannot_bless_itself(toy, old, new, message):
    before = toy.vectors()
    toy.edit("model.py", old, new)
    assert message in toy.report("vectors").report["failures"][0]["message"]
    assert toy.vectors() == before


def test_a_write_that_fails_changes_no_file(toy, monkeypatch):
    before = toy.vectors()
    toy.edit("spec/climb/config.schema.json", "500", "600")
    write = Path.write_bytes

    def fill_the_disk(path, data):
        if "generated" in path.name:
            raise OSError(28, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space left" in toy.refusal("vectors")
    assert toy.vectors() == before


@pytest.mark.e2e
def test_one_flag_makes_a_failure_a_regression_vector(toy):
    toy.edit("port.py", RESET, "        total = int(total == 9)\n")
    toy.edit("spec/climb/suite.toml", "cases = 48", "cases = 400")
    case = toy.report("certify", "--keep").failure["case"]
    [vector] = json.loads(toy.vectors()["regressions.json"])["vectors"]
    assert vector["commands"] == case["commands"]
    assert toy.run("vectors", "--check").status == 0
    assert toy.run("vectors", "--add", toy.case(["roll"])).status == 0
    assert len(json.loads(toy.vectors()["regressions.json"])["vectors"]) == 2


def test_keeping_a_failure_does_not_bless_a_changed_reference(toy):
    before = toy.vectors()
    toy.edit("model.py", RESET, "        total = 1\n")
    assert "Not kept" in toy.run("fuzz", "--seed", 0, "--cases", 50, "--jobs", 1, "--keep").out
    assert toy.vectors() == before


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (CASES, '"id": "reset"', '"id": "two-rolls"', "same id"),
        (CASES, '"expect"', '"expects"', "did you mean 'expect'"),
        (CASES, '"step": 1', '"step": 9', "after its last"),
        (CASES, '"roll", "reset"', '"roll", "rest"', "case 'reset': at /commands/1"),
        ("vectors/climb/rules.json", '"format": 1', '"format": 2', "newer than this harness"),
        ("vectors/climb/rules.json", '"/rng":4', '"/no/such":4', "do not fit its commands"),
        ("vectors/climb/rules.json", '"catches"', '<<<<<<< HEAD\n"catches"', "rules.json: line 8, column 3"),
    ],
)
def test_a_broken_file_is_named_and_nothing_is_lost(toy, file, old, new, message):
    toy.edit(file, old, new)
    before = toy.vectors()
    assert message in toy.refusal("vectors")
    assert toy.vectors() == before


def test_lost_generated_vectors_are_noticed_and_drawn_again(toy):
    before = toy.vectors()
    (toy.root / "vectors/climb/generated.json").unlink()
    assert "has no generated.json" in toy.refusal("certify")
    assert toy.report("vectors", "--check").failure["message"] == "is missing"
    assert toy.run("vectors").status == 0
    assert toy.vectors() == before


def test_a_search_that_adds_nothing_to_the_hand_written_cases_is_not_taken_for_a_loss(toy, monkeypatch):
    monkeypatch.setattr("conformance.commands.vectors.VectorSearch.choices", lambda _: [])
    assert toy.run("vectors", "--redraw").status == 0
    assert json.loads(toy.vectors()["generated.json"])["vectors"] == []
    assert toy.run("vectors", "--check").status == 0


@pytest.mark.parametrize(("command", "status"), [({"add": 99}, 2), ("rest", 2), ({"add": 7}, 1)])
def test_a_case_that_cannot_be_added_leaves_the_project_as_it_was(toy, command, status):
    before = toy.vectors()
    toy.write(
        "spec/climb/invariants.py", "def check(config, s):\n    if config['goal'] == 77: yield 'unlucky'"
    )
    assert toy.run("vectors", "--add", toy.case([command], goal=77)).status == status
    assert not (toy.root / "spec/climb/cases/regressions.json").exists()
    assert toy.vectors() == before


@pytest.mark.e2e
def test_runs_at_once_keep_each_others_cases(toy):
    case = json.loads((toy.root / toy.case(["roll"])).read_bytes())
    toy.edit("model.py", "import json\n", "import json, time\ntime.sleep(0.2)\n")
    runs = [toy.spawn("vectors", "--add", toy.write(f"{n}.json", case | {"seed": n})) for n in (1, 2, 3)]
    assert [run.communicate() and run.returncode for run in runs] == [0, 0, 0]
    assert sorted(vector["seed"] for vector in json.loads(toy.vectors()["regressions.json"])["vectors"]) == [
        1,
        2,
        3,
    ]


def test_vectors_that_could_not_be_read_back_are_not_written(toy, monkeypatch):
    before = toy.vectors()
    monkeypatch.setattr("conformance.core.files.MAX_FILE_BYTES", 100_000)
    toy.edit("model.py", 'f"total=', "f\"{'.' * 50_000 * (len(case['commands']) > 3)}total=")
    assert "could not be read back" in toy.refusal("vectors")
    assert toy.vectors() == before


@pytest.mark.e2e
def test_a_search_tries_other_configs_before_it_gives_up(toy, monkeypatch):
    monkeypatch.setattr("conformance.commands.vectors.searching._FIRST_CHECKPOINT", 200)
    toy.edit("spec/climb/suite.toml", "generated = 3", "generated = 32\nsearch = 20000")
    assert toy.run("vectors", "--redraw").status == 0
    vectors = json.loads(toy.vectors()["generated.json"])["vectors"]
    assert len({vector["config"]["goal"] for vector in vectors}) > 1


def test_ordinary_games_fill_the_places_that_rare_ones_leave(toy):
    toy.edit("spec/climb/suite.toml", "generated = 3", "generated = 64\nsearch = 3000")
    assert toy.run("vectors", "--redraw").status == 0
    vectors = json.loads(toy.vectors()["generated.json"])["vectors"]
    ordinary = [vector for vector in vectors if "ordinary play" in vector["catches"]]
    assert len(vectors) > len(ordinary) >= 10
    assert len({json.dumps([one["config"], one["seed"], one["commands"]]) for one in vectors}) == len(vectors)

import json

import pytest

from conformance.transport import protocol


def test_json_is_the_protocols_result(toy):
    run = toy.run("replay", toy.case(["roll", {"add": 1}]), "--json", "-")
    result = json.loads(run.out)
    assert [state["total"] for state in result["states"]] == [0, 4, 5]
    assert result["digest"] == "total=5"
    refused = toy.run("replay", toy.case([], seed=0), "--json", "-")
    assert (refused.status, json.loads(refused.out)) == (0, {"error": "invalid_seed"})


def test_steps_are_shown_and_a_difference_exits_1(toy):
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    case = toy.case(["roll", "reset"])
    alone, beside = toy.run("replay", case), toy.run("replay", case, "--adapter", toy.adapter())
    assert (alone.status, beside.status) == (0, 1)
    assert "   1  roll      rng 4, total 4\n   2  reset     total 0\n" in alone.out
    assert "  field    model   adapter\n  /total   0       1\n" in beside.out


def test_a_vector_is_replayed_by_its_id(toy):
    assert "digest total=12" in toy.run("replay", "vectors/climb/rules.json", "--case", "two-rolls").out
    assert "--case: two-rolls" in toy.refusal("replay", "spec/climb/cases/rules.json")


@pytest.mark.parametrize(
    ("file", "change", "aspect"),
    [
        ("vectors/climb/rules.json", ("total += rng", "total += rng + 1"), "state"),
        ("spec/climb/cases/rules.json", ('f"total=', 'f"sum='), "digest"),
    ],
)
def test_a_vector_fails_when_both_sides_have_left_it(toy, file, change, aspect):
    words = "replay", file, "--case", "two-rolls", "--impl", "port", "--junit", "out.xml"
    assert toy.run(*words).status == 0
    toy.edit_both(*change)
    run = toy.run(*words)
    assert run.status == 1
    assert "The reference has left the vector" in run.out
    assert ("/total" in run.out) == (aspect == "state")


def test_a_long_replay_is_read_in_windows(toy, monkeypatch):
    length = 1000
    monkeypatch.setattr(protocol, "REPLY_BYTES", 30 * length)
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    toy.edit(
        "port.py",
        "    request = json.loads(line)\n",
        "    request = json.loads(line)\n    if request.get('from'): open('windowed', 'w')\n",
    )
    commands = [{"add": 1}, {"add": -1}] * (length // 2)
    commands[-4], commands[-3] = "reset", {"add": -3}
    run = toy.run("replay", toy.case(commands), "--impl", "port")
    assert f"diverges at step {length - 3}" in run.out
    assert (toy.root / "windowed").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_files_as_windows_saves_them_give_the_same_result(toy, encoding):
    case = toy.case(["roll"])
    clean = toy.run("replay", case).out
    for path in [*toy.root.rglob("*.toml"), *toy.root.glob("[sv]*/**/*.json"), toy.root / case]:
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert toy.run("replay", case).out == clean
    assert toy.run("vectors", "--check").status == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "case.json: is empty"),
        ('{"suite": "climb",\n}', "case.json: line 2, column 1"),
        ('{"suite": "clim"}', "Did you mean 'climb'?"),
        ('{"suite": "climb", "config": {"goal": 1}, "commands": []}', "'seed' is a required property"),
        ('{"suite": "climb", "config": {"goal": 0}, "seed": 1, "commands": []}', "at /config/goal"),
        ('{"suite": "climb", "config": {"goal": 1}, "seed": 1, "commands": ["jump"]}', "at /commands/0"),
        ('{"seed": 1, "seed": 2}', "'seed' appears twice"),
        ('{"seed": NaN}', "NaN is not a number"),
        ('{"suite": "\\ud800"}', "half a character"),
        ("[" * 201 + "]" * 201, "limit of 200 levels"),
        ("[" * 100_000, "limit of 200 levels"),
    ],
    ids=range(11),
)
def test_a_broken_case_file_is_explained(toy, text, message):
    assert message in toy.refusal("replay", toy.write("case.json", text))


def test_a_games_text_cannot_drive_the_terminal(toy):
    toy.edit_both('"over": False', '"over": False, "\\x1b[2J": "\\x9b0m\\u202e"')
    out = toy.run("replay", toy.case([])).out
    assert "\\u001b[2J" in out
    assert not {"\x1b", "\x9b", "\u202e"} & set(out)


def test_json_shows_the_steps_as_played_from_the_save_that_the_case_resumes(toy):
    toy.edit("port.py", 'case["state"]', '{**case["state"], "total": 0}')
    case = json.loads((toy.root / toy.case(["roll", {"add": 1}, {"add": 2}])).read_bytes())
    toy.write("case.json", case | {"resume": {"step": 2, "savedBy": "port"}})
    assert json.loads(toy.run("replay", "case.json", "--json", "-").out)["states"][-1]["total"] == 7
    run = toy.run("replay", "case.json", "--impl", "port", "--json", "-")
    assert (run.status, [state["total"] for state in json.loads(run.out)["states"]]) == (1, [0, 4, 0, 2])


def test_a_replay_with_every_field_ignored_does_not_pass(toy):
    toy.write("spec/climb/suite.toml", 'ignore = ["/*"]')
    toy.edit_both(', "digest": digest}', "}")
    run = toy.run("replay", toy.case(["roll"]), "--impl", "port")
    assert (run.status, "nothing to compare" in run.err) == (2, True)


@pytest.mark.parametrize("command", ["replay", "verify", "shrink"])
def test_a_digest_that_differs_for_one_step_fails(toy, command):
    toy.edit("port.py", "['total']}", "['total'] + (states[-1]['total'] == 2)}")
    run = toy.run(command, toy.case([{"add": 2}, {"add": 1}, {"add": 1}]), "--impl", "port")
    assert run.status == 1
    assert "gives another digest at step 1" in run.out

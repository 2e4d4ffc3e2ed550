"""Where a failure says to look."""

import pytest

PYTHON, JAVASCRIPT = "python/pig.py", "javascript/pig.mjs"
CASE = {"suite": "pig", "config": {"sides": 6, "target": 10}}


def line_with(project, file, text):
    return next(
        n for n, line in enumerate((project.root / file).read_text("utf-8").split("\n"), 1) if text in line
    )


def suspects(project, *command):
    run = project.report(*command, "--jobs", 1)
    return min(run.report["failures"], key=lambda one: len(one["case"]["commands"]))["suspects"], run


def without_the_capability(project):
    project.edit("javascript/adapter.mjs", "coverage: true, ", "")


@pytest.mark.parametrize(
    "command", [["certify"], ["fuzz", "--cases", 200, "--seed", 1]], ids=["certify", "fuzz"]
)
def test_a_wrong_comparison_is_the_first_suspect_and_the_rule_is_the_last(starter, command):
    starter.edit(JAVASCRIPT, ">= config.target", "> config.target")
    (first, *_, last), run = suspects(starter, *command)
    line = line_with(starter, JAVASCRIPT, "config.target")
    text = "if (state.scores[player] > config.target) state.winner = player;"
    assert first == {"implementation": "javascript", "file": JAVASCRIPT, "line": line, "text": text}
    assert (last["file"], last["line"]) == (PYTHON, line_with(starter, PYTHON, 'config["target"]'))
    assert f"{JAVASCRIPT}:{line}" in run.err


@pytest.mark.e2e
def test_a_port_without_the_capability_gets_the_references_lines(starter):
    without_the_capability(starter)
    starter.edit(JAVASCRIPT, ">= config.target", "> config.target")
    found, _ = suspects(starter, "certify")
    assert (found[0]["file"], found[0]["line"]) == (PYTHON, line_with(starter, PYTHON, 'config["target"]'))
    assert all(one.get("implementation") != "javascript" for one in found)


@pytest.mark.e2e
def test_a_refusal_has_the_line_that_refuses(starter):
    starter.edit(
        JAVASCRIPT,
        "  const { player }",
        '  if (state.pot === 7) throw new Refusal("odd");\n  const { player }',
    )
    starter.append(JAVASCRIPT, 'import { Refusal } from "./adapter.mjs";\n')
    found, _ = suspects(starter, "certify")
    assert found[0]["line"] == line_with(starter, JAVASCRIPT, '"odd"')


@pytest.mark.e2e
def test_other_moves_have_the_line_that_lists_them(starter):
    starter.edit(
        JAVASCRIPT,
        "  return state.winner === null ?",
        '  if (state.pot === 7) return ["roll"];\n  return state.winner === null ?',
    )
    found, _ = suspects(starter, "certify")
    assert found[0]["line"] == line_with(starter, JAVASCRIPT, "=== 7")


def test_a_wrong_entry_is_named_though_no_state_holds_its_name(starter):
    names = ["snake", "duck", "crab", "frog", "hare", "wolf"]
    rows = repr([{"name": name, "points": points} for points, name in enumerate(names, 1)])
    starter.edit(
        PYTHON, "+ die}", '+ FACES[(die - 1) % 6]["points"]}', "State = ", f"FACES = {rows}\nState = "
    )
    starter.edit(JAVASCRIPT, "+ die }", "+ FACES[(die - 1) % 6].points }")
    starter.append(JAVASCRIPT, f"const FACES = {rows.replace('4', '5')};\n")
    assert starter.run("vectors").status == 0
    found, _ = suspects(starter, "certify")
    assert found[0] == {"value": "frog"}


def test_a_name_in_the_commands_is_suspected_where_no_code_is_counted(starter):
    """`shrink` needs no vectors for that."""
    without_the_capability(starter)
    starter.edit("conformance.toml", '"{python}", ', '"{python}", "-S", ')
    starter.edit(JAVASCRIPT, "+= state.pot", "+= state.pot + Math.sign(state.pot)")
    for path in starter.root.glob("vectors/**/*.*"):
        path.unlink()
    case = starter.write("case.json", CASE | {"seed": 1, "commands": ["roll", "hold"]})
    assert starter.report("shrink", case).failure["suspects"] == [{"value": "hold"}]


def test_nothing_stands_out_where_every_step_is_alike(starter):
    """The fault is in plain arithmetic, which passing steps run as often as failing ones."""
    starter.edit(
        PYTHON,
        '    if state["winner"] is not None:',
        '    return state | {"rng": state["rng"] * 48271 % 2147483647}\n    if False:',
    )
    starter.edit(
        JAVASCRIPT,
        "  if (state.winner !== null)",
        "  return { ...state, rng: ((state.rng * 48271) % 2147483647)"
        " + Math.floor((state.rng % 30) / 29) };\n  if (false)",
    )
    assert starter.run("vectors").status == 0
    found, run = suspects(starter, "certify")
    assert found == []
    assert "no line or value stands out" in run.err

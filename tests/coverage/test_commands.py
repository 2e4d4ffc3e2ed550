"""What `certify` and `vectors` make of the code that runs."""

import json
import re

import pytest

PYTHON, JAVASCRIPT = "python/pig.py", "javascript/pig.mjs"


def lines_with(project, file, text):
    return [
        n for n, line in enumerate((project.root / file).read_text("utf-8").split("\n"), 1) if text in line
    ]


@pytest.mark.e2e
def test_a_function_that_no_game_calls_is_listed_in_both_languages(starter):
    starter.append(PYTHON, "\n\ndef sudden_death(state):\n    never = 1\n    return never\n")
    starter.append(JAVASCRIPT, "export function suddenDeath() {\n  return 'never';\n}\n")
    starter.append(JAVASCRIPT, "export function cheatCode() {\n  const never = 1;\n  return never;\n}\n")
    run = starter.report("certify", "--jobs", 1, "--lcov", "lcov.info")

    assert run.status == 0
    python, javascript = (
        run.report["coverage"]["python"][PYTHON],
        run.report["coverage"]["javascript"][JAVASCRIPT],
    )
    assert python["missed"] == lines_with(starter, PYTHON, "never")
    assert javascript["missed"] == lines_with(starter, JAVASCRIPT, "never")
    assert [(one["name"], one["portOnly"]) for one in python["unreached"]] == [("sudden_death", False)]
    assert [(one["name"], one["portOnly"]) for one in javascript["unreached"]] == [
        ("cheatCode", True),
        ("suddenDeath", False),
    ]
    assert all(name in run.err for name in ("sudden_death", "cheatCode"))
    assert [one["code"]["lines"] - one["code"]["ran"] for one in run.report["results"]] == [2, 3]
    record = (
        (starter.root / "lcov.info").read_text().partition(f"SF:{PYTHON}\n")[2].partition("end_of_record")[0]
    )
    assert [line for line in record.split() if line.endswith(",0")] == [f"DA:{n},0" for n in python["missed"]]


@pytest.mark.e2e
def test_counting_changes_no_verdict(starter):
    counting = "process.env.CONFORMANCE_COVERAGE"
    starter.edit(
        JAVASCRIPT,
        "  const { player } = state;",
        f"  if ({counting}) throw Error('counted');\n  const {{ player }} = state;",
    )
    run = starter.report("certify", "--jobs", 1)
    assert (run.status, list(run.report["coverage"])) == (0, ["python"])
    assert any("javascript was not counted" in one and "Error: counted" in one for one in run.report["notes"])

    starter.edit(JAVASCRIPT, f"if ({counting}) throw Error('counted')", f"if (!{counting}) state.pot += 1")
    run = starter.report("certify", "--jobs", 1)
    assert run.status == 1
    assert all(failure["suspects"] == [] for failure in run.report["failures"])


def test_sources_that_hold_nothing_to_count_are_pointed_out(starter):
    text = (starter.root / "conformance.toml").read_text("utf-8")
    text = re.sub(r"(?m)^sources.*$", "", text).replace(".python]", '.python]\nsources = ["pyhton"]')
    starter.write("conformance.toml", text.replace(".javascript]", '.javascript]\nsources = ["spec"]'))
    run = starter.run("certify", "--jobs", 1)
    assert run.status == 0
    assert "has pyhton, which is no path and no package" in run.out
    assert "javascript was not counted, since it loads no file under its `sources`" in run.out


def test_an_adapter_without_the_capability_has_no_coverage(toy):
    report = toy.report("certify", "--jobs", 1).report
    assert (report["ok"], report["coverage"]) == (True, {})


def test_vectors_keep_a_game_for_a_branch_that_shows_in_no_state(starter):
    """To a search that sees only states, the games that take these branches are like any other."""
    rare = "".join(
        f'        if state["rng"] % 400 == {n}:\n            state["pot"] += 0\n' for n in range(3)
    )
    starter.edit(PYTHON, "        die = ", f"{rare}        die = ")
    starter.edit("spec/pig/suite.toml", "generated = 20", "generated = 2", "search = 2000", "search = 8000")
    assert starter.run("vectors", "--redraw").status == 0

    vectors = json.loads((starter.root / "vectors/pig/generated.json").read_bytes())["vectors"]
    generators = {changes["/rng"] for vector in vectors for changes in vector["changes"] if "/rng" in changes}
    generators |= {changes[""]["rng"] for vector in vectors for changes in vector["changes"] if "" in changes}
    assert {value % 400 for value in generators} >= {0, 1, 2}
    assert len(vectors) <= 5


@pytest.mark.e2e
def test_the_memory_keeps_the_games_in_which_the_search_met_a_rare_boundary(starter):
    """One roll in 400 meets each. The search makes thousands of rolls, and the memory has room for 300."""
    boundaries = range(50, 400, 50)
    tests = (f'        if state["rng"] % 400 > {n}:\n            state["pot"] += 0\n' for n in boundaries)
    starter.edit(PYTHON, "        die = ", f"{''.join(tests)}        die = ")
    settings = "fuzz = { cases = 100, commands = 12 }\nvectors = { generated = 2, search = 15000 }\n"
    (starter.root / "spec/pig/suite.toml").write_text(settings)
    assert starter.run("vectors", "--redraw").status == 0

    memory, games, met = json.loads((starter.root / "vectors/pig.memory").read_bytes()), [], set()
    for parent, start, _, seed, added in memory["routes"]:
        games.append((games[parent][:start] if start else []) + [memory["commands"][one] for one in added])
        met |= {seed * 48271**roll % 2147483647 % 400 for roll in range(1, games[-1].count("roll") + 1)}
    assert met >= set(boundaries)

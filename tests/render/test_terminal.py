"""The terminal is short, and still says all that makes a pass weaker than it looks."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from conformance.core.account import Account, Omission
from conformance.core.coverage import FileCoverage, Share, SuspectLine, SuspectValue, UnreachedFunction
from conformance.core.forgiveness import Forgiven
from conformance.core.reach import Finds, Reach
from conformance.core.report import Detail, Report, Result, Stage
from conformance.project.project import find_project
from conformance.render import junit, markdown, terminal
from conformance.render.claims import STAGES
from conformance.render.code import never_called


def uncalled(*functions):
    return FileCoverage([1], [2], [UnreachedFunction(*function) for function in functions])


def passed(suites, names):
    """A pass with all that a real one carries, in figures as wide as they come."""
    reach = Reach(Counter(go=900_000), Counter(go=800_000), 1001, strides=100_000, finds=Finds(50, {"a": 9}))
    functions = [(f"resolve_the_rule_{number}", 100 + number, number) for number in range(40)]
    return Report(
        "certify",
        cases=5637,
        commands=251_288,
        seed=0,
        results=tuple(Result(n, suite, "passed", 2083, code=Share(9, 9)) for suite in suites for n in names),
        references=dict.fromkeys(suites, names[0]),
        stages=tuple(Stage(suite, check, 10, names) for suite in suites for check in STAGES),
        reach=dict.fromkeys(suites, reach),
        coverage={name: {f"impl_{name}/src/battle/engine.py": uncalled(*functions)} for name in names},
        notes=(Detail("The locale is not installed."),),
    )


@pytest.fixture
def starter():
    return passed(["pig"], ["python", "javascript"])


def test_a_pass_is_a_table_the_code_that_never_ran_and_the_verdict(starter):
    coverage = {"python": {"pig.py": uncalled(("bank", 12, 3))}}
    results = (starter.results[0], replace(starter.results[1], code=Share(199, 200)))
    assert terminal.render(replace(starter, coverage=coverage, results=results)).splitlines() == [
        "suite   python (reference)   javascript     commands    longest game   code run",
        "pig     passed 2,083         passed 2,083   1,000,000   1,001          python 100%, javascript 99%",
        "",
        "Never called: bank (pig.py:12).",
        "",
        "Passed: 5,637 cases, 251,288 commands, seed 0",
    ]


@pytest.mark.parametrize("missing", [(), ("chromium", "go")])
def test_the_built_in_project_fits_in_16_lines_of_120_columns(missing):
    project = find_project(Path(__file__).parents[2])
    report = passed(list(project.own_suites), list(project.implementations))

    def as_run(result):
        name, suite = result.implementation, result.suite
        if suite not in (project.implementations[name].suites or [suite]):
            return Result(name, suite, "not-offered")
        if name in missing:
            return Result(name, suite, "skipped", note=f"{name} is not on the PATH")
        return replace(result, code={"go": None, "typescript": Share(9, 10)}.get(name, result.code))

    lines = terminal.render(replace(report, results=tuple(map(as_run, report.results)))).splitlines()
    assert len(lines) <= 16
    assert max(map(len, lines)) <= 120
    assert sum(" is not on the PATH" in line for line in lines) == len(missing)
    assert lines[0].endswith("least code run")
    assert lines[1].endswith("typescript 90%")


def test_verbose_adds_the_rest(starter):
    short, long = terminal.render(starter), terminal.render(starter, verbose=True)
    for text in ("The locale", "Checked: vectors", "had an effect", "The search met", "resolve_the_rule_0 "):
        assert (text in short, text in long) == (False, True)


def test_what_weakens_a_pass_is_shown_without_verbose(starter):
    stages = [one for one in starter.stages if one.check != "repeatability"]
    reach = replace(starter.reach["pig"], goals=Counter(win=0, bust=4))
    report = replace(
        starter,
        results=(starter.results[0], replace(starter.results[1], status="partial", note="2 known failures")),
        stages=[
            replace(one, implementations=["python"]) if one.check == "rollback" else one for one in stages
        ],
        reach={"pig": reach},
        ignored={"pig": ["/ms"]},
        forgiven=(Forgiven("javascript", "pig", "unordered", "/hand", 3),),
        account=Account({"commands": {"*": "Rare"}}, (Omission("commands", "pig/x", "No x worked."),)),
        warnings=("It replayed chance.",),
        notes=("The reference is python.",),
    )
    assert {
        "javascript on pig: 2 known failures",
        "Not run: repeatability; rollback for javascript.",
        "pig: goals not reached: win.",
        "pig: ignored /ms.",
        "javascript on pig: forgave the order of /hand in 3 states.",
        "The reference is python.",
        "Excused (Rare): No x worked.",
        "warning: It replayed chance.",
    } <= set(terminal.render(report).splitlines())


def test_the_largest_functions_are_named_once_and_a_ports_own_first():
    coverage = {
        "python": {"a.py": uncalled(("tiny", 1, 2), ("end_turn", 9, 30))},
        "js": {"a.mjs": uncalled(("endTurn", 7, 28), ("cheat", 50, 4, True))},
    }
    line = "Never called: cheat (a.mjs:50, only in js), end_turn (a.py:9), tiny (a.py:1)."
    assert never_called(coverage) == line


def test_functions_that_do_not_fit_on_the_line_are_counted(starter):
    line = never_called(starter.coverage)
    assert line.startswith("Never called: resolve_the_rule_39 (impl_python/src/battle/engine.py:139)")
    assert line.count("(") + int(re.search(r"and (\d+) more\.$", line)[1]) == 40
    assert (
        never_called({"js": {"deep/" * 30 + "a.mjs": uncalled(("f", 1, 1))}}) == "Never called: f (a.mjs:1)."
    )


def test_markdown_and_junit_give_the_code_that_ran(starter):
    summary = markdown.render(starter).replace("\\", "")
    assert "| 1,000,000 | 1,001 | python 100%, javascript 100% |" in summary
    assert "Never called: resolve_the_rule_39" in summary
    suite = fromstring(junit.render(starter).encode()).find("testsuite[@name='javascript']")
    assert "ran 100% of its code (9 of 9 lines)" in suite.find("testcase/system-out").text
    assert "(impl_javascript/src/battle/engine.py:139)" in suite.find("system-out").text


@pytest.mark.parametrize("render", [terminal.render, markdown.render, junit.render])
def test_suspects_are_places_with_their_text_or_values(render, failing, failure):
    def lines(suspects):
        text = render(replace(failing, failures=(replace(failure, suspects=suspects),)))
        return [" ".join(line.split()) for line in text.splitlines()]

    port, model = (
        SuspectLine("port", "js/a.mjs", 412, "\thp = hp / 2;\x1b"),
        SuspectLine("python", "a.py", 7, "x"),
    )
    shown = lines((port, model, SuspectValue("sandkite")))
    assert shown[shown.index("suspects:") + 1 :][:3] == [
        "js/a.mjs:412 hp = hp / 2;\\u001b",
        "a.py:7 (in python) x",
        'the value "sandkite"',
    ]
    assert "suspects: no line or value stands out" in lines(())
    assert not any("suspects" in line for line in lines(None))


def test_a_suspect_is_given_by_its_path_from_the_current_folder(toy, failing, failure, monkeypatch):
    suspects = (SuspectLine("port", "port.py", 3, "x"),)
    report = replace(failing, failures=(replace(failure, suspects=suspects),))
    monkeypatch.setattr("conformance.cli.certify.certify", lambda *_, **__: report)
    monkeypatch.chdir(toy.root.parent)
    assert f"    {Path(toy.root.name, 'port.py')}:3 " in toy.run("certify", "--project", toy.root).out


def test_vectors_says_what_it_wrote_and_never_passed(toy):
    toy.edit("model.py", "total = 0\n", "total = 1\n")
    (toy.root / "vectors/climb/old.json").write_bytes(toy.vectors()["rules.json"].replace(b"rules/", b"old/"))
    runs = [toy.run("vectors", *options, "--markdown", "out.md").out for options in ([], [], ["--check"])]
    verdicts = [re.sub(r"\d+", "N", text.splitlines()[-1]) for text in runs]
    assert re.fullmatch("Wrote N files? and removed N file: N vectors.*, N commands", verdicts[0])
    assert all(verdict.startswith("Up to date: N vectors") for verdict in verdicts[1:])
    assert "passed" not in "".join([*runs, (toy.root / "out.md").read_text("utf-8")]).lower()

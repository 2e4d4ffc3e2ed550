"""What is already known is said and kept, however long the rest of a run takes."""

import json
import math
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from conformance.cli import output
from conformance.commands.fuzz import fuzz
from conformance.commands.vectors import regenerate
from conformance.core.errors import RunAborted
from conformance.execution.tracing import measure
from conformance.project.project import find_project
from conformance.transport.launcher import Launcher

ADD = 'total += command["add"]'
STATE = '"over": total =='


@pytest.mark.parametrize(
    "words", [["certify"], ["fuzz", "--seed", 0, "--cases", 16]], ids=lambda words: words[0]
)
def test_a_failure_is_printed_and_saved_before_it_is_shrunk(toy, monkeypatch, words):
    def stop(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("conformance.triage.confirming.shrink", stop)
    toy.edit("port.py", ADD, f"{ADD} + 1")
    run = toy.report(*words, "--jobs", 1)
    found = next(line for line in run.err.splitlines() if line.startswith("found: port on climb diverges"))
    file = found.rpartition(" as ")[2]
    assert "before" not in json.loads(Path(file).read_bytes())
    assert all("before" not in failure["case"] for failure in run.report["failures"])
    assert toy.run("replay", file, "--impl", "port").status == 1


def test_a_time_limit_ends_the_shrinking_and_keeps_the_failure(toy, monkeypatch):
    def for_ever(reproducer, failure, *_, **__):
        while True:
            reproducer.examine(failure.case)

    monkeypatch.setattr("conformance.triage.confirming.shrink", for_ever)
    toy.edit("port.py", '"total": 0', '"total": 1')
    report = fuzz(find_project(), seconds=1, seed=0)
    assert "The time was up" in report.failures[0].hint
    assert not report.interrupted


def test_a_time_limit_keeps_a_shrunk_failure_whose_cause_is_not_yet_found(toy, monkeypatch):
    def out_of_time(evidence):
        clock.time = lambda: math.inf
        raise RunAborted

    monkeypatch.setattr("conformance.triage.investigation.time", clock := SimpleNamespace(**vars(time)))
    monkeypatch.setattr("conformance.triage.explaining.diagnose", out_of_time)
    toy.edit("port.py", ADD, f"{ADD} + 1")
    [failure] = fuzz(find_project(), cases=16, seconds=600, seed=0).failures
    assert (len(failure.case.commands), failure.hint) == (1, "")


def test_progress_shows_while_the_run_is_waiting(capsys, monkeypatch):
    monkeypatch.setattr(output, "_SECONDS_TO_THE_FIRST_LINE", 0.01)
    monkeypatch.setattr(output, "_SECONDS_A_LINE", 0.01)
    with output.progress_line() as progress:
        progress("building")
        assert any("building\n" in capsys.readouterr().err or time.sleep(0.01) for _ in range(3000))


def endless_search(toy):
    toy.edit("spec/climb/suite.toml", "generated = 3", "generated = 3\nsearch = 100000000")
    return find_project()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('"share": 0.5 if total > 400 else 0', "a number that cannot be compared at /share"),
        ('"pid": __import__("os").getpid()', "repeatable"),
    ],
    ids=["a late fraction", "another result"],
)
def test_a_mistake_in_the_set_up_is_reported_before_the_search_ends(toy, fields, message):
    toy.edit("model.py", STATE, f"{fields}, {STATE}")
    said = []
    report = regenerate(endless_search(toy), redraw=True, progress=said.append)
    assert message in report.failures[0].message
    assert not any(text.startswith("timing") for text in said)


def interrupted(project, **options):
    rounds = iter(range(6))

    def progress(text):
        if text.startswith("searching") and next(rounds) == 5:
            raise KeyboardInterrupt

    report = regenerate(project, progress=progress, **options)
    assert (report.interrupted, report.ok) == (True, False)


def test_an_interrupted_first_search_gives_the_vectors(toy):
    (toy.root / "vectors/climb/generated.json").unlink()
    interrupted(endless_search(toy))
    assert len(json.loads(toy.vectors()["generated.json"])["vectors"]) > 0
    assert toy.run("vectors", "--check").status == 0


def test_an_interrupted_redraw_replaces_nothing_and_can_be_adopted(toy):
    before = toy.vectors()
    interrupted(endless_search(toy), redraw=True)
    assert toy.vectors() == before
    [kept] = json.loads((toy.root / ".conformance/discoveries/climb.json").read_bytes()).values()
    assert kept["cases"]


def test_replay_starts_no_reference_late_and_says_its_failure_at_once(toy, monkeypatch):
    events, start = [], Launcher.start
    monkeypatch.setattr(
        Launcher, "start", lambda self, one, *rest: events.append(one.name) or start(self, one, *rest)
    )
    monkeypatch.setattr(
        "conformance.triage.reproducer.measure", lambda *given: events.append("played") or measure(*given)
    )
    toy.edit("port.py", ADD, f"{ADD} + 1")
    run = toy.run("replay", toy.case([{"add": 1}]), "--impl", "port")
    assert (run.status, run.err) == (1, "found: port on climb diverges at step 1: /total\n")
    assert events.count("model") == 2
    assert events[events.index("played") :].count("model") == 0


def test_a_hang_beside_a_failure_does_not_cost_its_diagnosis_the_whole_timeout(toy):
    nap = 'open("tried", "w"); __import__("time").sleep(60); open("waited", "w")'
    toy.edit("port.py", ADD, f'{ADD} + 1\n        if command["add"] == 2: {nap}')
    assert toy.run("replay", toy.case([{"add": 1}]), "--impl", "port", "--timeout", 600).status == 1
    assert ((toy.root / "tried").exists(), (toy.root / "waited").exists()) == (True, False)

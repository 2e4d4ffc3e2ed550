"""Where reports go: never over an input, and never leaving an earlier verdict to stand for this run's."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.cli.destinations import RENDERINGS

EVERY_RENDERING = [word for name in RENDERINGS for word in (f"--{name}", f"out/report.{name}")]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")


@pytest.fixture
def logs(toy):
    return toy.write("a.jsonl", {"x": 1}), toy.write("b.jsonl", {"x": 1})


def contents(toy):
    return {path: path.read_bytes() for path in toy.root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("mistake", [["missing.jsonl"], ["b.jsonl", "--no-such-option"]])
def test_a_run_that_exits_2_leaves_no_green_report(toy, logs, mistake):
    assert toy.run("diff", *logs, *EVERY_RENDERING).status == 0
    assert toy.run("diff", "a.jsonl", *mistake, *EVERY_RENDERING).status == 2
    texts = {name: (toy.root / f"out/report.{name}").read_text(encoding="utf-8") for name in RENDERINGS}
    assert json.loads(texts.pop("json"))["ok"] is False
    assert "<error " in texts.pop("junit")
    assert "conformance: incomplete" in texts.pop("badge")
    assert texts.pop("lcov") == "TN:conformance\n"
    assert all("The run gave no verdict" in text for text in texts.values())


def test_a_run_that_is_killed_leaves_no_green_report(toy, logs):
    toy.run("diff", *logs, "--json", "report.json")
    toy.edit("port.py", "import json\n", "import json\nopen('started', 'w')\ninput()\ninput()\n")
    with toy.spawn("certify", "--json", "report.json") as process:
        toy.wait_until((toy.root / "started").exists)
        process.kill()
    assert json.loads((toy.root / "report.json").read_bytes())["ok"] is False


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("diff a.jsonl b.jsonl --json ./a.jsonl", "would replace an input"),
        ("replay case.json --html case.json", "would replace an input"),
        ("verify a.jsonl --client guest=b.jsonl --json b.jsonl", "would replace an input"),
        ("verify a.jsonl --client=guest=b.jsonl --json b.jsonl", "would replace an input"),
        ("verify matches --json matches/a.replay", "not an earlier report"),
        ("certify --json conformance.toml", "not an earlier report"),
        ("certify --json vectors/climb/rules.json", "not an earlier report"),
        ("verify --json a.jsonl b.jsonl", "not an earlier report"),
        ("diff a.jsonl b.jsonl --html page.html", "not an earlier report"),
        ("replay --json case.json", "required"),
        ("certify --json r --html ./r", "cannot both be written"),
        ("certify --json spec", "cannot be written"),
        ("certify --json case.json/report.json", "cannot be written"),
    ],
)
def test_a_bad_destination_is_refused_before_the_run_and_nothing_changes(toy, logs, words, message):
    toy.case(["roll"])
    toy.write("matches/a.replay", {"suite": "climb"})
    toy.write("page.html", "<!doctype html><title>Our conformance notes</title>")
    before = contents(toy)
    assert message in toy.refusal(*words.split())
    assert contents(toy) == before


def test_an_empty_file_and_an_earlier_outcome_of_replay_may_be_replaced(toy):
    words = "replay", toy.case(["roll"]), "--json", toy.write("out.json", "")
    assert [toy.run(*words).status for _ in range(2)] == [0, 0]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_line_and_no_green_report(toy, logs):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "conformance", "diff", *logs, "--json", "report.json"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (
        2,
        "error: the output cannot be written: No space left on device\n",
    )
    assert not (toy.root / "report.json").exists()


@posix_only
def test_a_symbolic_link_is_written_through(toy, logs):
    (toy.root / "latest.json").symlink_to("report.json")
    toy.run("diff", *logs, "--json", "latest.json")
    assert (toy.root / "latest.json").is_symlink()
    assert json.loads((toy.root / "report.json").read_bytes())["ok"]


@posix_only
def test_dev_stdout_holds_the_report_alone_when_it_leads_to_a_file(toy, logs):
    with (toy.root / "captured").open("w") as captured:
        command = [sys.executable, "-m", "conformance", "diff", *logs, "--json", "/dev/stdout"]
        subprocess.run(command, stdout=captured, check=True)
    assert json.loads((toy.root / "captured").read_bytes())["ok"]

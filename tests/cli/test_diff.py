import gzip
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def diff(tmp_path):
    def log(frames, hp, stamp):
        states = ({"frame": n, "savedAt": stamp, "units": [{"hp": hp if n > 411 else -7}]} for n in frames)
        return "".join(json.dumps(state) + "\n" for state in states).encode()

    (tmp_path / "server.jsonl").write_bytes(log(range(500), -4, 1))
    (tmp_path / "short.jsonl").write_bytes(log(range(9), -4, 1))
    (tmp_path / "client.jsonl.gz").write_bytes(gzip.compress(log(range(400, 500), -3, 2)))

    def run(*words):
        command = [sys.executable, "-m", "conformance", "diff", "server.jsonl", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


def test_a_desync_is_found_without_a_project(diff, tmp_path):
    done = diff(
        "client.jsonl.gz", "--tick", "frame", "--ignore", "savedAt", "--json", "-", "--html", "p.html"
    )
    [failure] = json.loads(done.stdout)["failures"]
    assert (done.returncode, failure["step"], failure["paths"]) == (1, 412, ["/units/0/hp"])
    assert ["/units/0/hp", "-4", "-3"] in [line.split() for line in done.stderr.splitlines()]
    assert "/units/0/hp" in (tmp_path / "p.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("other", "status", "text"),
    [
        ("short.jsonl --allow-gaps ./short.jsonl", 0, "agree"),
        ("short.jsonl --allow-gaps server.jsonl", 1, "--allow-gaps short.jsonl"),
        ("./server.jsonl", 2, "one file"),
        ("short.jsonl --skip 99999999999999999999", 2, "too large"),
        ("short.jsonl --match a{99999999999999999999}", 2, "not a regular expression"),
        ("missing", 2, "cannot be read"),
    ],
)
def test_exit_status(diff, other, status, text):
    done = diff(*other.split())
    assert done.returncode == status
    assert text in done.stdout + done.stderr


def test_the_how_to_page_shows_what_its_commands_print(tmp_path):
    for name, drift in {"host.log": 0, "guest.log": 1, "observer.log": 0}.items():
        units = (
            f"10:15:02.{len(name)} frame={n} unit={unit} hp={26 + drift * (n > 411 and unit == 9)} x=8.5\n"
            for n in range(500)
            for unit in (7, 9)
        )
        (tmp_path / name).write_text("".join(units), encoding="utf-8")
    for name, drift in {"a.txt": 0, "b.txt": 1}.items():
        turns = (
            f"[net] ping {31 + drift} ms\n[sim] turn {n:08x} checksum {n * 977 + drift * (n > 411):08x}\n"
            for n in range(500)
        )
        (tmp_path / name).write_text("".join(turns), encoding="utf-8")
    page = (Path(__file__).parents[2] / "docs/how-to/compare-logs.md").read_text(encoding="utf-8")
    sessions = re.findall(r"```console\n\$ (.*?)\n(.*?)```", page, re.DOTALL)
    assert len(sessions) == 3
    for command, shown in sessions:
        words = [sys.executable, "-m", *shlex.split(command)]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert set(shown.splitlines()) <= set(done.stdout.splitlines())


def test_the_tolerance_options_loosen_only_what_they_name(diff, tmp_path):
    (tmp_path / "server.jsonl").write_text('{"x":1.0,"hand":[1,2]}', encoding="utf-8")
    (tmp_path / "other.jsonl").write_text('{"x":1.25,"hand":[2,1]}', encoding="utf-8")
    statuses = [
        diff("other.jsonl", "--unordered", "hand", "--tolerance", gap).returncode
        for gap in ("x=0.5", "0.5", "x=0.1", "y=0.5", "x=-1")
    ]
    assert statuses == [0, 0, 1, 1, 2]

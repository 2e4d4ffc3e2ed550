import gzip
import json
import subprocess
import sys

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
    [("server.jsonl", 0, "agree"), ("short.jsonl", 1, "ends early"), ("missing", 2, "cannot be read")],
)
def test_exit_status(diff, other, status, text):
    done = diff(other)
    assert done.returncode == status
    assert text in done.stdout + done.stderr

"""The Python adapter library gives the same replies with orjson (its fast path) and without."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[1] / "conformance/adapter.py"
REQUEST = b'{"op":"run","id":1,"suite":"game","config":{},"cases":[{"seed":1,"commands":[]}]}\n'


@pytest.fixture(params=[[], ["-S"]], ids=["with orjson", "standard library alone"])
def reply_with(request, tmp_path):
    def reply_with(state):
        (tmp_path / "adapter.py").write_bytes(LIBRARY.read_bytes())
        engine = f"types.SimpleNamespace(start=lambda *_: {state}, step=None)"
        script = f"import adapter, types; adapter.serve({{'game': {engine}}})"
        command = [sys.executable, *request.param, "-c", script]
        return subprocess.run(command, cwd=tmp_path, input=REQUEST, capture_output=True)

    return reply_with


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        (r"['\xe9', 0.1, (True,)]", ["é", 0.1, [True]]),
        ("[2**70]", [2**70]),
        ("{1: None}", {"1": None}),
        (r"'\ud800'", "\ud800"),
    ],
)
def test_a_state_arrives_whole(reply_with, state, expected):
    assert json.loads(reply_with(state).stdout)["results"] == [{"states": [expected]}]


@pytest.mark.parametrize("number", ["nan", "inf"])
def test_a_number_that_json_lacks_is_not_passed_off_as_null(reply_with, number):
    done = reply_with(f"[float({number!r})]")
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"not JSON compliant" in done.stderr

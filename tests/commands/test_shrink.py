import json
import signal
import sys

import pytest

FAULT = ("        total = 0\n", "        total = int(total == 9)\n")
LONG = [{"add": 1}, "roll", "reset"] * 40 + [{"add": 1}] * 9 + ["reset"]
SLOWLY = (
    "    states = [",
    "    open('busy', 'a').write('x')\n    __import__('time').sleep(0.05)\n    states = [",
)


def test_a_long_case_is_shrunk_and_saved(toy):
    toy.edit("port.py", *FAULT)
    run = toy.report("shrink", toy.case(LONG))
    assert (run.status, run.failure["shrunkFrom"]) == (1, 130)
    assert len(run.failure["case"]["commands"]) <= 3
    [saved] = toy.root.glob(".conformance/failures/*.json")
    assert toy.run("replay", saved, "--impl", "port").status == 1


def test_a_case_that_passes_is_refused(toy):
    assert "does not fail on" in toy.refusal("shrink", toy.case(LONG))


def test_a_time_limit_keeps_the_best_so_far(toy):
    toy.edit("port.py", *FAULT)
    run = toy.report("shrink", toy.case(LONG), "--seconds", 1e-6)
    assert (run.status, len(run.failure["case"]["commands"])) == (1, 130)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_best_so_far(toy):
    toy.edit("port.py", *FAULT, *SLOWLY)
    harness, busy = toy.spawn("shrink", toy.case(LONG), "--json", "-"), toy.root / "busy"
    toy.wait_until(lambda: busy.exists() and len(busy.read_text()) > 25)
    harness.send_signal(signal.SIGINT)
    [failure] = json.loads(harness.communicate()[0])["failures"]
    assert harness.returncode == 130
    assert len(failure["case"]["commands"]) < 130

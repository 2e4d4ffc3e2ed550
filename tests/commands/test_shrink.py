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


def test_a_resumed_case_is_not_held_against_a_port_that_cannot_restore(toy):
    toy.edit("port.py", '["restore"]', "[]", 'case["state"] if "state" in case else ', "")
    case = json.loads((toy.root / toy.case(LONG)).read_bytes())
    toy.write("case.json", case | {"resume": {"step": 2, "savedBy": "model"}})
    assert "does not fail on model," in toy.refusal("shrink", "case.json")


def test_no_number_is_made_that_a_case_file_may_not_hold(toy, monkeypatch):
    monkeypatch.setattr("conformance.commands.shrink._EFFORT", 0.1)
    toy.write("spec/climb/command.schema.json", "true")
    toy.edit(
        "port.py",
        "    digest =",
        f"    states[-1]['rng'] += sum(c['add'] for c in case['commands']) > {2**53}\n    digest =",
    )
    run = toy.report("shrink", toy.case([{"add": 2**53 - 1}] * 2), "--impl", "port")
    assert [command["add"] < 2**53 for command in run.failure["case"]["commands"]] == [True, True]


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

"""Faults planted in a copy of the TypeScript engine must be caught, and shrunk to something readable."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
FAULTS = {
    "negatives are floored": ("modes.ts", "Math.trunc(", "Math.floor("),
    "a wide product is a double": ("modes.ts", "if (Number.isSafeInteger(product)) ", ""),
    "binary32 is not rounded": ("modes.ts", "Math.fround(number)", "number"),
    "negative zero is kept": ("modes.ts", "rounded + 0", "rounded"),
    "operators associate right": ("parser.ts", ">= precedence", "> precedence"),
    "columns count UTF-16 units": ("parser.ts", "[...text].length", "text.length"),
    "staleness spreads one level": ("instance.ts", "changed.push(dependant);", ""),
    "a zero override is none": ("instance.ts", "value === null", "!value"),
}


def certify(command):
    arguments = ["certify", "--suite", "formulas", "--adapter", shlex.join(command), "--json", "-"]
    run = subprocess.run([sys.executable, "-m", "conformance", *arguments], cwd=ROOT, capture_output=True)
    assert run.stdout, run.stderr
    return run.returncode, json.loads(run.stdout)


@pytest.mark.slow
def test_the_copy_conforms_until_a_fault_is_planted(typescript):
    status, report = certify(typescript())
    assert (status, report["ok"]) == (0, True)


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(fault, marks=pytest.mark.slow if index else pytest.mark.e2e)
        for index, fault in enumerate(FAULTS)
    ],
)
def test_a_planted_fault_is_caught_and_shrunk(typescript, fault):
    status, report = certify(typescript(fault=FAULTS[fault]))
    assert status == 1
    assert {failure["kind"] for failure in report["failures"]} == {"divergence"}
    case = report["failures"][0]["case"]
    assert len(case["commands"]) <= 3
    assert len(case["config"]["formulas"]) <= 2

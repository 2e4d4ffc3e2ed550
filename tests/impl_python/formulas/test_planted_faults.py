"""Faults planted in a copy of the TypeScript engine must be caught, and shrunk to something readable."""

import pytest

from tests.catalogue.ports import Fault, failures_of

pytestmark = pytest.mark.e2e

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


def planted(file, old, new):
    return Fault("formulas", "planted", f"impl_ts/src/formulas/{file}", [[old, new]])


def test_the_copy_passes_the_vectors_without_a_fault(short_builtin, tmp_path):
    unchanged = planted("modes.ts", "Math.trunc(", "Math.trunc(")
    assert failures_of(unchanged, tmp_path, short_builtin, "--vectors-only") == []


@pytest.mark.parametrize("fault", FAULTS)
def test_the_vectors_catch_a_planted_fault(fault, short_builtin, tmp_path):
    failures = failures_of(planted(*FAULTS[fault]), tmp_path, short_builtin, "--vectors-only")
    assert {failure["kind"] for failure in failures} == {"divergence"}


def test_a_planted_fault_is_shrunk(short_builtin, tmp_path):
    failures = failures_of(planted(*FAULTS["negatives are floored"]), tmp_path, short_builtin)
    assert {failure["kind"] for failure in failures} == {"divergence"}
    case = failures[0]["case"]
    assert len(case["commands"]) <= 3
    assert len(case["config"]["formulas"]) <= 2

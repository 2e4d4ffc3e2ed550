"""Faults planted in a copy of the TypeScript engine are caught, and shrunk to a few commands."""

import json

import pytest

from tests.catalogue.ports import Fault, failures_of

pytestmark = pytest.mark.e2e

EXPORTS = 'export { digest, execute, start, step } from "./suite.ts";'

# The file, the text to replace, and what replaces it.
IN_THE_RULES = {
    "callback order": ("callbacks.ts", "|| a.host.id - b.host.id", "|| b.host.id - a.host.id"),
    "rounding of negatives": ("geometry.ts", "Math.trunc(", "Math.floor("),
    "a reversal that restores a saved value": (
        "attributes.ts",
        "  const pools =",
        """const [had, has, saved] = [unit.containers.length, containers.length, Symbol.for("saved")];
        if (has > had) unit[saved] = { ...unit[saved], [had]: unit.attributes };
        if (has < had) stats.attributes = unit[saved]?.[has] ?? stats.attributes;
        const pools =""",
    ),
}
# What is added to the engine's exports, and the most commands that the shrunk case may have.
IN_SAVING = {
    "a timer missing from the saved state": (
        "export const save = (state) => ({ ...state, periodics: {} }), restore = (_, saved) => saved;",
        2,
    ),
    "a timer that restarts on restoring": (
        """export function restore(_, saved) {
          for (const each of Object.values(saved.periodics)) each.nextPulse = saved.time + each.interval;
          return saved;
        }""",
        3,
    ),
}


def planted(file, old, new):
    return Fault("battle", "planted", f"impl_ts/src/battle/{file}", [[old, new]])


def test_the_copy_passes_the_vectors_without_a_fault(short_builtin, tmp_path):
    assert failures_of(planted("index.ts", EXPORTS, EXPORTS), tmp_path, short_builtin, "--vectors-only") == []


@pytest.mark.parametrize("fault", IN_THE_RULES)
def test_the_vectors_catch_a_fault_in_the_rules(fault, short_builtin, tmp_path):
    failures = failures_of(planted(*IN_THE_RULES[fault]), tmp_path, short_builtin, "--vectors-only")
    assert {failure["kind"] for failure in failures} == {"divergence"}


@pytest.mark.parametrize(("added", "most"), IN_SAVING.values(), ids=IN_SAVING)
def test_a_fault_in_saving_is_caught_and_shrunk(added, most, short_builtin, tmp_path):
    failure, *_ = failures_of(planted("index.ts", EXPORTS, EXPORTS + added), tmp_path, short_builtin)
    assert failure["kind"] == "divergence"
    assert failure["paths"]
    assert len(failure["case"]["commands"]) <= most
    assert len(json.dumps(failure["case"]["config"])) < 600

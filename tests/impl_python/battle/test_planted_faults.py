"""Faults planted in a copy of the TypeScript engine are caught, and shrunk to a few commands."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
EXPORTS = 'export { digest, execute, start, step } from "./suite.ts";'
PROJECT = """
reference = "python"
[implementations.python]
command = ["{python}", "-m", "impl_python", "serve"]
"""

# The file, the text to replace, what replaces it, and the most commands that the shrunk case may have.
FAULTS = {
    "callback order": ("callbacks.ts", "|| a.host.id - b.host.id", "|| b.host.id - a.host.id", 3),
    "rounding of negatives": ("geometry.ts", "Math.trunc(", "Math.floor(", 2),
    "a reversal that restores a saved value": (
        "attributes.ts",
        "  const pools =",
        """const [had, has, saved] = [unit.containers.length, containers.length, Symbol.for("saved")];
        if (has > had) unit[saved] = { ...unit[saved], [had]: unit.attributes };
        if (has < had) stats.attributes = unit[saved]?.[has] ?? stats.attributes;
        const pools =""",
        4,
    ),
    "a timer missing from the saved state": (
        "index.ts",
        EXPORTS,
        EXPORTS
        + "export const save = (state) => ({ ...state, periodics: {} }), restore = (_, saved) => saved;",
        2,
    ),
    "a timer that restarts on restoring": (
        "index.ts",
        EXPORTS,
        EXPORTS
        + """export function restore(_, saved) {
          for (const each of Object.values(saved.periodics)) each.nextPulse = saved.time + each.interval;
          return saved;
        }""",
        3,
    ),
}


def certify(bundle, folder, fault):
    shutil.copytree(ROOT / "impl_ts/src", folder / "impl_ts/src")
    (folder / "conformance").mkdir()
    shutil.copy(ROOT / "conformance/adapter.mjs", folder / "conformance")
    if fault:
        name, old, new, _ = FAULTS[fault]
        path = folder / "impl_ts/src/battle" / name
        source = path.read_text(encoding="utf-8")
        assert source.count(old) == 1
        path.write_text(source.replace(old, new), encoding="utf-8")
    adapter = shlex.join(bundle(folder / "impl_ts/src/adapter.ts", folder / "adapter.mjs"))

    # A project of its own, so that the failures are saved outside the checkout.
    for part in ("spec/battle", "vectors/battle"):
        shutil.copytree(ROOT / part, folder / part)
    (folder / "conformance.toml").write_text(PROJECT, encoding="utf-8")
    options = ["--suite", "battle", "--adapter", adapter, "--json", "-"]
    done = subprocess.run(
        [sys.executable, "-m", "conformance", "certify", *options], cwd=folder, stdout=subprocess.PIPE
    )
    return done.returncode, json.loads(done.stdout)


@pytest.mark.slow
def test_the_copy_conforms_without_a_fault(bundle, tmp_path):
    status, report = certify(bundle, tmp_path, None)
    assert (status, report["failures"]) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_and_shrunk(fault, bundle, tmp_path):
    status, report = certify(bundle, tmp_path, fault)
    failure = report["failures"][0]
    assert (status, failure["kind"]) == (1, "divergence")
    assert failure["paths"]
    assert len(failure["case"]["commands"]) <= FAULTS[fault][3]
    assert len(json.dumps(failure["case"]["config"])) < 600

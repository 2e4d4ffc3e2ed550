import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "run_benchmarks.py"


@pytest.mark.parametrize(
    ("names", "status", "output"),
    [
        ([], 1, "== broken == quick ran"),
        (["quick"], 0, "== quick ran"),
        (["benchmarks/quick.py"], 0, "== quick ran"),
        (["quick", "absent"], 2, ""),
    ],
)
def test_the_named_benchmarks_run_and_a_failure_is_kept(tmp_path, names, status, output):
    (tmp_path / "benchmarks").mkdir()
    (tmp_path / "benchmarks" / "broken.py").write_text("raise SystemExit(1)")
    (tmp_path / "benchmarks" / "quick.py").write_text("print('ran')")
    done = subprocess.run([sys.executable, SCRIPT, *names], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (status, output.split())

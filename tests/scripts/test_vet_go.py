import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "vet_go.py"


def vet(folder, **variables):
    command = [sys.executable, SCRIPT]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 2)])
def test_go_may_be_missing_only_outside_ci(tmp_path, ci, status):
    done = vet(tmp_path, PATH=str(tmp_path), CI=ci)
    assert done.returncode == status
    assert "Go is not on the PATH" in done.stdout + done.stderr


@pytest.mark.bindings
@pytest.mark.skipif(not shutil.which("go") and not os.environ.get("CI"), reason="needs Go")
@pytest.mark.parametrize(
    ("body", "status"),
    [("\tprintln(n)", 0), ("\tn = n", 1), ("println( n )", 1)],
    ids=["clean", "self-assignment", "unformatted"],
)
def test_a_fault_in_a_module_fails(tmp_path, body, status):
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    (tmp_path / "port").mkdir()
    (tmp_path / "port" / "go.mod").write_text("module port\n\ngo 1.18\n")
    (tmp_path / "port" / "port.go").write_text(
        f"package port\n\nfunc F(n int) {{\n{body}\n}}\n", newline="\n"
    )
    assert vet(tmp_path).returncode == status

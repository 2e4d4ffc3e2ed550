import subprocess
import sys

import pytest

FAULT = "        total = 0\n", "        total = 1\n"


@pytest.fixture
def run_pytest(toy, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(*words):
        command = [sys.executable, "-m", "pytest", "-v", "-p", "conformance.pytest_plugin", *words]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    return run


def test_there_is_an_item_for_each_implementation_and_suite(toy, run_pytest):
    toy.edit("port.py", *FAULT)
    toy.edit(
        "conformance.toml",
        "\n\n",
        '\ninclude = ["rng"]\n\n',
        '"model.py"]',
        '"model.py"]\nsuites = ["climb"]',
    )
    toy.append("conformance.toml", 'suites = ["climb"]\n')
    out = run_pytest().stdout
    assert "conformance.toml::model-climb PASSED" in out
    assert "conformance.toml::port-climb FAILED" in out
    assert "diverges at step 1" in out
    assert "1 failed, 1 passed" in out


@pytest.mark.e2e
def test_xdist_builds_and_certifies_once(toy, run_pytest):
    toy.append("conformance.toml", """build = ["{python}", "-c", "open('builds', 'a').write('x')"]\n""")
    toy.edit("port.py", *FAULT)
    out = run_pytest("-p", "xdist.plugin", "-n", "2", "--dist", "each").stdout
    assert "2 failed, 2 passed" in out
    assert "diverges at step 1" in out
    assert (toy.root / "builds").read_text() == "x"


def test_it_is_not_green_when_the_only_port_is_skipped(toy, run_pytest):
    toy.append("conformance.toml", 'optional = true\nrequires = ["no-such-compiler"]\n')
    run = run_pytest()
    assert (run.returncode, "nothing to compare" in run.stdout) == (1, True)


def test_a_failure_of_the_reference_shows_in_the_items_that_are_selected(toy, run_pytest):
    toy.edit("model.py", *FAULT)
    assert "1 failed, 1 deselected" in run_pytest("-k", "port-climb").stdout


def test_known_failures_are_an_expected_failure(toy, run_pytest):
    toy.append("conformance.toml", '[implementations.port.known-failures]\n"climb/rules/seed-*" = "Soon"\n')
    toy.edit("port.py", 'case.get("seed", 1) < 1', "False")
    assert "1 passed, 1 xfailed" in run_pytest().stdout

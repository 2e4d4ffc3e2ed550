"""The RTS example with its real toolchains: long matches, large states, and faults that come late."""

import json
import re
import shutil
import subprocess

import pytest

from tests.bindings.studio import ROOT, conformance, require

EXAMPLE = ROOT / "examples/rts"
TEMPLATES = ROOT / "conformance/scaffold/templates"
COPIES = (
    "go/engine.go",
    "go/protocol.go",
    "go/go.mod",
    "csharp/Engine.cs",
    "csharp/Protocol.cs",
    "csharp/Adapter.csproj",
)


@pytest.mark.parametrize("name", COPIES)
def test_the_adapters_are_those_that_new_generates(name):
    assert (EXAMPLE / name).read_bytes() == (TEMPLATES / name).read_bytes()


@pytest.fixture
def rts(made_once):
    require("go", "dotnet")

    def make(folder):
        litter = shutil.ignore_patterns("bin", "obj", "build", "recordings", ".conformance")
        shutil.copytree(EXAMPLE, folder, ignore=litter)
        subprocess.run(
            ["go", "build", "-C", "go", "-buildvcs=false", "-o", "build/", "./matches"],
            cwd=folder,
            check=True,
        )
        subprocess.run([folder / "go/build/matches", "record", "recordings", "4"], cwd=folder, check=True)
        conformance(folder, "verify", "recordings")

    return made_once("rts", make)


def report(folder, *arguments, status):
    return json.loads(conformance(folder, *arguments, "--no-build", "--json", "-", status=status))


def bare_ticks(folder):
    """Where the C# port's own loop, which does not use the harness, leaves each recording."""
    files = sorted((folder / "recordings").iterdir())
    command = ["dotnet", "csharp/bin/Release/Adapter.dll", "verify", *files]
    lines = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    return [int(tick) for tick in re.findall(r"differs at tick (\d+)", lines)]


@pytest.mark.bindings
@pytest.mark.parametrize(("fault", "field", "ticks_early"), [("kill", "/moving", 1), ("late", "/gold/0", 0)])
def test_verify_gives_the_tick_and_the_field(rts, monkeypatch, fault, field, ticks_early):
    monkeypatch.setenv("FAULT", fault)
    failures = sorted(
        report(rts, "verify", "recordings", status=1)["failures"], key=lambda one: one["origin"]
    )
    assert [one["tick"] + ticks_early for one in failures] == bare_ticks(rts)
    for failure in failures:
        assert failure["implementation"] == "csharp"
        assert any(path.endswith(field) for path in failure["paths"])
    assert sum(one["case"] is not None for one in failures) == 1


@pytest.mark.bindings
def test_a_tolerance_passes_the_correct_port_and_fails_a_wrong_facing(rts, monkeypatch):
    monkeypatch.setenv("COSMETICS", "1")
    assert report(rts, "verify", "recordings/m001.jsonl", status=0)["forgiven"]
    monkeypatch.setenv("FAULT", "facing")
    [failure] = report(rts, "verify", "recordings/m001.jsonl", status=1)["failures"]
    assert {path.rpartition("/")[2] for path in failure["paths"]} == {"facing"}


@pytest.mark.bindings
def test_a_changed_rule_fails_against_the_last_tag(rts, tmp_path):
    folder = shutil.copytree(rts, tmp_path / "rts", ignore=shutil.ignore_patterns("build", "bin", "obj"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"], ["tag", "v1"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    rules = folder / "go/sim/sim.go"
    rules.write_text(rules.read_text().replace("w.Tick > 1000", "w.Tick > 1200"))
    words = ["verify", "recordings/m001.jsonl", "--against", "v1", "--impl", "go", "--json", "-"]
    [failure] = json.loads(conformance(folder, *words, status=1))["failures"]
    assert (failure["implementation"], failure["tick"]) == ("go", 1001)
    assert "/gold/0" in failure["paths"]

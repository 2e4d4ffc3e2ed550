"""`--reference NAME` and `--against REV`, with a real git repository."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

RESET = "        total = 0\n", "        total = 1\n"
FUZZ = ["fuzz", "--jobs", 1, "--seed", 0, "--cases", 48]


def git(toy, *words):
    identity = [
        "-c",
        "user.name=Tests",
        "-c",
        "user.email=tests@example.invalid",
        "-c",
        "commit.gpgSign=false",
    ]
    return subprocess.run(["git", *identity, *words], cwd=toy.root, check=True, capture_output=True).stdout


def release(toy, tag="v1"):
    git(toy, "init")
    git(toy, "add", ".")
    git(toy, "commit", "--message", tag)
    git(toy, "tag", tag)
    return f"model@{git(toy, 'rev-parse', tag).decode()[:7]}"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("conformance.project.revisions.user_cache_path", lambda *_, **__: tmp_path / "cache")


def test_unchanged_rules_pass_and_the_report_names_the_old_reference(toy):
    old = release(toy)
    run = toy.report("certify", "--against", "v1")
    assert run.statuses() == {"model": "passed", "port": "passed"}
    assert run.report["references"] == {"climb": old}


@pytest.mark.parametrize("command", [["certify"], FUZZ])
def test_a_rule_changed_on_every_side_fails_with_a_command_that_shows_it_again(toy, command):
    old = release(toy)
    toy.edit_both(*RESET)
    assert toy.run("vectors").status == 0
    run = toy.report(*command, "--against", "v1")
    assert run.statuses() == {"model": "failed", "port": "failed"}
    failure = run.report["failures"][0]
    assert (failure["against"], failure["case"]["commands"]) == (old, ["reset"])
    assert toy.run(*shlex.split(failure["reproduce"])[1:]).status == 1


@pytest.mark.e2e
def test_a_project_with_one_implementation_is_compared_with_its_own_past(toy):
    toy.edit("conformance.toml", '[implementations.port]\ncommand = ["{python}", "-S", "port.py"]\n', "")
    release(toy)
    report = toy.report(*FUZZ, "--against", "v1").report
    assert (report["ok"], report["warnings"]) == (True, [])
    assert report["notes"][0].startswith("The reference is model as it was at v1")
    toy.edit("model.py", *RESET)
    assert toy.report(*FUZZ, "--against", "v1").statuses() == {"model": "failed"}


@pytest.mark.e2e
def test_an_absolute_path_does_not_lead_the_old_reference_to_todays_code(toy):
    toy.edit("conformance.toml", '"model.py"', f"'{toy.root / 'model.py'}'")
    release(toy)
    toy.edit_both(*RESET)
    assert toy.report(*FUZZ, "--against", "v1").status == 1


@pytest.mark.e2e
@pytest.mark.parametrize("way", ["PYTHONPATH", "editable install"])
def test_the_old_reference_does_not_import_todays_package(toy, way, tmp_path, monkeypatch):
    toy.write("src/rules.py", "FLOOR = 0\n")
    toy.edit_both("import json\n", "import json\nimport rules\n")
    toy.edit_both(RESET[0], "        total = rules.FLOOR\n")
    if way == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", str(toy.root / "src"), prepend=os.pathsep)
    else:
        # This stands in for the finder that such an install puts after Python's own.
        toy.edit_both("import rules", f"import sys; sys.path.append({str(toy.root / 'src')!r}); import rules")
        origin = {"url": toy.root.as_uri(), "dir_info": {"editable": True}}
        toy.write("../site/rules-1.dist-info/direct_url.json", origin)
        monkeypatch.syspath_prepend(tmp_path / "site")
    release(toy)
    toy.write("src/rules.py", "FLOOR = 10\n")
    assert toy.report(*FUZZ, "--against", "v1").statuses() == {"model": "failed", "port": "failed"}


@pytest.mark.e2e
def test_the_revision_is_built_once_and_the_checkout_is_not_touched(toy, tmp_path):
    build = """build = ["{python}", "-c", "open('builds', 'a').write('x')"]\n"""
    toy.edit("conformance.toml", '"model.py"]\n', f'"model.py"]\n{build}')
    release(toy)
    toy.edit("conformance.toml", build, "")
    toy.write("staged.txt", "")
    git(toy, "add", "staged.txt")

    def checkout():
        paths = (path for path in toy.root.rglob("*") if path.is_file() and ".conformance" not in path.parts)
        return {path: path.read_bytes() for path in paths}

    before = checkout()
    assert [toy.run(*FUZZ, "--against", "v1").status for _ in range(2)] == [0, 0]
    assert [path.read_text() for path in tmp_path.glob("cache/**/builds")] == ["x"]
    assert checkout() == before


def test_a_revision_that_cannot_serve_is_explained(toy):
    assert "to be in a git repository" in toy.refusal("certify", "--against", "v1")
    toy.edit(
        "conformance.toml", '"model.py"]\n', '"model.py"]\nbuild = ["{python}", "-c", "exit(\'oops\')"]\n'
    )
    release(toy)
    assert "there is no revision 'v2'" in toy.refusal("certify", "--against", "v2")
    message = toy.refusal("certify", "--against", "v1")
    assert "at the revision v1" in message
    assert "the build of model failed with status 1" in message
    assert "oops" in message
    toy.edit("spec/climb/config.schema.json", "500", "600")
    assert "had another config.schema.json" in toy.refusal("certify", "--against", "v1")


def test_a_suite_that_is_newer_than_the_revision_is_named_as_not_checked(toy):
    release(toy)
    shutil.copytree(toy.root / "spec/climb", toy.root / "spec/other")
    assert toy.report(*FUZZ, "--against", "v1").left_out() == [("suites", "other")]
    assert "cannot be the reference of other" in toy.refusal(*FUZZ, "--against", "v1", "--suite", "other")


def test_another_implementation_can_be_the_reference(toy):
    toy.edit("port.py", *RESET)
    run = toy.report(*FUZZ, "--reference", "port")
    assert (run.failure["implementation"], run.failure["against"]) == ("model", "port")
    assert toy.run(*shlex.split(run.failure["reproduce"])[1:]).status == 1
    assert "'port'" in toy.refusal(*FUZZ, "--reference", "prot")


def test_a_chosen_reference_is_still_held_to_the_vectors(toy):
    toy.edit("port.py", *RESET)
    assert toy.report("certify", "--reference", "port").statuses() == {"model": "passed", "port": "failed"}


def test_an_old_reference_keeps_the_known_differences_that_it_had(toy):
    toy.edit("port.py", '"over": False}', '"over": False, "label": "new"}')
    toy.append("conformance.toml", '[implementations.port.known-differences]\n"climb/label" = "Extra"\n')
    release(toy)
    run = toy.run("replay", toy.case(["roll"]), "--impl", "model", "--reference", "port", "--against", "v1")
    assert run.status == 0
    assert "forgave a known difference in /label" in run.out


def test_a_program_outside_the_repository_is_not_taken_for_the_old_one_in_silence(toy, tmp_path):
    toy.edit("conformance.toml", '"model.py"', f"'{shutil.copy('model.py', tmp_path)}'")
    release(toy)
    run = toy.run("replay", toy.case(["roll"]), "--impl", "model", "--against", "v1")
    assert run.status == 2
    assert "may have started today's program" in run.out


@pytest.mark.e2e
@pytest.mark.skipif(os.name == "nt", reason="the launcher is a shell script")
@pytest.mark.parametrize(("folder", "project", "status"), [("tools", "..", 1), ("../bin", "../my 游戏", 2)])
def test_a_launcher_on_the_path_does_not_start_todays_program(toy, monkeypatch, folder, project, status):
    script = f'#!/bin/sh\nexec "{sys.executable}" -S "$(dirname "$0")/{project}/model.py"\n'
    launcher = toy.root / toy.write(f"{folder}/launch", script)
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(launcher.parent.resolve()), prepend=os.pathsep)
    toy.edit("conformance.toml", '"{python}", "-S", "model.py"', '"launch", "--stdio"')
    release(toy)
    toy.edit("model.py", *RESET)
    assert toy.run("replay", toy.case(["reset"]), "--impl", "model", "--against", "v1").status == status


@pytest.mark.e2e
def test_recorded_inputs_are_verified_against_a_revision_or_another_implementation(toy, monkeypatch):
    monkeypatch.setattr("conformance.commands.verify.shrunk", lambda session, suite, failure: failure)
    header = '{"suite": "climb", "config": {"goal": 20}, "seed": 1}\n'
    verify = ["verify", toy.write("a.jsonl", header + '{"commands": ["roll"]}\n{"commands": ["reset"]}\n')]
    old = release(toy)
    assert toy.report(*verify, "--against", "v1").statuses() == {"model": "passed", "port": "passed"}
    toy.edit("model.py", *RESET)
    for options, against in ((["--against", "v1"], old), (["--reference", "port"], "port")):
        failure = toy.report(*verify, *options).failure
        assert (failure["implementation"], failure["against"], failure["tick"]) == ("model", against, 2)
        assert toy.run(*shlex.split(failure["reproduce"])[1:]).status == 1


def test_the_known_difference_of_a_chosen_reference_excuses_nobody_else(toy):
    toy.edit("spec/climb/suite.toml", "48", "8")
    shutil.copy("port.py", "third.py")
    for name in ("port", "third"):
        toy.edit(f"{name}.py", '"over": False}', f'"over": False, "label": "{name}"}}')
    toy.append("conformance.toml", '[implementations.port.known-differences]\n"climb/label" = "Extra"\n')
    toy.append("conformance.toml", '[implementations.third]\ncommand = ["{python}", "-S", "third.py"]\n')
    options = "--reference", "port", "--impl", "third", "--jobs", 1
    run = toy.report("explore", toy.case([]), "--depth", 1, *options)
    assert (run.status, run.left_out()) == (1, [("fields", "climb/third/label")])
    assert toy.report("certify", *options).report["failures"][0]["against"] == "vector"

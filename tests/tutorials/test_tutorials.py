"""Follows the tutorials as a reader would, with the installed package and outside the checkout.

A `console` block holds commands, each followed by lines that its output must have, in order; `...` stands
for any text. A command must exit 1 if one of its lines begins with FAIL, and 0 otherwise. Any other block
follows "Create `PATH`:" or "Edit `PATH`:".
"""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.bindings.studio import replace, require

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"(?:(Create|Edit)\s`([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def follow(tutorial, folder, installed):
    blocks = BLOCK.findall(tutorial)
    assert blocks
    for verb, path, language, body in blocks:
        if verb == "Create":
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(body, encoding="utf-8")
        elif verb == "Edit":
            edit(folder / path, body)
        else:
            assert language == "console", f"the reader is not told what to do with:\n{body}"
            for command, *shown in map(str.splitlines, re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]):
                if command.startswith("cd "):
                    folder = folder / command.removeprefix("cd ")
                else:
                    run(command, shown, folder, installed)


def edit(path, diff):
    text = path.read_text(encoding="utf-8")
    for hunk in diff.split("@@\n"):
        before, after = (
            "".join(f"{line[1:]}\n" for line in hunk.splitlines() if not line.startswith(sign))
            for sign in "+-"
        )
        assert text.count(before) == 1, f"{path.name} should have this once:\n{before}"
        text = text.replace(before, after)
    path.write_text(text, encoding="utf-8")


def run(command, shown, folder, installed):
    program, *arguments = shlex.split(command)
    words = [shutil.which(program, path=installed), *arguments]
    done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8", timeout=900)
    output = f"$ {command}\n{done.stdout}{done.stderr}"
    assert done.returncode == any(line.startswith("FAIL") for line in shown), output
    printed = (" ".join(line.split()) for line in done.stdout.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
        assert any(re.fullmatch(pattern, candidate) for candidate in printed), f"no line {line!r} in {output}"


@pytest.mark.install
def test_certify_your_own_game(tmp_path, installed):
    follow((DOCS / "own-game.md").read_text(encoding="utf-8"), tmp_path, installed)


@pytest.mark.install
def test_port_a_game_in_stages(tmp_path, installed):
    follow((DOCS / "port-a-game.md").read_text(encoding="utf-8"), tmp_path, installed)


@pytest.mark.bindings
def test_add_a_language(tmp_path, installed):
    require("go")
    follow((DOCS / "add-a-language.md").read_text(encoding="utf-8"), tmp_path, installed)


@pytest.mark.bindings
def test_certify_an_existing_repository(tmp_path, installed):
    require("go", "dotnet")
    studio = shutil.copytree(Path(__file__).with_name("studio"), tmp_path / "studio")
    shutil.copytree(DOCS.parent / "examples/rts/go/sim", studio / "server/sim")
    subprocess.run(["git", "init", "--quiet"], cwd=studio, check=True)
    theirs = {path: path.read_bytes() for path in studio.rglob("*") if path.is_file()}

    page = (DOCS / "how-to/existing-repository.md").read_text(encoding="utf-8")
    setting_up, certifying = page.split("## Describe the game")
    follow(setting_up, studio, installed)
    others = shutil.ignore_patterns("state.schema.json", "suite.toml")
    shutil.copytree(DOCS.parent / "examples/rts/spec/rts", studio / "spec/rts", ignore=others)
    follow(certifying, studio, installed)

    assert {path: path.read_bytes() for path in theirs} == theirs
    assert not list(studio.rglob("*.py"))
    for adapter in (["server/adapter/build/adapter"], ["dotnet", "client/Adapter/bin/Release/Adapter.dll"]):
        hello = subprocess.check_output(adapter, cwd=studio, input=b'{"op":"hello"}\n')
        assert json.loads(hello)["suiteCapabilities"]["rts"] == ["continue", "digests"]
    replace(studio / "client/Sim.cs", "Gold[1] += income", "Gold[1] += income - 1")
    run("conformance certify --suite rts", ["FAIL client rts ...", "/gold/1 ..."], studio, installed)


@pytest.mark.parametrize(
    ("tutorial", "complaint"),
    [
        ("```console\n$ conformance certify\n```", "there is no conformance.toml"),
        ("```console\n$ conformance --help\nnever printed\n```", "no line 'never printed'"),
        ("Create `a`:\n\n```\nx\n```\nEdit `a`:\n\n```diff\n-y\n+z\n```", "should have this once"),
        ("```python\nx = 1\n```", "not told what to do"),
    ],
)
def test_a_stale_tutorial_is_noticed(tutorial, complaint, tmp_path, installed):
    with pytest.raises(AssertionError, match=complaint):
        follow(tutorial, tmp_path, installed)

import json
import signal
import sys
from dataclasses import replace
from itertools import takewhile

import pytest

from conformance.project.edits import Edits
from conformance.project.hooks import find_hook, forget_hooks
from conformance.project.project import find_project
from tests.commands.fuzz.test_campaigns import RARE_FAULT

RESET = "        total = 0\n"


@pytest.mark.e2e
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_each_edit_is_followed_by_a_round_that_begins_with_the_board_and_the_last_failure(toy):
    def round_after(*edit):
        if edit:
            toy.edit(*edit)
        said = "".join(takewhile(lambda line: not line.startswith("Watching"), watcher.stderr))
        return said, json.loads((toy.root / "report.json").read_text(encoding="utf-8"))

    toy.edit("spec/climb/suite.toml", "48", "400")
    toy.edit("port.py", RESET, "        total = 1\n")
    with toy.spawn("certify", "--watch", "--jobs", 1, "--json", "report.json") as watcher:
        try:
            _, board = round_after()
            assert [stage["implementations"] for stage in board["stages"]] == [["port"]]
            assert board["groups"][0]["paths"] == ["/total"]

            said, first = round_after("port.py", "        total = 1\n", RARE_FAULT[1])
            assert "mended since the last run" in said
            assert (first["command"], first["failures"][0]["origin"]) == ("certify", "fuzz")

            said, again = round_after("port.py", "total = int(", "total = 2 * int(")
            assert "Changed: port.py" in said
            assert (again["command"], again["cases"]) == ("replay", 1)
            assert again["failures"][0]["case"] == first["failures"][0]["case"]

            _, mended = round_after("port.py", "total = 2 * ", "total = 0 * ")
            assert (mended["command"], mended["ok"]) == ("certify", True)

            said, withdrawn = round_after("conformance.toml", "reference =", "refrence =")
            assert "did you mean 'reference'" in said
            assert not withdrawn["ok"]
        finally:
            watcher.send_signal(signal.SIGINT)
            watcher.communicate()
    assert watcher.returncode == 130
    assert "did you mean" in (toy.root / "report.json").read_text(encoding="utf-8")


def test_what_a_build_writes_starts_one_more_round_and_no_more(toy):
    edits = Edits(toy.root)

    def round_with(built, edited):
        edits.follow([replace(find_project().implementation("port"), sources=("src",))])
        toy.write(built, "x" * next(sizes))
        edits.after_build()
        toy.write(edited, "x" * next(sizes))
        return [path.name for path in edits.wait()]

    sizes = iter(range(100))
    assert round_with("src/bundle.js", "src/a.ts") == ["a.ts", "bundle.js"]
    assert round_with("src/bundle.js", "spec/climb/RULES.md") == ["RULES.md"]
    for _ in range(2):  # A source that is saved during every build is still a source.
        assert round_with("src/a.ts", "src/b.ts") == ["a.ts", "b.ts"]


def test_an_edited_hook_is_read_again(toy):
    for answer in (["roll"], ["roll", "stop"]):
        toy.write("spec/climb/moves.py", f"def moves(config, state): return {answer}")
        forget_hooks()
        assert find_hook(toy.root / "spec/climb", "moves", "moves")({}, {}) == answer


def test_any_file_beside_an_engine_is_watched_but_not_what_a_round_writes(toy):
    edits = Edits(toy.root, [toy.root / "report.json"])
    for edited in ("cards.txt", "bin/levels.dat"):
        toy.write(edited, "")
        edits.follow([find_project().implementation("port")])
        for written in ("report.json", "adapter.log"):
            toy.write(written, edited)
        toy.write(edited, "edited")
        toy.append("port.py", "\n")
        assert edits.wait() == [toy.root / edited, toy.root / "port.py"]

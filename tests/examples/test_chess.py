"""The chess example with the real libraries. Their known differences are the oracle."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bindings.studio import ROOT, conformance, replace
from tests.tutorials.test_tutorials import follow

pytestmark = pytest.mark.chess

AGREEING, DIFFERING, SHRINKING = (ROOT / "docs/chess.md").read_text(encoding="utf-8").split("\n## ")[1:]
PROGRAMS = Path(sys.executable).parent
RARE = {"castling", "en passant", "promotion", "200 plies"}
PUSH = "                board.push(move)\n"
NOTE_WHAT_IS_CERTIFIED = """\
                marks = {
                    "castling": board.is_castling(move),
                    "en passant": board.is_en_passant(move),
                    "promotion": move.promotion,
                    "200 plies": board.ply() == 199,
                }
                for mark in filter(marks.get, marks):
                    if __import__("os").path.exists("vectors/chess/generated.json"):
                        print(mark, file=open("played.txt", "a"))
"""


@pytest.fixture
def example(tmp_path):
    litter = shutil.ignore_patterns("node_modules", "vectors", ".conformance")
    (tmp_path / "conformance").mkdir()
    shutil.copy(ROOT / "conformance/adapter.mjs", tmp_path / "conformance")
    return shutil.copytree(ROOT / "examples/chess", tmp_path / "examples/chess", ignore=litter)


def rare_moves(chess, vector):
    """What python-chess finds in a stored game."""
    board = chess.Board(vector["config"]["fen"])
    for one in (one for one in vector["commands"] if one["from"] != one["to"]):
        move = chess.Move.from_uci(one["from"] + one["to"] + one.get("promotion", ""))
        if move in set(board.legal_moves):
            marks = {
                "castling": board.is_castling(move),
                "en passant": board.is_en_passant(move),
                "promotion": move.promotion,
                "200 plies": board.ply() == 199,
            }
            yield from filter(marks.get, marks)
            board.push(move)


def test_the_tutorial_passes_one_release_and_finds_both_differences_of_another(example, tmp_path):
    chess = pytest.importorskip("chess")
    replace(example / "main.py", PUSH, NOTE_WHAT_IS_CERTIFIED + PUSH)
    follow(AGREEING, tmp_path, PROGRAMS)
    played = set((example / "played.txt").read_text().splitlines())
    assert played == RARE
    vectors = json.loads((example / "vectors/chess/generated.json").read_bytes())["vectors"]
    assert {move for vector in vectors for move in rare_moves(chess, vector)} == RARE
    follow(DIFFERING, example, PROGRAMS)


def test_a_game_of_120_plies_shrinks_to_30(example):
    subprocess.run(
        ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"], cwd=example, check=True
    )
    follow(SHRINKING, example, PROGRAMS)
    [saved] = example.glob(".conformance/failures/*.json")
    assert len(json.loads(saved.read_bytes())["commands"]) <= 30


def test_a_port_that_never_moves_is_caught_from_the_schemas_alone(example):
    replace(example / "main.py", "def moves(", "def unused(")
    replace(example / "engine.mjs", "const { game } = state;", "return state;")
    (example / "spec/chess/suite.toml").write_text("[fuzz]\ncases = 100\n[vectors]\nsearch = 20000\n")
    conformance(example, "vectors")
    assert re.search(r"FAIL chessjs +chess +diverges at step 1\b", conformance(example, "certify", status=1))

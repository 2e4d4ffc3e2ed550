import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impl_python import ashdeck
from impl_python.tools.ledger import main
from impl_python.tools.ledger.books import book_game
from impl_python.tools.ledger.play_spec import PUBLISHED_GAME
from spec.ashdeck import generators

ROOT = Path(__file__).parents[3]
GAME = json.loads(PUBLISHED_GAME.read_bytes())
PUBLISHED_ROWS = """\
turn,energyIn,energyOut,energyEnd,blockIn,blockAbsorbed,blockDecayed,handIn,handOut,hpLoss,dealtTurn,dealtCum,\
playerHpEnd,enemyHpEnd,rejects
1,3,3,0,0,0,0,3,3,6,23,23,54,27,1
2,3,3,0,10,6,4,3,3,0,6,29,54,21,1
3,3,2,1,0,0,0,1,2,6,12,41,48,9,2
4,3,2,1,0,0,0,0,1,0,9,50,48,0,0
"""
PUBLISHED_DIGEST = (
    '{"block":0,"cardCount":12,"damageConserved":true,"dealt":50,"enemyHp":0,"energy":1,'
    '"hand":["strike","jab","heavy"],"over":true,"played":9,"playerHp":48,"turn":4,"won":true}'
)


@pytest.fixture
def ledger(tmp_path, capsys):
    """Books the published game with some fields changed; gives the status and the output, singly spaced."""

    def run(*arguments, encoding="utf-8", **changes):
        path = tmp_path / "game.json"
        path.write_text(json.dumps(GAME | changes), encoding=encoding)
        status = main([str(path), *map(str, arguments)])
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


def test_the_default_game_gives_the_published_rows_and_is_the_example_in_the_docs(tmp_path):
    command = [sys.executable, "-m", "impl_python", "ledger", "--csv", tmp_path / "rows.csv"]
    output = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    rows = [line.rsplit(",", 2) for line in (tmp_path / "rows.csv").read_text().splitlines()]
    assert [row[0] for row in rows] == PUBLISHED_ROWS.splitlines()
    assert [row[1:] for row in rows] == [["overkill", "blockEnd"], *[["0", "0"]] * 3, ["5", "0"]]
    assert output in (ROOT / "docs/games/ledger.md").read_text(encoding="utf-8")


def test_the_published_books_close(ledger):
    status, output = ledger()
    assert status == 0
    for published in (
        "12 in = 10 out + 2 unspent",
        "10 in = 6 absorbed + 4 decayed",
        "5 dealt + 7 drawn = 9 played + 3 held",
        "50 dealt + 5 overkill",
        "energy used 833",
        "block absorbed 600",
        "plays rejected 307",
        PUBLISHED_DIGEST,
    ):
        assert published in output
    assert output.count("holds") == 3


@settings(max_examples=100)
@given(generators.configs(), st.integers(1, 2_147_483_646), st.data())
def test_the_books_close_wherever_a_game_stops(config, seed, data):
    rules = ashdeck.load(config)
    commands = data.draw(st.lists(generators.commands(config), min_size=25, max_size=40))
    game = ashdeck.start(rules, seed)
    for stop, command in enumerate(commands):
        booked = book_game(rules, seed, commands[:stop])
        assert [book for book in booked.books() if not book.closes] == []
        assert booked.closing_digest() == ashdeck.digest(rules, game)
        assert all(amount >= 0 for row in booked.rows for amount in vars(row).values())
        ashdeck.step(rules, game, command)


@pytest.mark.parametrize(
    ("leak", "symptom"),
    [
        (lambda game: setattr(game, "energy", game.energy + 1), "energy OPEN"),
        (lambda game: setattr(game, "block", game.block + 1), "block OPEN"),
        (lambda game: game.hand.pop(), "hand OPEN"),
        (lambda game: setattr(game, "dealt", game.dealt - 1), "damage OPEN"),
        (lambda game: setattr(game, "enemy_hp", game.enemy_hp + 1), "enemyHp OPEN"),
        (lambda game: setattr(game, "player_hp", game.player_hp + 1), "playerHp OPEN"),
        (lambda game: game.hand.reverse(), "digest DIFFERS"),
    ],
)
def test_a_faulty_engine_fails(ledger, monkeypatch, leak, symptom):
    step = ashdeck.step
    monkeypatch.setattr(ashdeck, "step", lambda *arguments: leak(step(*arguments)))
    status, output = ledger(strategy=["p0"])
    assert status == 1
    assert symptom in output


def test_a_fatal_attack_books_only_the_hp_that_was_left(ledger):
    status, output = ledger(params=GAME["params"] | {"playerHp": 2}, strategy=["e", "p0"])
    assert status == 0
    assert "2 at first = 2 lost + 0 left" in output
    assert "block absorbed - per mille" in output
    assert "secondary missed" in output


def test_the_command_that_meets_the_turn_limit_is_not_a_rejected_play(ledger):
    status, output = ledger(params=GAME["params"] | {"turnLimit": 1}, strategy=["e", "p9"])
    assert status == 0
    assert "plays rejected - per mille" in output
    assert "limit missed" in output


def test_goals_come_from_the_file(ledger):
    output = ledger(goals={"primary": "dealt == 50", "secondary": "playerHp>48"})[1]
    assert "primary holds dealt==50 secondary missed playerHp>48 limit holds" in output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_another_way_gives_the_same_ledger(ledger, encoding):
    assert ledger(encoding=encoding, seed=20261014.0) == ledger()


def test_an_id_cannot_control_the_terminal(ledger):
    output = ledger(cards=[GAME["cards"][0] | {"id": "\x1b[2J\x9b2J"}], strategy=[])[1]
    assert r"\u001b[2J\u009b2J" in output


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 0}, "at /seed"),
        ({"strategy": ["e", "p-1"]}, "at /strategy/1"),
        ({"strategy": [["e"]]}, "at /strategy/0"),
        ({"cards": GAME["cards"] * 2}, "two cards have the id 'strike'"),
        ({"params": GAME["params"] | {"handSize": 51}}, "at /params/handSize"),
        ({"rng": GAME["rng"] | {"mul": 16807}}, "at /rng"),
        ({"goals": {"primary": "win"}}, "at /goals/primary"),
        ({"goal": {}}, "did you mean 'goals'"),
    ],
)
def test_a_bad_play_spec_is_refused_and_nothing_is_written(ledger, tmp_path, changes, message):
    status, output = ledger("--csv", tmp_path / "rows.csv", **changes)
    assert status == 2
    assert "game.json" in output
    assert message in output
    assert not (tmp_path / "rows.csv").exists()


def test_the_csv_never_replaces_the_play_spec(ledger, tmp_path):
    assert ledger("--csv", tmp_path / "game.json")[0] == 2
    assert json.loads((tmp_path / "game.json").read_bytes()) == GAME


def test_the_installed_ledger_runs_from_any_folder(installed, tmp_path):
    command = [installed / "python", "-m", "impl_python", "ledger"]
    assert PUBLISHED_DIGEST in subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

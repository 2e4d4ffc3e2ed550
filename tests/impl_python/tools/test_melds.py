"""`python -m impl_python melds`, against the designer's published figures."""

import csv
import json
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest

from impl_python.melds.cards import CARDS
from impl_python.tools.melds import main, scores
from impl_python.tools.melds.simulation import Record
from impl_python.tools.melds.summary import estimate, summarise

ROOT = Path(__file__).parents[3]
FIGURES = ("rounds", "points", "total", "melds", "meldedCards", "cardsLeft", "cardsUsed")
PUBLISHED = {3: (7.2, 42.2, 40.0, 4.2, 13.7, 35.9, 45.1), 4: (5.4, 32.5, 30.2, 3.2, 10.4, 33.7, 47.3)}


def run(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)


def simulate(*arguments):
    return json.loads(run("impl_python", "melds", "simulate", "--json", "-", *arguments).stdout)


@pytest.mark.e2e
@pytest.mark.parametrize("players", PUBLISHED)
def test_the_unrestricted_game_matches_the_published_means_and_the_6_dominates(players):
    summary = simulate("--players", players, "--games", 400, "--unrestricted")
    assert [summary["means"][name] for name in FIGURES] == pytest.approx(PUBLISHED[players], rel=0.06)
    assert summary["dominant"] == 6


@pytest.mark.e2e
@pytest.mark.parametrize("players", PUBLISHED)
def test_the_restricted_6_does_not_dominate(players):
    summary = simulate("--players", players, "--games", 600)
    assert summary["dominant"] != 6
    assert summary["winners"][5]["standing"] < 1


def test_the_result_depends_on_the_seed_and_not_on_the_jobs():
    one, three, other = (
        simulate("--games", 41, "--jobs", j, "--seed", s) for j, s in [(1, 5), (3, 5), (1, 6)]
    )
    assert one == three
    assert one["means"] != other["means"]


def test_the_files_agree_with_the_summary_and_a_saved_game_replays(tmp_path):
    table, chart, case, report = (tmp_path / name for name in ("a.csv", "a.svg", "game.json", "a.json"))
    options = ["--players", 2, "--games", 30, "--wilds", "--tasks", "--effects", "--set", "seven=+1.5"]
    files = ["--csv", table, "--chart", chart, "--save-game", 23, case, "--json", report]
    done = run("impl_python", "melds", "simulate", *options, *files)
    assert "30 of 30 games" in done.stderr
    assert done.stdout.startswith("30 games, 2 players, seed 1, wilds, tasks, effects, seven=1.5\n")

    summary, rows = json.loads(report.read_bytes()), list(csv.DictReader(table.read_text().splitlines()))
    for name, mean in summary["means"].items():
        assert fmean(float(row[name]) for row in rows) == pytest.approx(mean, abs=1e-4)
    labels = set(ElementTree.parse(chart).getroot().itertext())
    assert {"6 Times two", f"{summary['winRates'][1]['mean']:.1%}"} <= labels

    assert json.loads(case.read_bytes())["config"]["halfPoints"] == {"seven": 3}
    *_, last_but_one, last = json.loads(run("conformance", "replay", case, "--json", "-").stdout)["states"]
    assert last_but_one["result"] is None
    assert [score["total"] / 2 for score in last["result"]["scores"]] == [
        float(rows[22][f"total{n}"]) for n in (1, 2)
    ]


def test_one_lost_solo_game_has_no_winners_and_no_intervals(tmp_path, capsys):
    poor = [
        f"--set={name}=0.5"
        for name in (
            "sameColour",
            "samePattern",
            "threeColours",
            "threePatterns",
            "sameNumber",
            "evenSequence",
            "oddSequence",
            "sequence",
            "seven",
        )
    ]
    assert main(["simulate", "--players=1", "--games=1", *poor, f"--chart={tmp_path / 'a.svg'}"]) == 0
    output = capsys.readouterr().out
    assert "seat 1  0.0%             -" in output
    assert "no dominant effect" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--players 5", "--players: must be an integer in 1..4, not '5'"),
        ("--games 0", "--games: must be an integer in 1..1000000"),
        ("--seed 1.5", "--seed: must be an integer"),
        ("--players 1 --tasks", "a solo game has no task cards"),
        ("--set eight=1", "there is no score 'eight'"),
        ("--set seven=1.25", "seven must be a multiple of 0.5 from -100 to 100"),
        ("--set seven=nan", "seven must be a multiple of 0.5"),
        ("--set sequence=0", "sequence must be a multiple of 0.5 from 0.5 to 100"),
        ("--set mostColour=20", "--set mostColour: no game would use this score"),
        ("--set mostWild=20 --tasks", "Add --wilds"),
        ("--set luck=3", "Add --effects"),
        ("--chart balance.png", "the chart is an SVG"),
        ("--games 5 --save-game 6 game.json", "there is no game '6'"),
        ("--csv .", "is a folder"),
        ("--csv -", "only --json"),
        ("--csv out --chart ./out", "is named for two outputs"),
    ],
)
def test_bad_input_is_refused_before_any_game(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(["simulate", *arguments.split()]))
    output = capsys.readouterr()
    assert message in output.err
    assert (output.out, list(tmp_path.iterdir())) == ("", [])


def test_an_interval_is_196_standard_errors_each_way():
    assert estimate([0, 2] * 50)["interval"] == pytest.approx(
        (1 - 1.96 / 99**0.5, 1 + 1.96 / 99**0.5), abs=1e-4
    )


@pytest.mark.parametrize(("lucky_games", "dominant"), [(1, None), (20, 9)])
def test_a_lead_that_may_be_chance_is_not_dominance(lucky_games, dominant):
    figures = dict.fromkeys(FIGURES, 1.0)
    melded = [[1] * 8 + [1 + (game < lucky_games)] for game in range(40)]
    summary = summarise({"players": 2}, 1, [Record(1, 1, figures, [0, 0], [1, 2], [m, m]) for m in melded])
    assert summary["winners"][8]["standing"] == pytest.approx(8**0.5)
    assert summary["dominant"] == dominant
    assert [rate["mean"] for rate in summary["winRates"]] == [0.5, 0.5]


@pytest.mark.parametrize("size", [3, 4])
def test_the_counts_of_draws_match_an_enumeration(size):
    counted = Counter()
    numbers, colours, patterns = zip(*(card for card in CARDS if card[0] != "X"), strict=True)
    counted["sameWild"] = len([*combinations((card for card in CARDS if card[0] == "X"), size)])
    for digits, draws in Counter(combinations(numbers, size)).items():
        counted["sameNumber"] += draws * (len(set(digits)) == 1)
        for name, line in ("evenSequence", "2468"), ("oddSequence", "13579"), ("sequence", "123456789"):
            counted[name] += draws * ("".join(digits) in line)
    for name, kinds in ("Colour", colours), ("Pattern", patterns):
        for drawn, draws in Counter(combinations(kinds, size)).items():
            counted[f"same{name}"] += draws * (len(set(drawn)) == 1)
            counted[f"three{name}s"] += draws * (len(set(drawn)) == size)
    assert len(counted) == 9
    assert {name: scores.draws(name, size) for name in counted} == counted


def test_scores_shows_the_published_ratios_and_the_mismatch(capsys):
    assert main(["scores"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "sameWild 84 9.98 126 13.67 10 +4 10 +4" in lines
    assert "threeColours 19,683 2.46 - - 2 2" in lines
    assert [line for line in lines if "Mismatch" in line] == [
        f"Mismatch: {name} comes to 4 +2 (from 3.58), not 3 +2." for name in ("sameColour", "samePattern")
    ]

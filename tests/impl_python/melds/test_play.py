"""Whole games: people's moves, saving, stalling, and the two languages side by side."""

import json
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest

from impl_python import melds
from spec.melds.invariants import check
from spec.melds.moves import moves
from spec.melds.names import BAN_GROUPS, EFFECT_CARDS, OTHER_EFFECT_CARDS

ROOT = Path(__file__).parents[3]
OPTIONS = ("wilds", "tasks", "effects", "unrestricted")
MIXES = [
    {"players": players, **dict(zip(OPTIONS, options, strict=True))}
    for *options, players in product(*[(False, True)] * len(OPTIONS), (1, 2, 3, 4))
]
# Far more than 100 rounds of four of the longest turns.
ENDLESS = 50_000


def play_out(config, game):
    """Let the bot finish, and count its decisions."""
    for decisions in range(ENDLESS):
        if game.over:
            return decisions
        melds.step(config, game, "bot")
    pytest.fail("the game stalled")


def test_bot_games_end_in_the_same_state_in_both_languages(made_once):
    made_once(
        "typescript for melds", lambda _: subprocess.run(["node", ROOT / "impl_ts/build.mjs"], check=True)
    )
    games, random = 64, Random(64)
    requests, expected = [], []
    for index, written in enumerate(MIXES):
        config, cases = melds.load(written), []
        for _ in range(index, games, len(MIXES)):
            seed = random.randrange(1, 2**31 - 1)
            game = melds.start(config, seed)
            cases.append({"seed": seed, "commands": ["bot"] * play_out(config, game)})
            expected.append({"states": [melds.save(game)]})
        requests.append({"op": "run", "id": index, "suite": "melds", "config": written, "cases": cases})
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    replies = subprocess.check_output(
        ["node", ROOT / "impl_ts/dist/adapter.mjs"], input=lines, encoding="utf-8"
    )
    results = [result for reply in replies.splitlines() for result in json.loads(reply)["results"]]
    assert len(results) == games
    for result, reference in zip(results, expected, strict=True):
        assert result == reference


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_people_can_finish_a_game_without_the_bot(players):
    """At each step, try moves at random on a restored game until one is accepted."""
    written, random = {"players": players, "wilds": True, "tasks": True, "effects": True}, Random(players)
    config = melds.load(written)
    game = melds.start(config, players)
    while not game.over:
        before = melds.save(game)
        assert list(check(written, before)) == []
        commands = moves(written, before)[1:]
        random.shuffle(commands)
        restored = melds.restore(config, json.loads(json.dumps(before, sort_keys=True)))
        accepted = next(each for each in commands if melds.save(melds.step(config, restored, each)) != before)
        assert melds.save(melds.step(config, game, accepted)) == melds.save(restored)
    assert list(check(written, melds.save(game))) == []


def test_no_set_of_effect_cards_stalls_a_game():
    random = Random(3)
    for seed in range(1, 31):
        written = {"players": random.randint(1, 4), "wilds": True, "effects": True}
        piles = melds.save(melds.start(melds.load(written), seed))["piles"]
        in_play = random.sample(OTHER_EFFECT_CARDS, random.randint(0, len(OTHER_EFFECT_CARDS)))
        in_play += [f"ban-{x}" for group, limit in BAN_GROUPS.items() for x in random.sample(group, limit)]
        deck = [name for name in EFFECT_CARDS if name not in in_play]
        written["position"] = {"piles": piles, "effects": in_play, "effectDeck": deck}
        config = melds.load(written)
        game = melds.start(config, seed)
        play_out(config, game)
        assert list(check(written, melds.save(game))) == []


def test_a_game_that_returns_every_card_ends_after_round_100():
    position = {"piles": [[f"6{kind}", f"7{kind}"] for kind in map("".join, product("RGB", "DLP"))]}
    config = melds.load({"players": 1, "effects": True, "position": position | {"effects": ["recycle"]}})
    game = melds.start(config, 1)
    while not game.over:
        melds.step(config, game, {"pile": 1})
        melds.step(config, game, {"card": game.player(1).hand[0], "pile": 1})
    assert game.round == 100


def test_the_bot_takes_over_a_hand_of_forty_cards():
    cards = list(melds.load({"players": 1, "wilds": True}).cards)
    Random(4).shuffle(cards)
    position = {"hands": [cards[:40]], "piles": [cards[40 + pile :: 9] for pile in range(9)]}
    written = {"players": 1, "wilds": True, "position": position}
    config = melds.load(written)
    game = melds.start(config, 1)
    play_out(config, game)
    assert melds.save(game)["result"]["winners"] == [1]

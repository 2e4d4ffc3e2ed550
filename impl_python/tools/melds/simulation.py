"""Plays bot games on all cores, and keeps a small record of each."""

import json
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from statistics import fmean
from typing import Any

from ... import melds
from ...melds.cards import NUMBERS, having
from ...melds.config import Config
from ...melds.result import result
from ...rng import MODULUS

BATCH = 20


@dataclass(frozen=True, slots=True)
class Record:
    """One game. Scores are in points, and `melded` has each seat's count of melded cards of each number."""

    seed: int
    decisions: int
    figures: dict[str, float]
    totals: list[float]
    winners: list[int]
    melded: list[list[int]]


def simulate(config: dict[str, Any], seed: int, games: int, jobs: int) -> Iterator[list[Record]]:
    """Yield the games in order, a batch at a time."""
    numbers = range(1, games + 1)
    batches = [numbers[first : first + BATCH] for first in range(0, games, BATCH)]
    play_batch = partial(_play_batch, json.dumps(config), seed)
    if jobs == 1 or len(batches) == 1:
        yield from map(play_batch, batches)
        return
    # Ctrl-C is left to this process, which then drops the batches that have not begun.
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(play_batch, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def game_seed(seed: int, number: int) -> int:
    """Hashed, because MINSTD turns neighbouring seeds into related deals."""
    return int.from_bytes(sha256(f"{seed}:{number}".encode()).digest()) % (MODULUS - 1) + 1


@cache
def _load(config: str) -> Config:
    """Once for each process, because a config remembers the scores that it has worked out."""
    return melds.load(json.loads(config))


def _play_batch(config: str, seed: int, numbers: range) -> list[Record]:
    return [_play(_load(config), game_seed(seed, number)) for number in numbers]


def _play(config: Config, seed: int) -> Record:
    game, decisions = melds.start(config, seed), 0
    while not game.over:
        melds.step(config, game, "bot")
        decisions += 1
    outcome, players = result(game), game.players
    totals = [score["total"] / 2 for score in outcome["scores"]]
    cards_left = sum(map(len, game.piles))
    figures = {
        "rounds": game.round,
        "points": fmean(score["melds"] / 2 for score in outcome["scores"]),
        "penalty": fmean(score["penalty"] / 2 for score in outcome["scores"]),
        "total": fmean(totals),
        "hand": fmean(len(player.hand) for player in players),
        "melds": fmean(len(player.melds) for player in players),
        "meldedCards": fmean(len(player.melded) for player in players),
        "cardsLeft": cards_left,
        "cardsUsed": len(config.cards) - cards_left,
    }
    melded = [[len(having(number, player.melded)) for number in NUMBERS] for player in players]
    return Record(seed, decisions, figures, totals, outcome["winners"], melded)

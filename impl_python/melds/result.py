"""Final scores, in half points, and the winners (RULES.md, 6, 9 and 10)."""

from typing import TypedDict

from .game import Game, Player
from .scoring import COMBINATIONS
from .tasks import TASKS, claimant

SOLO_TARGET = 120


class Score(TypedDict):
    melds: int
    penalty: int
    luck: int
    tasks: int
    total: int


class Result(TypedDict):
    scores: list[Score]
    winners: list[int]


def result(game: Game) -> Result:
    melded = [player.melded for player in game.players]
    claims = [(claimant(TASKS[name], melded), TASKS[name].reward) for name in game.tasks]
    scores: list[Score] = []
    for seat, player in enumerate(game.players, 1):
        melds = sum(map(game.meld_score, player.melds))
        penalty = len(player.hand) * (len(player.hand) + 1) if game.laws.hand_penalty else 0
        luck = _luck(game, player)
        tasks = sum(game.config.half_points[reward] for winner, reward in claims if winner == seat)
        total = melds - penalty + luck + tasks
        scores.append({"melds": melds, "penalty": penalty, "luck": luck, "tasks": tasks, "total": total})
    return {"scores": scores, "winners": _winners(game, [score["total"] for score in scores])}


def _luck(game: Game, player: Player) -> int:
    shown = len({name for meld in player.melds for name in game.scoring.combinations(meld)})
    possible = len(COMBINATIONS) if game.config.wilds else len(COMBINATIONS) - 1
    gained = shown if game.laws.good_luck else 0
    lost = possible - shown if game.laws.bad_luck else 0
    return (gained - lost) * game.config.half_points["luck"]


def _winners(game: Game, totals: list[int]) -> list[int]:
    if len(totals) == 1:
        return [1] if totals[0] >= SOLO_TARGET else []
    contenders = dict(enumerate(totals, 1))
    if game.laws.most_melds_win:
        most = max(len(player.melds) for player in game.players)
        contenders = {
            seat: total for seat, total in contenders.items() if len(game.player(seat).melds) == most
        }
    best = max(contenders.values())
    if game.laws.lowest_wins:
        best = min((total for total in contenders.values() if total >= 0), default=best)
    return [seat for seat, total in contenders.items() if total == best]

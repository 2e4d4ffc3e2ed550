"""A game as JSON, and back (RULES.md, 12). Neither shares a list with the other."""

from typing import Any

from ..rng import Minstd
from .config import Config
from .game import Game, Player, Step
from .result import result


def save(game: Game) -> dict[str, Any]:
    return {
        "rng": game.rng.state,
        "round": game.round,
        "seat": game.seat,
        "lastRound": game.last_round,
        "agenda": [{"action": step.action, "seat": step.seat, "count": step.count} for step in game.agenda],
        "piles": [list(pile) for pile in game.piles],
        "locked": list(game.locked),
        "players": [
            {
                "hand": list(player.hand),
                "melds": [{"cards": list(meld), "score": game.meld_score(meld)} for meld in player.melds],
            }
            for player in game.players
        ],
        "tasks": list(game.tasks),
        "effects": list(game.effects),
        "effectDeck": list(game.effect_deck),
        "result": result(game) if game.over else None,
    }


def restore(config: Config, state: dict[str, Any]) -> Game:
    return Game(
        config,
        rng=Minstd(state["rng"]),
        round=state["round"],
        seat=state["seat"],
        last_round=state["lastRound"],
        agenda=[Step(**step) for step in state["agenda"]],
        piles=[list(pile) for pile in state["piles"]],
        locked=list(state["locked"]),
        players=[
            Player(list(player["hand"]), [list(meld["cards"]) for meld in player["melds"]])
            for player in state["players"]
        ],
        tasks=list(state["tasks"]),
        effects=list(state["effects"]),
        effect_deck=list(state["effectDeck"]),
    )

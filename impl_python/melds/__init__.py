"""The suite `melds`: a nine-pile set-collection board game (spec/melds/RULES.md)."""

from ..rng import Minstd, check_seed
from .actions import is_legal, options
from .bot import decide
from .config import Config, load
from .deal import arrange, deal
from .game import Game
from .move import Move, parse, spell
from .search import some_melds
from .state import restore, save
from .turn import advance, begin_turn, play

__all__ = ["check_seed", "load", "moves", "restore", "save", "start", "step"]


def start(config: Config, seed: int) -> Game:
    rng = Minstd(seed)
    game = deal(config, rng) if config.position is None else arrange(config, rng, config.position)
    begin_turn(game)
    advance(game)
    return game


def step(config: Config, game: Game, command: object) -> Game:
    """Apply a command to the game in place. An illegal move changes nothing."""
    move = None if command == "bot" else parse(command)
    if game.over:
        return game
    if move is None:
        play(game, decide(game))
    elif is_legal(game, game.agenda[0], move):
        play(game, move)
    return game


def moves(config: Config, game: Game) -> list[object]:
    """The legal commands, with only some of the melds of a large hand. `bot` finds the best of those."""
    if game.over:
        return []
    due = game.agenda[0]
    melds = some_melds(game.scoring, game.player(due.seat).hand) if due.action == "meld" else []
    legal = [*options(game, due), *(Move(meld=tuple(meld.cards)) for meld in melds)]
    return ["bot", *map(spell, legal)]

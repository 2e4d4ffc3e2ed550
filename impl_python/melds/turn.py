"""Works through the agenda of a turn, and from one turn to the next (RULES.md, 3 and 6)."""

from .actions import ACTIONS, options
from .config import FINAL_ROUND, PILES
from .effects import bans
from .game import Game, Step
from .move import Move


def begin_turn(game: Game) -> None:
    for ban in bans(game.effects):
        if not game.open_piles(blind=game.laws.blind):
            game.send_back(ban)
    game.agenda = [Step(action, game.seat) for action in ("take", "meld", "close")]


def play(game: Game, move: Move) -> None:
    """Make a legal move."""
    step = game.agenda.pop(0)
    ACTIONS[step.action].perform(game, step, move)
    advance(game)


def advance(game: Game) -> None:
    """Do everything that needs no decision, until one is due or the game is over."""
    while game.agenda or _pass_turn(game):
        step = game.agenda[0]
        if step.action in ACTIONS and options(game, step):
            return
        del game.agenda[0]
        if step.action == "collect":
            _collect(game, step)
        elif step.action == "close":
            due = {"gift": game.laws.gift, "levy": game.laws.levy, "return": game.laws.recycle}
            game.agenda = [Step(action, step.seat) for action, applies in due.items() if applies]


def _collect(game: Game, step: Step) -> None:
    for number in PILES[len(PILES) - step.count :]:
        pile = game.pile(number)
        if pile and "4" in pile[-1] and not game.is_banned(pile[-1]):
            game.player(step.seat).gain(pile.pop())
            if game.config.effects:
                # The choice may change the bans, so the other piles wait for it.
                game.agenda[:0] = [
                    Step("electric", step.seat),
                    Step("collect", step.seat, len(PILES) - number),
                ]
                return


def _pass_turn(game: Game) -> bool:
    """End this turn and begin the next, if there is one."""
    game.locked = []
    limit = game.laws.meld_limit
    limit_reached = limit is not None and any(len(player.melds) >= limit for player in game.players)
    if not all(game.piles) or limit_reached or game.round == FINAL_ROUND:
        game.last_round = True
    if game.seat == len(game.players):
        if game.last_round:
            return False
        game.round += 1
    game.seat = game.seat_after(game.seat, 1)
    begin_turn(game)
    return True

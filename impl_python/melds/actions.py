"""Each kind of decision: the moves that it allows, and what a move does (RULES.md, 3, 4 and 10)."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from .cards import in_order
from .config import PILES
from .effects import overfull_group
from .game import Game, Step
from .move import PASS, REVEAL, Move
from .scoring import SMALLEST_MELD
from .search import candidates


class Action(NamedTuple):
    options: Callable[[Game, int], list[Move]]
    perform: Callable[[Game, Step, Move], None]


def options(game: Game, step: Step) -> list[Move]:
    """The legal moves in the bot's order; none if the step is impossible. `meld` lists only passing."""
    return ACTIONS[step.action].options(game, step.seat)


def is_legal(game: Game, step: Step, move: Move) -> bool:
    if step.action != "meld" or move.meld is None:
        return move in options(game, step)
    held = set(move.meld).intersection(game.player(step.seat).hand)
    return len(held) == len(move.meld) >= SMALLEST_MELD and game.scoring.score(move.meld) is not None


def _picks(game: Game, seat: int) -> list[Move]:
    return [Move(pile) for pile in game.open_piles(blind=game.laws.blind)]


def _searches(game: Game, seat: int) -> list[Move]:
    return [Move(pile) for pile in game.open_piles(blind=False)]


def _searched_cards(game: Game, seat: int) -> list[Move]:
    return [Move(card=card) for card in reversed(game.pile(game.locked[-1])) if not game.is_banned(card)]


def _own_cards(game: Game, seat: int) -> list[Move]:
    return [Move(card=card) for card in game.player(seat).hand]


def _previous_cards(game: Game, seat: int) -> list[Move]:
    return _own_cards(game, game.seat_after(seat, -1))


def _stackings(game: Game, seat: int) -> list[Move]:
    picks = _picks(game, seat)
    return [Move(pick.pile, onto) for onto, _ in enumerate(game.player(seat).melds, 1) for pick in picks]


def _pile_pairs(game: Game, seat: int) -> list[Move]:
    filled = game.filled_piles()
    return [Move(pick.pile, onto) for pick in _picks(game, seat) for onto in filled if onto != pick.pile]


def _returns(game: Game, seat: int) -> list[Move]:
    filled = game.filled_piles()
    return [Move(pile, card=card) for card in game.player(seat).hand for pile in filled]


def _electric_choices(game: Game, seat: int) -> list[Move]:
    reveal = [REVEAL] if game.effect_deck else []
    return [*reveal, PASS, *(Move(dismiss=name) for name in game.effects)]


def _evictions(game: Game, seat: int) -> list[Move]:
    return [Move(dismiss=name) for name in overfull_group(game.effects)]


def _meld_choices(game: Game, seat: int) -> list[Move]:
    hand = game.player(seat).hand
    # Any five cards hold three of one colour or one of each.
    return [PASS] if candidates(game.scoring, hand[:5]) else []


def _pick(game: Game, pile: int) -> str:
    game.locked.append(pile)
    return _next_card(game, pile)


def _next_card(game: Game, pile: int) -> str:
    return game.pile(pile).pop(0 if game.laws.blind else -1)


def _continue(game: Game, step: Step) -> bool:
    """Put the rest of a step first on the agenda, if any is left and possible."""
    goes_on = step.count > 1 and bool(options(game, step))
    if goes_on:
        game.agenda.insert(0, replace(step, count=step.count - 1))
    return goes_on


def _take(game: Game, step: Step, move: Move) -> None:
    card, player, laws = _pick(game, move.pile), game.player(step.seat), game.laws
    player.gain(card)
    effect = laws.effects.get(card[0])
    if effect is None:
        return
    collect = Step("collect", step.seat, len(PILES))
    if laws.silent:
        game.agenda.insert(0, collect)
    elif len(player.hand) >= effect.smallest_hand:
        count = effect.count + (laws.increment if effect.increments else 0)
        takers = range(len(game.players) if effect.everyone else 1)
        steps = [Step(effect.action, game.seat_after(step.seat, places), count) for places in takers]
        if any(options(game, each) for each in steps):
            game.agenda[:0] = [*steps * laws.executions, collect]


def _draw(game: Game, step: Step, move: Move) -> None:
    game.player(step.seat).gain(_pick(game, move.pile))
    _continue(game, step)


def _trade(game: Game, step: Step, move: Move) -> None:
    game.player(step.seat).gain(_pick(game, move.pile))
    if not _continue(game, step):
        game.agenda.insert(0, Step("give", step.seat))


def _give(game: Game, step: Step, move: Move) -> None:
    game.player(step.seat).hand.remove(move.card)
    game.pile(game.locked[-1]).append(move.card)


def _search(game: Game, step: Step, move: Move) -> None:
    game.locked.append(move.pile)
    game.agenda.insert(0, replace(step, action="select"))


def _select(game: Game, step: Step, move: Move) -> None:
    pile = game.pile(game.locked[-1])
    pile.remove(move.card)
    game.player(step.seat).gain(move.card)
    if not _continue(game, step) and game.laws.shuffles:
        game.rng.shuffle(pile)


def _stack(game: Game, step: Step, move: Move) -> None:
    meld = game.player(step.seat).melds[move.onto - 1]
    meld[:] = in_order([*meld, _pick(game, move.pile)])
    _continue(game, step)


def _pickup(game: Game, step: Step, move: Move) -> None:
    game.locked.append(move.pile)
    pile = game.pile(move.pile)
    for _ in range(step.count):
        if pile and (game.laws.blind or not game.is_banned(pile[-1])):
            game.player(step.seat).gain(_next_card(game, move.pile))


def _move(game: Game, step: Step, move: Move) -> None:
    game.pile(move.onto).append(_pick(game, move.pile))
    _continue(game, step)


def _return(game: Game, step: Step, move: Move) -> None:
    game.player(step.seat).hand.remove(move.card)
    game.pile(move.pile).insert(0, move.card)


def _change_effect_cards(game: Game, step: Step, move: Move) -> None:
    if move.reveal:
        game.reveal()
        game.agenda.insert(0, Step("evict", step.seat))
    elif move.dismiss:
        game.send_back(move.dismiss)


def _meld(game: Game, step: Step, move: Move) -> None:
    if move.meld:
        player = game.player(step.seat)
        player.hand = [card for card in player.hand if card not in move.meld]
        player.melds.append(list(move.meld))
        if game.laws.refill:
            game.agenda.insert(0, step)


def _gift(game: Game, step: Step, move: Move) -> None:
    game.player(step.seat).hand.remove(move.card)
    game.player(game.seat_after(step.seat, 1)).gain(move.card)


def _levy(game: Game, step: Step, move: Move) -> None:
    game.player(game.seat_after(step.seat, -1)).hand.remove(move.card)
    game.player(step.seat).gain(move.card)


ACTIONS: Mapping[str, Action] = {
    "take": Action(_picks, _take),
    "draw": Action(_picks, _draw),
    "trade": Action(_picks, _trade),
    "give": Action(_own_cards, _give),
    "search": Action(_searches, _search),
    "select": Action(_searched_cards, _select),
    "stack": Action(_stackings, _stack),
    "pickup": Action(_picks, _pickup),
    "move": Action(_pile_pairs, _move),
    "return": Action(_returns, _return),
    "electric": Action(_electric_choices, _change_effect_cards),
    "evict": Action(_evictions, _change_effect_cards),
    "meld": Action(_meld_choices, _meld),
    "gift": Action(_own_cards, _gift),
    "levy": Action(_previous_cards, _levy),
}

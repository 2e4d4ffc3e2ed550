"""A game in progress, and what can be seen on its table. Seats, piles and melds are numbered from 1."""

from dataclasses import dataclass, field

from ..rng import Minstd
from .cards import Card, in_order
from .config import Config
from .effects import Laws, laws_of
from .scoring import Scoring


@dataclass(frozen=True, slots=True)
class Step:
    """Something still to happen this turn. `count` is the cards left to take, or the piles to check."""

    action: str
    seat: int
    count: int = 1


@dataclass(slots=True)
class Player:
    hand: list[Card]
    melds: list[list[Card]]

    def gain(self, card: Card) -> None:
        self.hand = in_order([*self.hand, card])

    @property
    def melded(self) -> list[Card]:
        return [card for meld in self.melds for card in meld]


@dataclass(slots=True)
class Game:
    config: Config
    rng: Minstd
    piles: list[list[Card]]
    players: list[Player]
    tasks: list[str]
    effects: list[str]
    effect_deck: list[str]
    round: int = 1
    seat: int = 1
    last_round: bool = False
    locked: list[int] = field(default_factory=list)
    agenda: list[Step] = field(default_factory=list)
    laws: Laws = field(init=False)
    scoring: Scoring = field(init=False)

    def __post_init__(self) -> None:
        self._apply_effect_cards()

    @property
    def over(self) -> bool:
        return not self.agenda

    def player(self, seat: int) -> Player:
        return self.players[seat - 1]

    def seat_after(self, seat: int, places: int) -> int:
        return (seat - 1 + places) % len(self.players) + 1

    def pile(self, number: int) -> list[Card]:
        return self.piles[number - 1]

    def filled_piles(self) -> list[int]:
        return [number for number, pile in enumerate(self.piles, 1) if pile]

    def is_banned(self, card: Card) -> bool:
        return not self.laws.banned.isdisjoint(card)

    def open_piles(self, *, blind: bool) -> list[int]:
        unlocked = [number for number, pile in enumerate(self.piles, 1) if pile and number not in self.locked]
        if blind or not self.laws.banned:
            return unlocked
        return [number for number in unlocked if not self.is_banned(self.pile(number)[-1])]

    def meld_score(self, cards: list[Card]) -> int:
        return self.scoring.score(cards) or 0

    def reveal(self) -> None:
        self.effects.append(self.effect_deck.pop(0))
        self._apply_effect_cards()

    def send_back(self, name: str) -> None:
        self.effects.remove(name)
        self.effect_deck.append(name)
        self._apply_effect_cards()

    def _apply_effect_cards(self) -> None:
        self.laws = laws_of(self.effects, len(self.players))
        self.scoring = self.config.scoring(self.laws)

"""The config, and the reasons to refuse one (RULES.md, 11)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypedDict

from ..errors import InvalidInput
from .cards import CARDS, WILD, Card
from .effects import EFFECT_CARDS, Laws, overfull_group
from .scoring import HALF_POINTS, SMALLEST_MELD, Scoring
from .tasks import TASKS

OPTIONS = ("wilds", "tasks", "effects", "unrestricted")
MOST_PLAYERS = 4
MOST_HALF_POINTS = 200
PILES = range(1, 10)
FINAL_ROUND = 100


class Position(TypedDict, total=False):
    piles: list[list[Card]]
    hands: list[list[Card]]
    melds: list[list[list[Card]]]
    round: int
    tasks: list[str]
    effects: list[str]
    effectDeck: list[str]


@dataclass(frozen=True, slots=True)
class Config:
    players: int
    half_points: Mapping[str, int]
    position: Position | None
    wilds: bool
    tasks: bool
    effects: bool
    unrestricted: bool
    _scorings: dict[tuple[int, int], Scoring] = field(default_factory=dict, compare=False, repr=False)

    def scoring(self, laws: Laws) -> Scoring:
        """Shared by all the games of this config, so that the scores it remembers are too."""
        bonuses = laws.multiplier, self.half_points["seven"] if laws.seven is None else laws.seven
        return self._scorings.setdefault(bonuses, Scoring(self.half_points, self.unrestricted, *bonuses))

    @property
    def cards(self) -> list[Card]:
        return [card for card in CARDS if self.wilds or WILD not in card]

    @property
    def task_cards(self) -> list[str]:
        in_use = self.tasks and self.players > 1
        return [name for name, task in TASKS.items() if in_use and (self.wilds or task.letters != WILD)]

    @property
    def effect_cards(self) -> list[str]:
        return list(EFFECT_CARDS) if self.effects else []


def fewest_half_points(name: str) -> int:
    return -MOST_HALF_POINTS if name == "seven" else 1


def load(written: Mapping[str, Any]) -> Config:
    _check_names("setting", list(written), ("players", *OPTIONS, "halfPoints", "position"))
    _check_integer("players", written.get("players"), 1, MOST_PLAYERS)
    options = {name: written.get(name, False) for name in OPTIONS}
    for name, value in options.items():
        if not isinstance(value, bool):
            _refuse(f"{name} must be true or false, not {value!r}")
    overrides = written.get("halfPoints", {})
    _check_names("score", list(overrides), HALF_POINTS)
    for name, value in overrides.items():
        _check_integer(name, value, fewest_half_points(name), MOST_HALF_POINTS)
    config = Config(written["players"], {**HALF_POINTS, **overrides}, written.get("position"), **options)
    if config.position is not None:
        _check_position(config, config.position)
    return config


def _check_position(config: Config, position: Position) -> None:
    piles, hands, seats = position.get("piles", []), position.get("hands", []), position.get("melds", [])
    melds = [meld for seat in seats for meld in seat]
    _check_integer("round", position.get("round", 1), 1, FINAL_ROUND)
    if len(piles) > len(PILES) or max(len(hands), len(seats)) > config.players:
        _refuse("the position has too many piles or seats")
    if any(len(meld) < SMALLEST_MELD for meld in melds):
        _refuse("a meld needs at least three cards")
    _check_names("card", [card for place in piles + hands + melds for card in place], config.cards)
    _check_names("task", position.get("tasks", []), config.task_cards)
    in_play = position.get("effects", [])
    _check_names("effect card", in_play + position.get("effectDeck", []), config.effect_cards)
    if group := overfull_group(in_play):
        _refuse(f"too many bans of one group are in play: {', '.join(group)}")


def _check_names(kind: str, names: list[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            _refuse(f"this game has no {kind} {name!r}")
        if names.count(name) > 1:
            _refuse(f"the {kind} {name!r} appears twice")


def _check_integer(name: str, value: object, lowest: int, highest: int) -> None:
    if type(value) is not int or not lowest <= value <= highest:
        _refuse(f"{name} must be an integer in {lowest}..{highest}, not {value!r}")


def _refuse(message: str) -> NoReturn:
    raise InvalidInput("invalid_config", message)

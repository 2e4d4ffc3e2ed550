"""The numbers' effects (RULES.md, 4), and the effect cards that change the laws of play (RULES.md, 10)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .cards import COLOURS, NUMBERS, PATTERNS


@dataclass(frozen=True, slots=True)
class Effect:
    action: str
    count: int = 1
    everyone: bool = False
    smallest_hand: int = 0
    increments: bool = True


EFFECTS: Mapping[str, Effect] = {
    "1": Effect("draw"),
    "2": Effect("trade", smallest_hand=3),
    "3": Effect("search"),
    "5": Effect("stack"),
    "8": Effect("draw", everyone=True),
    "9": Effect("pickup", count=2),
}


@dataclass(frozen=True, slots=True)
class Laws:
    """What the effect cards in play add up to. The defaults are the base game."""

    effects: Mapping[str, Effect]
    banned: frozenset[str]
    silent: bool = False
    increment: int = 0
    executions: int = 1
    blind: bool = False
    gift: bool = False
    levy: bool = False
    recycle: bool = False
    hand_penalty: bool = True
    bad_luck: bool = False
    good_luck: bool = False
    lowest_wins: bool = False
    most_melds_win: bool = False
    meld_limit: int | None = None
    refill: bool = False
    shuffles: bool = True
    multiplier: int = 2
    seven: int | None = None


@dataclass(frozen=True, slots=True)
class EffectCard:
    laws: Mapping[str, Any] = field(default_factory=dict)
    effects: Mapping[str, Effect] = field(default_factory=dict)
    bans: str = ""
    solo: bool = True


# The letters of each group of bans, and how many of the group may be in play.
BAN_LIMITS = {COLOURS: 1, PATTERNS: 1, NUMBERS: 2}

EFFECT_CARDS: Mapping[str, EffectCard] = {
    **{f"ban-{letter}": EffectCard(bans=letter) for group in BAN_LIMITS for letter in group},
    "silence": EffectCard({"silent": True}),
    "increment": EffectCard({"increment": 1}),
    "repeat": EffectCard({"executions": 2}),
    "blind-draw": EffectCard({"blind": True}),
    "gift": EffectCard({"gift": True}, solo=False),
    "levy": EffectCard({"levy": True}, solo=False),
    "recycle": EffectCard({"recycle": True}),
    "kindness": EffectCard({"hand_penalty": False}),
    "bad-luck": EffectCard({"bad_luck": True}),
    "good-luck": EffectCard({"good_luck": True}),
    "reversal": EffectCard({"lowest_wins": True}),
    "tycoon": EffectCard({"most_melds_win": True}),
    "tick-tock": EffectCard({"meld_limit": 6}),
    "refill": EffectCard({"refill": True}),
    "variant-1": EffectCard(effects={"1": Effect("draw", count=2)}),
    "variant-2": EffectCard(effects={"2": Effect("return", increments=False)}),
    "variant-3": EffectCard({"shuffles": False}),
    "variant-5": EffectCard(effects={"5": Effect("move")}),
    "variant-6": EffectCard({"multiplier": 1}),
    "variant-7": EffectCard({"seven": -2}),
    "variant-8": EffectCard(effects={"8": Effect("return", everyone=True, increments=False)}),
    "variant-9": EffectCard(effects={"9": Effect("pickup", count=3)}),
}


def laws_of(in_play: Sequence[str], players: int) -> Laws:
    cards = [EFFECT_CARDS[name] for name in in_play if players > 1 or EFFECT_CARDS[name].solo]
    return Laws(
        effects={**EFFECTS, **{number: effect for card in cards for number, effect in card.effects.items()}},
        banned=frozenset(card.bans for card in cards if card.bans),
        **{law: value for card in cards for law, value in card.laws.items()},
    )


def bans(in_play: Sequence[str]) -> list[str]:
    return [name for name in in_play if EFFECT_CARDS[name].bans]


def overfull_group(in_play: Sequence[str]) -> list[str]:
    """The bans of a group that is over its limit, oldest first, or none."""
    for letters, limit in BAN_LIMITS.items():
        group = [name for name in bans(in_play) if EFFECT_CARDS[name].bans in letters]
        if len(group) > limit:
            return group
    return []

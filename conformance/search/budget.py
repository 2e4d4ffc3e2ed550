"""Shares out the effort of the search among its parts, such as its strategies or its policies.

Effort is counted in commands played. A round is one part's turn to play some games, and its finds are the new
cells that those reach.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_HORIZON = 3000
"""The effort over which a part's old finds fade to half.

A shorter one follows a change sooner, and is swayed more by luck.
"""
_GUARANTEED = 0.35
"""How much of its share a part keeps while it finds nothing, since it may find something later."""
_FIRST_ROUND = 100
"""What a part's round is taken to cost until it has played one. Real costs soon replace it."""


class Shares(NamedTuple):
    """A part's share of the effort in either kind of game."""

    turn_based: float
    real_time: float


@dataclass
class _Account:
    shares: Shares
    share: float = 0
    """Its present one, which is 0 while it cannot play."""
    credit: float = 0
    round_effort: float = _FIRST_ROUND
    effort: float = 1
    finds: float = 0


class Budget(Generic[T]):
    """Chooses which part plays the next round, so that each gets its share of the effort.

    It takes the part that will soonest have earned its next round, so shares hold however long rounds are. If
    it `adapts`, effort moves to the parts that are still finding.
    """

    def __init__(self, shares: Mapping[T, Shares], *, adapts: bool) -> None:
        self._accounts = {part: _Account(own) for part, own in shares.items() if any(own)}
        self._adapts = adapts

    def has_any(self, available: Collection[T]) -> bool:
        """Tell whether any of these parts has a share."""
        return any(part in available for part in self._accounts)

    def choose(self, available: Collection[T], *, real_time: bool) -> T:
        """Choose one of the parts that can play now. Only those earn credit from the effort that follows."""
        able = {part: one for part, one in self._accounts.items() if part in available}
        mean = sum(one.finds / one.effort for one in able.values()) / len(able) if self._adapts else 0
        for part, one in self._accounts.items():
            success = one.finds / one.effort / mean if mean else 1
            one.share = (
                one.shares[real_time] * (_GUARANTEED + (1 - _GUARANTEED) * success) if part in able else 0
            )
        return min(able, key=lambda part: (able[part].round_effort - able[part].credit) / able[part].share)

    def pay(self, part: T, effort: float, finds: float = 0) -> None:
        """Record what the round of the chosen part cost and found."""
        own, fading = self._accounts[part], 0.5 ** (effort / _HORIZON)
        own.effort, own.finds = own.effort * fading + effort, own.finds * fading + finds
        own.credit, own.round_effort = own.credit - effort, (own.round_effort + effort) / 2
        total = sum(one.share for one in self._accounts.values())
        for one in self._accounts.values():
            one.credit += effort * one.share / total

    def delay(self, part: T, effort: float) -> None:
        """Have a part wait until it has earned this much more."""
        if part in self._accounts:
            self._accounts[part].credit -= effort

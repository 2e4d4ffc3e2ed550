"""Learns in which states a kind of command is not worth trying, such as the wrong phase or an empty purse."""

from collections import Counter
from collections.abc import KeysView, Sequence
from copy import copy
from math import log
from typing import NamedTuple, Self

from ..facts import family

_SAMPLED_STATES = 256
"""How many states the rules are weighed on. More would give finer shares, and make each refresh slower."""
_MOST_RULES = 4
"""The most rules for one kind. Each further one saves less, and may still be wrong."""
_LEAST_SAVING = 0.15
"""The least share of all states that a rule must exclude, to be worth the risk that it is wrong."""
_MOST_SURPRISES = 0.12
"""A path that shows a new value more often than this has too many values for a list of the unseen ones."""
_LEAST_EVIDENCE = 7
"""The odds that a rule held by chance must be below e to the minus this, about one in a thousand.

Hundreds of facts are candidates, so a weaker test would pass many by luck.
"""
_GROWTH_BETWEEN_LESSONS = 1.03
"""The rules are worked out again when the evidence has grown by this factor, so ever more seldom."""


class Rule(NamedTuple):
    """A command works only where one of these facts holds or, if they are not `needed`, where none does."""

    facts: frozenset[str]
    needed: bool

    def allows(self, held: KeysView[str]) -> bool:
        """Tell whether a command may work in a state where these facts hold."""
        return held.isdisjoint(self.facts) is not self.needed


class _Candidate(NamedTuple):
    rule: Rule
    excluded: int
    """A bit for each sampled state that it rules out."""
    surprises: float
    """The odds that the next command to work will break it, by Good and Turing's estimate."""


class Preconditions:
    """Finds rules for each kind, by comparing the states in which it worked with a sample of all states.

    No rule is certain, so some games ignore them, and a single command that works against one ends it.
    """

    def __init__(self) -> None:
        self.rules: dict[str, Sequence[Rule]] = {}
        self._worked: Counter[str] = Counter()
        self._facts: dict[str, Counter[str]] = {}
        self._sample: list[Sequence[str]] = []
        self._states = 0
        self._due = 0.0

    def fork(self) -> Self:
        """Return an independent copy."""
        fork = copy(self)
        fork._worked, fork._sample = self._worked.copy(), [*self._sample]
        fork._facts = {kind: facts.copy() for kind, facts in self._facts.items()}
        return fork

    def learn(self, kind: str, held: Sequence[str]) -> None:
        """Record that a command worked where these facts held."""
        self._worked[kind] += 1
        (self._facts.get(kind) or self._facts.setdefault(kind, Counter())).update(held)
        self._states += 1
        if len(self._sample) < _SAMPLED_STATES:
            self._sample.append(held)
        elif self._states % (self._states // (2 * _SAMPLED_STATES) + 1) == 0:
            self._sample = [*self._sample[1:], held]

    def refresh(self) -> None:
        """Bring the rules up to date with what has been learnt."""
        if self._states <= self._due:
            return
        self._due = self._states * _GROWTH_BETWEEN_LESSONS
        states_of: dict[str, int] = {}
        for index, held in enumerate(self._sample):
            for fact in held:
                states_of[fact] = states_of.get(fact, 0) | 1 << index
        self.rules = {kind: self._rules(kind, states_of) for kind in self._worked}

    def _rules(self, kind: str, states_of: dict[str, int]) -> list[Rule]:
        """Each rule in turn excludes the most of the states that are left, so none repeats another's work."""
        worked, left = self._worked[kind], (1 << len(self._sample)) - 1
        candidates = self._candidates(kind, states_of, left)
        rules: list[Rule] = []
        while candidates and left and len(rules) < _MOST_RULES:
            shares = [(one.excluded & left).bit_count() / (left.bit_count() + 1) for one in candidates]
            share, best = max(zip(shares, candidates, strict=True), key=lambda it: it[0] - it[1].surprises)
            # A rule that saves little is not worth the risk that it bars the way to what is still unknown.
            saving = (best.excluded & left).bit_count() / len(self._sample)
            if saving < _LEAST_SAVING or -worked * log(1 - share) < _LEAST_EVIDENCE:
                break
            rules.append(best.rule)
            left &= ~best.excluded
        return rules

    def _candidates(self, kind: str, states_of: dict[str, int], every: int) -> list[_Candidate]:
        """Each fact that always held, and for each path, the values that never did."""
        worked, counts = self._worked[kind], self._facts[kind]
        seen_once = Counter(family(fact) for fact, count in counts.items() if count == 1)
        candidates, never = [], dict[str, list[str]]()
        for fact, states in states_of.items():
            if counts[fact] == worked:
                candidates.append(_Candidate(Rule(frozenset([fact]), needed=True), every & ~states, 0))
            elif not counts[fact]:
                never.setdefault(family(fact), []).append(fact)
        for path, facts in never.items():
            if (surprises := seen_once[path] / worked) <= _MOST_SURPRISES:
                excluded = 0
                for fact in facts:
                    excluded |= states_of[fact]
                candidates.append(_Candidate(Rule(frozenset(facts), needed=False), excluded, surprises))
        return candidates

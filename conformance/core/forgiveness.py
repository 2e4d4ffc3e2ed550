"""Counts the differences that tolerances, unordered lists and known differences let pass."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from .equality import Gaps, RuleKind, Rules


@dataclass(frozen=True)
class Forgiven:
    """What one rule let pass for one implementation."""

    implementation: str
    suite: str
    rule: RuleKind | Literal["digest"]
    """`digest` counts the forgiven states whose digests differed. A report has those as an omission."""
    path: str
    states: int
    """How many of the states compared needed it."""
    gap: float = 0
    """For a tolerance, the largest gap between two numbers."""
    within: float = 0
    """For a tolerance, the gap that it allows."""
    reason: str = ""
    """For a known difference, what the project says of it."""


class ForgivenCounts:
    """Adds up what was forgiven, over states, batches or shards."""

    def __init__(self, entries: Iterable[Forgiven] = ()) -> None:
        self._entries: dict[tuple[str, ...], Forgiven] = {}
        for entry in entries:
            self._add(entry)

    @property
    def entries(self) -> tuple[Forgiven, ...]:
        """One total for each suite, implementation and rule."""
        return tuple(self._entries[key] for key in sorted(self._entries))

    def enter(self, implementation: str, suite: str, rules: Rules, gaps: Gaps) -> None:
        """Count one state, under each rule that it needed."""
        for (kind, path), gap in gaps.items():
            within = rules.tolerance[path] if kind == "tolerance" else 0
            self._add(Forgiven(implementation, suite, kind, path, 1, gap, within))

    def enter_digest(self, implementation: str, suite: str) -> None:
        """Count a digest that differs where the state was forgiven, so that it may be right or wrong."""
        self._add(Forgiven(implementation, suite, "digest", "", 1))

    def _add(self, entry: Forgiven) -> None:
        key = entry.suite, entry.implementation, entry.rule, entry.path
        if earlier := self._entries.get(key):
            entry = replace(entry, states=earlier.states + entry.states, gap=max(earlier.gap, entry.gap))
        self._entries[key] = entry

    def take(self, other: "ForgivenCounts") -> None:
        """Add another's counts to these."""
        for entry in other.entries:
            self._add(entry)

    def __add__(self, other: "ForgivenCounts") -> "ForgivenCounts":
        return ForgivenCounts([*self.entries, *other.entries])

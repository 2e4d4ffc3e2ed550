"""Compares what two logs say of one step, which may be one record or several."""

from dataclasses import replace

from ...core.equality import Gaps, Rule, Rules
from ...core.values import Json
from .reading import Record, Repeats
from .ticks import Entry


class EntryComparer:
    """Compares the entries of two logs under the user's rules."""

    def __init__(self, rules: Rules, repeats: Repeats) -> None:
        self.rules = rules
        self._any_order = repeats == "any-order"
        self.rules_of_several = replace(
            rules,
            ignore=tuple(f"/*{path}" for path in rules.ignore),
            tolerance={f"/*{path}": gap for path, gap in rules.tolerance.items()},
            unordered=(*(f"/*{path}" for path in rules.unordered), *([""] if self._any_order else [])),
        )

    def forgiven(self, a: Entry, b: Entry) -> Gaps | None:
        """The rules that it takes to make two entries equal, or `None` if they differ even so."""
        if not has_several(a, b):
            return self.rules.forgiven(a.records[0].state, b.records[0].state)
        gaps = self.rules_of_several.forgiven(state_of(a, several=True), state_of(b, several=True))
        return gaps and {Rule(rule.kind, rule.path.removeprefix("/*")): gap for rule, gap in gaps.items()}

    def equal(self, a: Entry, b: Entry) -> bool:
        """Whether two entries are equal under the rules."""
        return self.forgiven(a, b) is not None

    def first_unequal(self, a: Entry, b: Entry) -> tuple[Record, Record]:
        """The first records that set two entries apart. A side that has no such record gives its last."""
        ours, theirs = list(a.records), list(b.records)
        for record in a.records:
            rivals = theirs if self._any_order else theirs[:1]
            twins = (at for at, other in enumerate(rivals) if self.rules.equal(record.state, other.state))
            if (twin := next(twins, None)) is None:
                if self._any_order:
                    continue
                break
            ours.remove(record)
            del theirs[twin]
        return ours[0] if ours else a.records[-1], theirs[0] if theirs else b.records[-1]


def has_several(*entries: Entry) -> bool:
    """Whether any of the entries has more than one record."""
    return any(len(entry.records) > 1 for entry in entries)


def state_of(entry: Entry, *, several: bool) -> Json:
    """An entry's state, which is the list of its records where any side has `several`."""
    return [record.state for record in entry.records] if several else entry.records[0].state

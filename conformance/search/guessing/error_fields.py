"""Tells a command that worked from one that only left a note such as `lastError` in the state."""

from collections import Counter

from ...core.values import Json

_MOST_FIELDS = 3
"""The most fields of a note, which allows a code, a message and a count. More suggest a real change."""
_FEWEST_KINDS = 3
"""One or two kinds may really change the same text, as `open` and `close` do."""
_FEWEST_SIGHTINGS = 5
"""How often a kind must have changed only those fields, so that a rare case does not count."""
_SHARE_OF_KINDS = 0.6
"""Fields hold a note only once this share of the kinds have often changed them and nothing else.

The bar is high, since a real change that is taken for a note would count as no effect.
"""


class ErrorFields:
    """Learns which fields of a state only report that a command failed.

    Different rules change different things, so text that most kinds of command change on its own is a note.
    """

    def __init__(self) -> None:
        self._kinds: set[str] = set()
        self._sightings: dict[frozenset[str], Counter[str]] = {}
        self._fields: frozenset[str] = frozenset()

    def explain(self, kind: str, before: Json, after: Json) -> bool:
        """Learn from a step that changed the state, and return whether it changed only such fields."""
        self._kinds.add(kind)
        if not type(before) is type(after) is dict:
            return False
        noted = any(_is_a_note(value) and value != before.get(key) for key, value in after.items())
        if not (noted or self._fields):
            return False
        fields = frozenset(key for key in {**before, **after} if after.get(key) != before.get(key))
        if fields <= self._fields:
            return bool(fields)
        if noted and len(fields) <= min(_MOST_FIELDS, len(after) / 2):
            kinds = self._sightings.setdefault(fields, Counter())
            kinds[kind] += 1
            often = sum(count >= _FEWEST_SIGHTINGS for count in kinds.values())
            if often >= max(_FEWEST_KINDS, _SHARE_OF_KINDS * len(self._kinds)):
                self._fields = fields
        return False


def _is_a_note(value: Json) -> bool:
    """Text, or a small object that holds some, such as a code and a message."""
    if type(value) is not dict or len(value) > _MOST_FIELDS:
        return type(value) is str
    types = {*map(type, value.values())}
    return str in types and types.isdisjoint((list, dict))

"""Telling a command that worked from one that only left a note such as `lastError` in the state."""

from collections import Counter

from ...core.values import Json

_MOST_FIELDS = 3
_FEWEST_KINDS = 3
_FEWEST_SIGHTINGS = 5
_SHARE_OF_KINDS = 0.6


class Complaints:
    """Different rules change different things, so text that most kinds change on its own is a note."""

    def __init__(self) -> None:
        self._kinds: set[str] = set()
        self._sightings: dict[frozenset[str], Counter[str]] = {}
        self._fields: frozenset[str] = frozenset()

    def explain(self, kind: str, before: Json, after: Json) -> bool:
        """Take in a step that changed the state. True if it changed only fields that hold complaints."""
        self._kinds.add(kind)
        if not type(before) is type(after) is dict:
            return False
        changed = []
        for key in after if len(after) >= len(before) else before:
            if after.get(key) != before.get(key):
                changed.append(key)
                if len(changed) > _MOST_FIELDS:
                    return False
        fields = frozenset(changed)
        if fields <= self._fields:
            return bool(fields)
        if len(fields) < len(after) / 2 and any(_is_a_note(after.get(key)) for key in fields):
            kinds = self._sightings.setdefault(fields, Counter())
            kinds[kind] += 1
            often = sum(count >= _FEWEST_SIGHTINGS for count in kinds.values())
            if often >= max(_FEWEST_KINDS, _SHARE_OF_KINDS * len(self._kinds)):
                self._fields = fields
        return False


def _is_a_note(value: Json) -> bool:
    """Text, or a small object that holds some, such as a code and a message."""
    parts = [*value.values()] if type(value) is dict and len(value) <= _MOST_FIELDS else [value]
    return any(type(part) is str for part in parts) and not any(type(part) in (list, dict) for part in parts)

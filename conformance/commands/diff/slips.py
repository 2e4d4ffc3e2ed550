"""Recognises a log that only repeats, adds or drops frames, and then runs in step with the other again."""

from dataclasses import dataclass

from ...render.wording import counted
from .judging import EntryComparer, has_several
from .log import Log
from .ticks import Entry

MAX_SLIP = 16
"""About a quarter of a second at 60 frames a second. A longer gap is reported as a divergence."""
_CONVINCING = 8
"""The frames that must agree after a slip, unless both logs end sooner."""


@dataclass(frozen=True)
class Slip:
    """Frames that one log repeats, adds or drops."""

    surplus: int
    """How many frames more than the other the suspect has here. Below 0 if it has fewer."""
    sentence: str


def find_slip(comparer: EntryComparer, base: Log, suspect: Log, previous: Entry | None) -> Slip | None:
    """The slip, if any, that explains why the next entries of two logs without ticks differ.

    The logs last agreed on `previous`.
    """
    for count in range(1, MAX_SLIP + 1):
        if _in_step(comparer, base, count, suspect, count):
            return None  # A difference that heals, with no frame out of place.
        for longer, shorter, surplus in ((suspect, base, count), (base, suspect, -count)):
            if not _in_step(comparer, longer, count, shorter, 0):
                continue
            extras = [entry for distance in range(count) if (entry := longer.peek(distance))]
            place = f"{counted(count, 'frame')} at line {extras[0].line}"
            if previous and all(comparer.equal(previous, entry) for entry in extras):
                return Slip(surplus, f"{longer.name} repeats {place}, where {shorter.name} does not")
            return Slip(surplus, f"{shorter.name} drops {place} of {longer.name}")
    return None


def _in_step(comparer: EntryComparer, a: Log, a_start: int, b: Log, b_start: int) -> bool:
    for distance in range(_CONVINCING):
        ours, theirs = a.peek(a_start + distance), b.peek(b_start + distance)
        if ours is None or theirs is None:
            return ours is theirs and distance > 0
        if not comparer.equal(ours, theirs):
            return False
    return True


def repeated_tick(comparer: EntryComparer, entries: dict[Log, Entry]) -> Slip | None:
    """The slip, if one of two logs has only written the other's records of a tick more than once."""
    (shorter, once), (longer, several) = sorted(entries.items(), key=lambda pair: len(pair[1].records))
    size = len(once.records)
    copies = (several.records[start : start + size] for start in range(0, len(several.records), size))
    if has_several(several) and all(comparer.equal(once, Entry(once.step, copy)) for copy in copies):
        return Slip(0, f"{longer.name} repeats tick {once.step}, where {shorter.name} does not")
    return None

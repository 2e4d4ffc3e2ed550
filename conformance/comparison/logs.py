"""Lining up the logs that two engines keep in their states, to show the first entry that differs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ..core.equality import Rules, Scope
from ..core.failure import Frame
from ..core.values import ABSENT, Difference, Json, compact, keys_of, lookup
from ..render.wording import clipped

_LONGEST_ENTRY = 120  # One line of a terminal.
_LOOKAHEAD = 8  # Further apart, entries that repeat would line up by chance.


def where_logs_part(path: str, rules: Rules, frames: Sequence[Frame]) -> Difference | None:
    """The first entry that differs in the last frame's logs at `path`, with a note of a few sentences.

    Where no entry can be shown, both sides are `ABSENT` and the note says why.
    """
    logs, last = _Logs(path, rules), frames[-1]
    ours, theirs = logs.entries(last.expected), logs.entries(last.actual)
    if ours is None:
        return None  # A vector keeps no log, so the expected side may well lack one.
    if theirs is None:
        return Difference(path, ABSENT, ABSENT, f"Only the expected side has a log at {path}.")
    if (at := logs.parting(last)) is None:
        note = f"The logs at {path} agree, so the fault lies in something that they do not record."
        return Difference(path, ABSENT, ABSENT, note)
    earlier = next((frame.step for frame in frames[:-1] if logs.parting(frame) is not None), None)
    after = f", after {clipped(compact(ours[at - 1]), width=_LONGEST_ENTRY)}" if at else ""
    sentences = (
        f"The logs part at {path}/{at}{after}.",
        logs.shift(last, at),
        "" if earlier is None else f"They already differ at step {earlier}.",
    )
    expected, actual = (entries[at] if at < len(entries) else ABSENT for entries in (ours, theirs))
    return Difference(f"{path}/{at}", expected, actual, " ".join(filter(None, sentences)))


class _Logs:
    """Compares the logs in two states under the suite's rules, which may ignore a field of each entry."""

    def __init__(self, path: str, rules: Rules) -> None:
        self._path = path
        self._rules = replace(rules, ignore=[ignored for ignored in rules.ignore if ignored != path])
        self._scope = reduce(Scope.child, (*keys_of(path), "*"), self._rules.top)

    def entries(self, state: Json) -> list[Json] | None:
        """A log is a list, or a text of lines."""
        log = lookup(state, self._path)
        return list(log.splitlines()) if isinstance(log, str) else log if isinstance(log, list) else None

    def parting(self, frame: Frame) -> int | None:
        ours, theirs = self._comparable(frame)
        shared = self._shared_start(ours, theirs)
        return None if shared == len(ours) == len(theirs) else shared

    def shift(self, frame: Frame, at: int) -> str:
        """Whether the logs run together again once a few entries of one are passed over."""
        ours, theirs = (entries[at:] for entries in self._comparable(frame))
        for count in range(1, _LOOKAHEAD + 1):
            for longer, shorter, word in ((ours, theirs, "missing"), (theirs, ours, "extra")):
                if shorter and self._shared_start(longer[count:], shorter) >= min(len(shorter), 3):
                    return f"{count} {'entry is' if count == 1 else 'entries are'} {word} there."
        return ""

    def _comparable(self, frame: Frame) -> tuple[list[Json], list[Json]]:
        ours, theirs = (self.entries(self._rules.comparable(side)) for side in (frame.expected, frame.actual))
        return ours or [], theirs or []

    def _shared_start(self, ours: list[Json], theirs: list[Json]) -> int:
        pairs = enumerate(zip(ours, theirs, strict=False))
        unequal = (at for at, pair in pairs if not self._scope.equal(*pair, {}))
        return next(unequal, min(len(ours), len(theirs)))

"""Lining up the logs that two engines keep in their states, to show the first entry that differs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ..core.equality import Rules, Scope
from ..core.report import Frame
from ..core.values import Json, compact, keys_of, lookup

_SHOWN = 200
_LOOKAHEAD = 8


def where_logs_part(path: str, rules: Rules, frames: Sequence[Frame], names: tuple[str, str]) -> str:
    """A few sentences on the logs at `path` in the last frame. `names` are those of its two sides."""
    logs = _Logs(path, rules)
    ours, theirs = logs.entries(frames[-1].expected), logs.entries(frames[-1].actual)
    if ours is None or theirs is None:
        # A vector keeps no log, so the expected side may well lack one.
        return "" if ours is None else f"{names[1]} has no log at {path}."
    if (at := logs.parting(frames[-1])) is None:
        return f"The logs at {path} agree, so the fault lies in something that they do not record."
    after = f", after {_shown(ours, at - 1)}" if at else ""
    sides = f"{names[0]} has {_shown(ours, at)}, and {names[1]} has {_shown(theirs, at)}"
    text = f"The logs part at {path}/{at}{after}: {sides}."
    text += logs.shift(frames[-1], at, names[1])
    earlier = next((frame.step for frame in frames[:-1] if logs.parting(frame) is not None), None)
    return text if earlier is None else f"{text} They already differ at step {earlier}."


class _Logs:
    """The suite's other rules still hold within a log, so that it can ignore each entry's line number."""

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

    def shift(self, frame: Frame, at: int, name: str) -> str:
        """Whether the logs run together again once a few entries of one are passed over."""
        ours, theirs = (entries[at:] for entries in self._comparable(frame))
        for count in range(1, _LOOKAHEAD + 1):
            for longer, shorter, verb in ((ours, theirs, "lacks"), (theirs, ours, "adds")):
                if shorter and self._shared_start(longer[count:], shorter) >= min(len(shorter), 3):
                    return f" {name} {verb} {count} {'entry' if count == 1 else 'entries'} there."
        return ""

    def _comparable(self, frame: Frame) -> tuple[list[Json], list[Json]]:
        ours, theirs = (self.entries(self._rules.comparable(side)) for side in (frame.expected, frame.actual))
        return ours or [], theirs or []

    def _shared_start(self, ours: list[Json], theirs: list[Json]) -> int:
        pairs = enumerate(zip(ours, theirs, strict=False))
        unequal = (at for at, pair in pairs if not self._scope.equal(*pair, {}))
        return next(unequal, min(len(ours), len(theirs)))


def _shown(entries: list[Json], at: int) -> str:
    text = compact(entries[at]) if at < len(entries) else "no more"
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"

"""A replay as the data that the page's script draws.

The steps are stored as patches, in gzipped chunks that each begin from a whole state, so that the page
unpacks only what is looked at. What counts as a difference is decided here, and never in the script.
"""

import base64
import gzip
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...core.alignment import id_field
from ...core.differences import Pair, item_noun
from ...core.equality import Rules
from ...core.report import Frame
from ...core.values import ABSENT, Json, encoded, pointer, same, walk
from .patches import patch

_STEPS_A_CHUNK = 250
_BYTES_A_CHUNK = 2**20


def timeline(frames: Iterable[Frame], rules: Rules, focus: int | None, limit: int) -> dict[str, Json]:
    """Past `limit` bytes, the chunks furthest from the step `focus`, or else from the end, are left out."""
    # Ignored fields stay on the page, as known differences do.
    rules = replace(rules, ignore=(), known=(*rules.known, *rules.ignore))
    lists: dict[str, Json] = {}
    chunks = deque(_chunks(frames, rules, lists))
    size = sum(len(chunk["data"]) for chunk in chunks)
    reached = sum(focus is None or chunk["first"] <= focus for chunk in chunks)
    before, after = max(0, reached - 1), len(chunks) - max(1, reached)
    while size > limit and (before or after):
        if before > after:
            size, before = size - len(chunks.popleft()["data"]), before - 1
        else:
            size, after = size - len(chunks.pop()["data"]), after - 1
    return {"chunks": list(chunks), "lists": lists}


def _chunks(frames: Iterable[Frame], rules: Rules, lists: dict[str, Json]) -> Iterator[dict[str, Json]]:
    chunk, state = None, ABSENT
    for frame in frames:
        chunk = chunk or _Chunk(state, frame.step)
        state = chunk.add(frame, rules)
        if len(chunk.steps) == 1 or chunk.differing == [len(chunk.steps) - 1]:
            lists |= _lists_with_ids(state)
        if chunk.is_full:
            yield chunk.to_json()
            chunk = None
    if chunk:
        lists |= _lists_with_ids(state)
        yield chunk.to_json()


class _Chunk:
    def __init__(self, state: Json, first: int) -> None:
        """`state` is the one before its first step."""
        self.steps: list[bytes] = []
        self.differing: list[int] = []
        self._first = self._last = first
        self._state = state
        self._base = encoded([] if state is ABSENT else [state])
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        return len(self.steps) == _STEPS_A_CHUNK or self._bytes > max(_BYTES_A_CHUNK, len(self._base))

    def add(self, frame: Frame, rules: Rules) -> Json:
        """Returns the state that the next step will be a patch of."""
        state = frame.actual if frame.expected is ABSENT else frame.expected
        step: dict[str, Json] = {"step": frame.step, "state": patch(self._state, state)}
        if frame.command is not ABSENT:
            step["command"] = frame.command
        if frame.expected is ABSENT or frame.actual is ABSENT:
            step["side"] = int(frame.expected is ABSENT)
        elif frame.actual is not state and not same(state, frame.actual):
            step["actual"] = patch(state, frame.actual)
            if (pair := Pair.of(state, frame.actual, rules)).differs:
                step["marks"] = list(_marks(pair))
                self.differing.append(len(self.steps))
        self.steps.append(encoded(step))
        self._bytes += len(self.steps[-1])
        self._state, self._last = state, frame.step
        return state

    def to_json(self) -> dict[str, Json]:
        text = b'{"base":%b,"steps":[%b]}' % (self._base, b",".join(self.steps))
        return {
            "first": self._first,
            "last": self._last,
            "count": len(self.steps),
            "differing": self.differing,
            "data": base64.b64encode(gzip.compress(text, compresslevel=4, mtime=0)).decode(),
        }


def _marks(pair: Pair) -> Iterator[list[Json]]:
    """Each place that is not alike: its kind, its path, its name in words, and any actual value."""
    if pair.move:
        yield ["moved", pair.move.path, pair.move.note]
    if same(pair.expected, pair.actual):
        return
    if pair.differs and (parts := list(pair.parts)):
        for part in parts:
            yield from _marks(part)
        return
    place = pair.difference
    kind = "allowed" if not pair.differs else "extra" if place.expected is ABSENT else "differs"
    yield [kind, place.path, place.note, *([] if place.actual is ABSENT else [place.actual])]


def _lists_with_ids(state: Json) -> dict[str, Json]:
    """By path, with `*` for an index: the field that tells a list's items apart, and what to call one."""
    return {
        pointer("*" if isinstance(key, int) else key for key in keys): [field, item_noun(keys)]
        for keys, part in walk(state)
        if isinstance(part, list) and (field := id_field(part, part))
    }

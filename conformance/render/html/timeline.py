"""A replay as the data that the page's script draws. `timeline.js` has the types.

The steps are stored as patches, in gzipped chunks that each begin from a whole state, so that the page
unpacks only what is looked at. What counts as a difference is decided here, and never in the script.
"""

import base64
import gzip
from collections import deque
from collections.abc import Iterable, Iterator

from ...core.alignment import id_field
from ...core.differences import Pair, item_noun
from ...core.equality import Rules
from ...core.failure import Frame
from ...core.values import ABSENT, Json, Keys, encoded, pointer, same
from .contrast import marked
from .patches import patch

_STEPS_A_CHUNK, _BYTES_A_CHUNK = 250, 2**20
"""A browser unpacks this much without a pause that a person would notice."""


def timeline(frames: Iterable[Frame], rules: Rules, focus: int | None, limit: int) -> dict[str, Json]:
    """The `chunks` of steps, and the `lists` whose items have ids.

    Past `limit` bytes, the chunks furthest from the step `focus`, or else from the end, are left out.
    """
    lists = _ListsWithIds()
    chunks = deque(_chunks(frames, rules, lists))
    size = sum(len(chunk["data"]) for chunk in chunks)
    reached = sum(focus is None or chunk["first"] <= focus for chunk in chunks)
    before, after = max(0, reached - 1), len(chunks) - max(1, reached)
    while size > limit and (before or after):
        if before > after:
            size, before = size - len(chunks.popleft()["data"]), before - 1
        else:
            size, after = size - len(chunks.pop()["data"]), after - 1
    return {"chunks": list(chunks), "lists": lists.found}


class _ListsWithIds:
    """Collects the lists whose items have an id at any step. The longest that a list gets tells its field."""

    def __init__(self) -> None:
        self.found: dict[str, tuple[str, str]] = {}
        """By path, with `*` for any number: the field that tells the items apart, and what to call one."""
        self._lengths: dict[Keys, int] = {}

    def look(self, value: Json, seen: Json, keys: Keys = ()) -> None:
        """Look through a value, except for the parts that are as they were in one already `seen`."""
        if type(value) is dict:
            others = seen if type(seen) is dict else {}
            for key, part in value.items():
                if type(part) in (dict, list) and part != others.get(key):
                    self.look(part, others.get(key), (*keys, "*" if key.isdecimal() else key))
        elif type(value) is list:
            if len(value) > self._lengths.get(keys, 0) and (field := id_field(value, value)):
                self._lengths[keys] = len(value)
                self.found[pointer(keys)] = field, item_noun(keys)
            olds = iter(seen if type(seen) is list else ())
            for part in value:
                if part != (old := next(olds, None)):
                    self.look(part, old, (*keys, "*"))


def _chunks(frames: Iterable[Frame], rules: Rules, lists: _ListsWithIds) -> Iterator[dict[str, Json]]:
    chunk, last = _Chunk(rules, None), Frame(0)
    for frame in frames:
        if chunk.is_full:
            yield chunk.to_json()
            chunk = _Chunk(rules, last)
        chunk.add(frame)
        lists.look(frame.expected, last.expected)
        if frame.actual is not frame.expected:
            lists.look(frame.actual, last.actual if frame.expected is ABSENT else frame.expected)
        last = frame
    if chunk.numbers:
        yield chunk.to_json()


class _Chunk:
    """Steps that are packed together. It repeats the step before its first, to tell what that one changed."""

    def __init__(self, rules: Rules, before: Frame | None) -> None:
        self.numbers: list[int] = []
        self._rules = rules
        self._state: Json = ABSENT
        self._differing: list[int] = []
        self._steps = [encoded(self._step(before))] if before else []
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        # A large state is stored whole once a chunk, so its chunk holds at least as much again in patches.
        room = max(_BYTES_A_CHUNK, 2 * len(self._steps[0])) if self._steps else _BYTES_A_CHUNK
        return len(self.numbers) == _STEPS_A_CHUNK or self._bytes > room

    def add(self, frame: Frame) -> None:
        step = self._step(frame)
        if "differs" in step.get("verdict", ()):
            self._differing.append(len(self.numbers))
        self.numbers.append(frame.step)
        self._steps.append(encoded(step))
        self._bytes += len(self._steps[-1])

    def _step(self, frame: Frame) -> dict[str, Json]:
        state = frame.actual if frame.expected is ABSENT else frame.expected
        step: dict[str, Json] = {"number": frame.step, "state": patch(self._state, state)}
        self._state = state
        if frame.command is not ABSENT:
            step["command"] = frame.command
        if frame.expected is ABSENT or frame.actual is ABSENT:
            step["side"] = int(frame.expected is ABSENT)
        elif frame.actual is not state and not same(state, frame.actual):
            step["actual"] = patch(state, frame.actual)
            pair = Pair.of(state, frame.actual, self._rules)
            step["verdict"] = _verdict(pair, unordered=bool(self._rules.unordered))
        return step

    def to_json(self) -> dict[str, Json]:
        text = b"[%b]" % b",".join(self._steps)
        return {
            "first": self.numbers[0],
            "last": self.numbers[-1],
            "count": len(self.numbers),
            "differing": self._differing,
            "data": base64.b64encode(gzip.compress(text, compresslevel=4, mtime=0)).decode(),
        }


def _verdict(pair: Pair, *, unordered: bool) -> dict[str, Json]:
    """What differs at a place or within it, and how its lists are lined up.

    What is unequal and not marked here is allowed to differ. Only `unordered` lists need lining up there.
    """
    verdict: dict[str, Json] = {"moved": pair.move.note} if pair.move else {}
    if not (pair.differs or (unordered and not same(pair.expected, pair.actual))):
        return verdict
    parts = {_key(part): found for part in pair.parts if (found := _verdict(part, unordered=unordered))}
    if parts:
        verdict["parts"] = parts
    if any(link.expected != link.actual for link in pair.links):
        verdict["links"] = [[None if at is None else str(at) for at in link[:2]] for link in pair.links]
    if pair.differs:
        verdict["differs"] = True
        if not parts and (note := pair.difference.note):
            verdict["note"] = note
        if isinstance(pair.expected, str) and isinstance(pair.actual, str):
            verdict["texts"] = [text._asdict() for text in marked(pair.expected, pair.actual)]
    return verdict


def _key(part: Pair) -> str:
    key = part.keys[-1]
    return f"+{key}" if isinstance(key, int) and part.expected is ABSENT else str(key)

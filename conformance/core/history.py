"""The steps of a long replay, kept compressed for an HTML report."""

import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

from .failure import Frame
from .values import Json, decoded, encoded

MAX_STEPS = 100_000  # With `MAX_BYTES`, this keeps the page to what a browser can open.
MAX_BYTES = 256 * 2**20
"""The limit on the states as JSON. A state that both sides share counts once."""

_BYTES_PAST_A_FAILURE = 16 * 2**20
"""A lower limit, since two states that differ take far longer to line up than two that agree."""


class History:
    """The frames of a replay. Past the limits it drops the oldest or, after a failure, takes no more."""

    def __init__(self) -> None:
        self._packed: deque[tuple[int, int, bytes]] = deque()
        """For each frame, its step, its size, and itself compressed."""
        self._bytes = 0
        self._room: tuple[int, int] | None = None

    def mark_failure(self) -> None:
        """Note that the latest frame failed, so that it stays with the frames around it."""
        self._room = self._room or (MAX_STEPS // 2, _BYTES_PAST_A_FAILURE)

    @property
    def is_full(self) -> bool:
        """Whether it has all the frames after a failure that it will take."""
        return self._room is not None and min(self._room) <= 0

    def add(self, frame: Frame) -> None:
        """Append the next step."""
        if self.is_full:
            return
        fields = frame.to_json()
        if "actual" in fields and "expected" in fields and encoded(frame.expected) == encoded(frame.actual):
            fields["both"] = fields.pop("actual")
            del fields["expected"]
        text = encoded(fields)
        self._packed.append((frame.step, len(text), zlib.compress(text, level=1)))
        self._bytes += len(text)
        if self._room:
            self._room = self._room[0] - 1, self._room[1] - len(text)
        while len(self._packed) > MAX_STEPS or (self._bytes > MAX_BYTES and len(self._packed) > 1):
            self._bytes -= self._packed.popleft()[1]

    def converted(self, convert: Callable[[Json], Json]) -> "History":
        """The same steps, with each state in another form."""
        history = History()
        for frame in self:
            history.add(replace(frame, expected=convert(frame.expected), actual=convert(frame.actual)))
        history._room = self._room
        return history

    def holds(self, step: int) -> bool:
        """Whether a step is among those kept."""
        return bool(self._packed) and self._packed[0][0] <= step <= self._packed[-1][0]

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[Frame]:
        for _, _, packed in self._packed:
            fields = decoded(zlib.decompress(packed))
            if "both" in fields:
                fields["expected"] = fields["actual"] = fields.pop("both")
            yield Frame(**fields)

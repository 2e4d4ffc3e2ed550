"""Lists of states that stay JSON text until they are read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self, overload

import msgspec

from .parsing import may_have_lost, reread
from .values import Json, encoded, same

Text = msgspec.Raw
"""One state's JSON. It may be a view of the whole reply, so `copy` one that is to be kept."""

decode = msgspec.json.Decoder(float_hook=float).decode
"""The value of a `Text`. The hook reads 1e999 as infinity, since it is too late to refuse the reply."""


class States(Sequence[Json]):
    """A list of states, each decoded when it is first read.

    Decoding a state costs more than playing a command. Two that have the same text are equal without it.
    """

    def __init__(self, texts: list[Text] | None = None) -> None:
        self.texts = texts or []
        self._decoded: dict[int, Json] = {}

    @classmethod
    def of(cls, states: Sequence[Json]) -> "States":
        """Any list of states as `States`."""
        return states if isinstance(states, States) else cls([Text(encoded(state)) for state in states])

    def __len__(self) -> int:
        return len(self.texts)

    @overload
    def __getitem__(self, index: int) -> Json: ...

    @overload
    def __getitem__(self, index: slice) -> Self: ...

    def __getitem__(self, index: int | slice) -> Json:
        if isinstance(index, slice):
            return type(self)(self.texts[index])
        text = self.texts[index]
        index %= len(self.texts)
        if index not in self._decoded:
            self._decoded[index] = decode(text)
        return self._decoded[index]

    def __iter__(self) -> Iterator[Json]:
        """Decode each state without keeping it, so that a long game is never in memory as objects."""
        return map(decode, self.texts)

    def extend(self, other: "States") -> None:
        """Append another list's states, and drop the decoded copies of the earlier ones."""
        self._decoded = {len(self) + index: state for index, state in other._decoded.items()}
        self.texts += other.texts


def unlike_pairs(a: Sequence[Json], b: Sequence[Json]) -> Iterator[tuple[int, tuple[Json, Json]]]:
    """The pairs of states that may differ, with their index. Those that are spelt alike are not decoded."""
    if isinstance(a, States) and isinstance(b, States):
        pairs = enumerate(zip(a.texts, b.texts, strict=True)) if a.texts != b.texts else ()
        return ((index, pair) for index, texts in pairs if (pair := _unlike(*texts)))
    if type(a) is type(b) and same(a, b):
        return iter(())
    return enumerate(zip(_in_full(a), _in_full(b), strict=True))


def _unlike(ours: Text, theirs: Text) -> tuple[Json, Json] | None:
    if ours == theirs:
        return None
    (a, a_written), (b, b_written) = _read(ours), _read(theirs)
    return None if a_written == b_written and a == b else (a, b)


def _in_full(states: Sequence[Json]) -> Iterable[Json]:
    return (_read(text)[0] for text in states.texts) if isinstance(states, States) else states


def _read(text: Text) -> tuple[Json, bytes]:
    """A state with all that could make it differ from another, and its text with the keys in order."""
    state, sent = decode(text), bytes(text)
    written = encoded(state, sort=True)
    if may_have_lost(sent, written):
        return reread(sent, keep_repeats=True, keep_digits=True), sent
    return state, written

"""Giving every vector a result for every implementation, and summing those up as a board."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ..core.board import Board, Group, Part, Score
from ..core.failure import Failure
from ..core.thrown import without_numbers
from ..core.values import ABSENT, keys_of, lookup, pointer, sorted_line
from ..corpus.store import Vector
from .comparator import Comparator
from .mismatch import Mismatch
from .vectors import Saves, check_every_step, check_untraced


@dataclass(frozen=True)
class Mark:
    """What one implementation made of one vector."""

    vector: Vector
    passed: bool
    mismatch: Mismatch | None = None
    known: bool = False
    """Whether the vector is among the implementation's known failures."""

    @property
    def agreed(self) -> int:
        """A breakdown or a refusal gives no states, so none of its steps agree."""
        if self.passed:
            return _steps(self.vector)
        return (self.mismatch.symptom.step or 0) if self.mismatch else 0


@dataclass
class MarkSheet:
    """The marks of one suite's vectors. They are entered as they come, so an interruption loses none."""

    vectors: Sequence[Vector] = ()
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)
    """By implementation, and then by the vector's id."""
    saves: dict[str, Saves] = field(default_factory=dict)

    def mark(self, comparator: Comparator, vector: Vector, is_known: Callable[[str], bool]) -> None:
        """Run a vector on all. A breakdown in it fails that vector, and does not count towards giving up."""
        names, seen, faults = comparator.active, len(comparator.mismatches), comparator.faults.copy()
        # Only one who has failed already is hurried, so that no verdict depends on the short limit.
        with comparator.hurrying(filter(self.failed, names)):
            passed, self.saves[vector.id] = check_every_step(comparator, vector)
            passed = check_untraced(comparator, vector, passed, prefixes=True)
        found, comparator.mismatches[seen:] = comparator.mismatches[seen:], []
        for name in names:
            connection, known = comparator.connections[name], is_known(name)
            own = [mismatch for mismatch in found if mismatch.implementation == name]
            mark = Mark(vector, name in passed, next(iter(own), None), known)
            self.marks.setdefault(name, {})[vector.id] = mark
            comparator.mismatches.extend([] if known else own)
            if known or not (connection.channel.lost or any(map(_is_beyond_its_case, own))):
                comparator.faults[name] = faults[name]
        comparator.tally.ran.update(names)
        comparator.tally.cases += 1
        comparator.tally.refused += vector.error is not None
        comparator.tally.commands += len(vector.changes)

    def passers(self, vector: Vector) -> set[str]:
        """The implementations that have passed a vector."""
        return {name for name, marks in self.marks.items() if vector.id in marks and marks[vector.id].passed}

    def failed(self, name: str) -> list[Mismatch]:
        """How an implementation failed each vector, but for its known failures."""
        return [one.mismatch for one in self.marks.get(name, {}).values() if one.mismatch and not one.known]

    def examples(self, name: str, groups: int, each: int) -> list[Mismatch]:
        """The shortest few failures of each of the largest groups that are not known failures."""
        largest = [marks for marks in self._grouped(name) if not marks[0].known][:groups]
        return [mark.mismatch for marks in largest for mark in marks[:each] if mark.mismatch]

    def board(self, name: str, by: Sequence[str] = ()) -> Board:
        """`by` are JSON Pointers into the config, each of which splits the score by its values."""
        split = [part for path in by for part in self._split(name, path)]
        return Board(self._score(name, self.vectors), [*map(_group, self._grouped(name))], split)

    def _score(self, name: str, vectors: Iterable[Vector]) -> Score:
        marks = (self.marks[name].get(vector.id) or Mark(vector, False) for vector in vectors)
        return sum((Score(1, int(one.passed), _steps(one.vector), one.agreed) for one in marks), Score())

    def _split(self, name: str, path: str) -> list[Part]:
        alike: dict[str, list[Vector]] = {}
        for vector in self.vectors:
            value = lookup(vector.case.config, path)
            alike.setdefault("" if value is ABSENT else sorted_line(value), []).append(vector)
        parts = [
            Part(path, lookup(some[0].case.config, path), self._score(name, some)) for some in alike.values()
        ]
        return sorted(parts, key=lambda one: (0, one.value) if _is_a_number(one) else (1, str(one.value)))

    def _grouped(self, name: str) -> list[list[Mark]]:
        groups: dict[object, list[Mark]] = {}
        for mark in sorted(self.marks.get(name, {}).values(), key=_commands_to_fail):
            if mark.mismatch:
                groups.setdefault((mark.known, _likeness(mark.mismatch.symptom)), []).append(mark)
        return sorted(groups.values(), key=len, reverse=True)


def _steps(vector: Vector) -> int:
    return len(vector.changes) + 1


def _is_a_number(part: Part) -> bool:
    return isinstance(part.value, int | float)


def _is_beyond_its_case(mismatch: Mismatch) -> bool:
    """Whether any other vector would fare the same, as when the adapter no longer starts."""
    seen = mismatch.symptom
    return seen.case is None or (seen.kind == "timeout" and not seen.hung)


def _commands_to_fail(mark: Mark) -> int:
    step = mark.mismatch.symptom.step if mark.mismatch else None
    return len(mark.vector.case.commands) if step is None else step


def _fields(failure: Failure) -> list[str]:
    return sorted({pointer(keys_of(path)[:1]) for path in failure.paths})


def _likeness(failure: Failure) -> tuple[str, ...]:
    return failure.kind, *(_fields(failure) or [without_numbers(failure.exception or failure.message)])


def _group(marks: Sequence[Mark]) -> Group:
    assert marks[0].mismatch
    seen, ids = marks[0].mismatch.symptom, [mark.vector.id for mark in marks]
    return Group(seen.kind, _fields(seen), seen.exception or seen.message, seen.step, ids, marks[0].known)

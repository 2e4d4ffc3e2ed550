"""The draws that a suite's vectors hold, for a replaying port in a run that starts no reference."""

from collections.abc import Sequence
from functools import cached_property

from ..core.cases import Case
from ..core.draws import Draws
from ..core.errors import InputError
from ..core.values import compact
from ..project.suite import Suite
from .store import Vector, read_vectors


class StoredDraws:
    """A source of draws for any case that is a vector, or the beginning of one."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite

    def __call__(self, cases: Sequence[Case]) -> list[Draws]:
        return [self._vector_of(case).draws for case in cases]

    def _vector_of(self, case: Case) -> Vector:
        for vector in self._by_start.get(_start(case), ()):
            if compact(vector.case.commands[: len(case.commands)]) == compact(case.commands):
                return vector
        raise InputError(
            f"no vector of {case.suite} holds the draws of this case", "Leave out --vectors-only."
        )

    @cached_property
    def _by_start(self) -> dict[str, list[Vector]]:
        vectors: dict[str, list[Vector]] = {}
        for vector in read_vectors(self._suite):
            vectors.setdefault(_start(vector.case), []).append(vector)
        return vectors


def _start(case: Case) -> str:
    """A case's config and seed as text. Key order and spelling count, since a vector may test just those."""
    return compact([case.config, case.seed])

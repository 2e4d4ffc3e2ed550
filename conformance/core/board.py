"""How far an implementation agrees with a suite's vectors, and in which ways it does not."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from operator import add
from typing import Self

from .values import ABSENT, Json


@dataclass(frozen=True)
class Score:
    """Counts of vectors and of their steps. The set-up is a step, and so is a refusal."""

    total: int = 0
    passed: int = 0
    steps: int = 0
    agreed: int = 0
    """The steps before each vector's first difference."""

    def __add__(self, other: "Score") -> "Score":
        return Score(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True)
class Part:
    """The score of the vectors whose configs have one value, or none, at a JSON Pointer."""

    path: str
    value: Json
    score: Score

    def to_json(self) -> dict[str, Json]:
        value = {} if self.value is ABSENT else {"value": self.value}
        return {"path": self.path, **value, "vectors": asdict(self.score)}

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(fields["path"], fields.get("value", ABSENT), Score(**fields["vectors"]))


@dataclass(frozen=True)
class Group:
    """Vectors that fail alike: in the same top-level fields, or with the same message."""

    kind: str
    paths: Sequence[str]
    message: str
    """What the first vector does."""
    step: int | None
    """Where the first vector goes wrong, if that is known."""
    vectors: Sequence[str]
    """The vectors' ids. The one that goes wrong soonest is first."""
    known: bool = False
    """Whether the implementation's `known-failures` name them."""

    def to_json(self) -> dict[str, Json]:
        return asdict(self) | {"paths": [*self.paths], "count": len(self.vectors), "vectors": [*self.vectors]}

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(*(fields[name] for name in ("kind", "paths", "message", "step", "vectors", "known")))


@dataclass(frozen=True)
class Board:
    """One implementation's score on the vectors of one suite, with the failing ones in groups."""

    score: Score
    groups: Sequence[Group] = ()
    """The groups of failing vectors, the largest first."""
    split: Sequence[Part] = ()
    mended: Sequence[str] = ()
    """The ids of the vectors that pass, and failed when they were last run."""
    broken: Sequence[str] = ()

    def to_json(self) -> dict[str, Json]:
        """The board as fields of a result. Its groups go in the report's own `groups`."""
        return {
            "vectors": asdict(self.score),
            "split": [part.to_json() for part in self.split],
            "mended": list(self.mended),
            "broken": list(self.broken),
        }

    @classmethod
    def from_json(cls, result: Json, groups: Sequence[Json]) -> Self:
        return cls(
            Score(**result["vectors"]),
            tuple(map(Group.from_json, groups)),
            tuple(map(Part.from_json, result.get("split", ()))),
            tuple(result.get("mended", ())),
            tuple(result.get("broken", ())),
        )

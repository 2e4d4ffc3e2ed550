"""A failure: what an implementation did wrong, with its cause and the steps that lead to it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import Enum
from typing import Literal, Self, TypeAlias

from .cases import Case
from .coverage import Suspect, suspect_from_json
from .equality import EXACT, Rules
from .thrown import exception_in
from .values import ABSENT, Difference, Json

ENDLESS = ", a possible endless loop"
"""In the message of an adapter that had started, and did not answer a case in time."""
IN_THE_CASE = "; the case below "
"""In the message of a recorded match that was shrunk, between what the match and the small case do."""

Kind: TypeAlias = Literal["divergence", "crash", "timeout", "protocol", "invariant", "nondeterminism"]
Aspect: TypeAlias = Literal["state", "digest", "error", "moves", "draws"]


class Baseline(Enum):
    """Where an expected result came from, when it is not another implementation's."""

    VECTOR = "vector"
    HAND_WRITTEN = "hand-written"
    FIRST_RUN = "first run"
    TRACED = "traced"
    RECORDING = "recording"


@dataclass(frozen=True)
class Cause:
    """The diagnosis of a failure. With `family`, the evidence shows only what kind of fault it is."""

    id: str
    title: str
    evidence: str
    fix: str
    family: bool = False


@dataclass(frozen=True)
class Frame:
    """One step of a replay. A side that has no state there, or a step with no command, is `ABSENT`."""

    step: int
    command: Json = ABSENT
    expected: Json = ABSENT
    actual: Json = ABSENT

    def to_json(self) -> dict[str, Json]:
        return _present(self)


@dataclass(frozen=True)
class Failure:
    """One way in which an implementation did not conform, with all that is needed to see it again."""

    implementation: str
    suite: str
    kind: Kind
    message: str
    """One line that says what happened, such as "diverges at step 2"."""
    aspect: Aspect | None = None
    case: Case | None = None
    step: int | None = None
    differences: tuple[Difference, ...] = ()
    """Places in the state or, at the empty path, two digests, errors or draws, or moves that a side lacks."""
    against: str | Baseline = ""
    """The name of the implementation or log that gave the expected side, or else its `Baseline`."""
    frames: tuple[Frame, ...] = ()
    """The steps that lead to the failure, or the last of them where there are many."""
    cause: Cause | None = None
    suspects: tuple[Suspect, ...] | None = None
    """Where to look, the likeliest first: empty if nothing stood out, and `None` if nobody looked."""
    hint: str = ""
    stderr: str = ""
    origin: str = ""
    """The vector's id, or the check that found it."""
    shrunk_from: int | None = None
    """The number of commands before shrinking."""
    file: str = ""
    reproduce: str = ""
    rules: Rules = EXACT
    """What counted as equal."""
    tick: int | None = None
    """The first tick at which a recorded match went wrong. `origin` is then its file."""
    log: Difference | None = None
    """For a suite that names a log, the first entry that differs at `step`. Its note says it in words."""
    history: Iterable[Frame] = field(default=(), compare=False)
    """For a page, all the steps around the failure, where `frames` has too few. It is not in the JSON."""
    match: Iterable[Frame] = field(default=(), compare=False)
    """For a page, the recorded match around `tick`, with each frame numbered by its tick. Not in the JSON."""

    @property
    def paths(self) -> list[str]:
        """The JSON Pointers at which the states differ."""
        places = () if self.aspect in ("digest", "error", "moves", "draws") else self.differences
        return list(dict.fromkeys(place.path for place in places))

    @property
    def exception(self) -> str:
        """For a crash, the exception that ended the adapter, if its standard error shows one."""
        return exception_in(self.stderr) if self.kind == "crash" else ""

    @property
    def hung(self) -> bool:
        """Whether the adapter started and then did not answer a case in time."""
        return self.kind == "timeout" and ENDLESS in self.message

    @property
    def expected_side(self) -> str:
        """What a report calls the expected side."""
        return self.against.value if isinstance(self.against, Baseline) else self.against

    def to_json(self) -> dict[str, Json]:
        return {
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
            "against": self.expected_side,
            "case": self.case and self.case.to_json(),
            "paths": self.paths,
            "cause": self.cause and asdict(self.cause),
            "shrunkFrom": self.shrunk_from,
            "differences": [_difference_json(place) for place in self.differences],
            "frames": [frame.to_json() for frame in self.frames],
            "rules": self.rules.to_json(),
            "tick": self.tick,
            "log": self.log and _difference_json(self.log),
            **({} if self.suspects is None else {"suspects": [asdict(one) for one in self.suspects]}),
        }

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(
            **{name: fields[name] for name in _PLAIN_FIELDS},
            against=_BASELINES.get(fields["against"], fields["against"]),
            case=fields["case"] and Case.from_json(fields["case"]),
            cause=fields["cause"] and Cause(**fields["cause"]),
            suspects=tuple(map(suspect_from_json, fields["suspects"])) if "suspects" in fields else None,
            shrunk_from=fields["shrunkFrom"],
            differences=tuple(map(_difference, fields["differences"])),
            frames=tuple(Frame(**frame) for frame in fields["frames"]),
            rules=Rules.from_json(fields.get("rules", {})),
            tick=fields.get("tick"),
            log=fields.get("log") and _difference(fields["log"]),
        )


_BASELINES = {baseline.value: baseline for baseline in Baseline}
_PLAIN_FIELDS = (
    *("implementation", "suite", "kind", "aspect", "step", "message"),
    *("hint", "stderr", "origin", "file", "reproduce"),
)


def _present(record: Difference | Frame) -> dict[str, Json]:
    return {name: value for name, value in vars(record).items() if value is not ABSENT}


def _difference_json(place: Difference) -> dict[str, Json]:
    fields = _present(place)
    extras = {"note": fields.pop("note") or None, "movedTo": fields.pop("moved_to")}
    return fields | {name: value for name, value in extras.items() if value is not None}


def _difference(fields: Json) -> Difference:
    expected, actual = fields.get("expected", ABSENT), fields.get("actual", ABSENT)
    return Difference(fields["path"], expected, actual, fields.get("note", ""), fields.get("movedTo"))

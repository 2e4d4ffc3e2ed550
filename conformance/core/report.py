"""The report, which every command returns and every output format is made from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import Enum
from typing import Literal, Self, TypeAlias

from .account import Account, Omission
from .board import Board
from .cases import Case
from .coverage import Coverage, FileCoverage, Share, Suspect, suspect_from_json
from .equality import EXACT, Rules
from .forgiveness import Forgiven
from .reach import Reach
from .thrown import exception_in
from .values import ABSENT, Difference, Json

FORMAT = 1
PAGE_DATA_ID = "conformance-report"
"""Names the element of an HTML report that holds its failures as JSON."""
ENDLESS = ", a possible endless loop"
"""In the message of an adapter that had started, and did not answer a case in time."""
IN_THE_CASE = "; the case below "
"""In the message of a recorded match that was shrunk, between what the match and the small case do."""

Kind: TypeAlias = Literal["divergence", "crash", "timeout", "protocol", "invariant", "nondeterminism"]
Aspect: TypeAlias = Literal["state", "digest", "error", "moves", "draws"]
Status: TypeAlias = Literal["passed", "partial", "failed", "skipped", "not-offered", "incomplete"]
StageName: TypeAlias = Literal["vectors", "repeatability", "rollback", "fuzz", "invariants"]
Verdict: TypeAlias = Literal["passed", "partial", "failed", "incomplete", "unchecked"]


class Baseline(Enum):
    """Where an expected result came from, when it is not another implementation's."""

    VECTOR = "vector"
    HAND_WRITTEN = "hand-written"
    FIRST_RUN = "first run"
    TRACED = "traced"
    RECORDING = "recording"


class Detail(str):
    """A note that asks nothing of the user, so that the terminal shows it only with `--verbose`."""

    __slots__ = ()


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
    """Where to look, the likeliest first. It is empty if nothing stood out, and `None` if nobody looked."""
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


@dataclass(frozen=True)
class Result:
    """How one implementation did on one suite."""

    implementation: str
    suite: str
    status: Status
    cases: int = 0
    note: str = ""
    board: Board | None = None
    """From `certify`, for an implementation that ran the vectors."""
    code: Share | None = None
    """From `certify`, how much of the implementation's code for this suite ran."""

    def to_json(self) -> dict[str, Json]:
        fields = {name: getattr(self, name) for name in _RESULT_FIELDS}
        fields |= {"code": self.code._asdict()} if self.code else {}
        return fields | (self.board.to_json() if self.board else {})

    def groups_json(self) -> list[Json]:
        """Its groups of failing vectors, for the report's `groups`."""
        cell = {"implementation": self.implementation, "suite": self.suite}
        return [cell | group.to_json() for group in (self.board.groups if self.board else ())]

    @classmethod
    def from_json(cls, fields: Json, groups: Iterable[Json]) -> Self:
        """`groups` are those of the whole report."""
        own = [
            one for one in groups if all(one[name] == fields[name] for name in ("implementation", "suite"))
        ]
        board = Board.from_json(fields, own) if "vectors" in fields else None
        code = Share(**fields["code"]) if "code" in fields else None
        return cls(
            **{name: fields[name] for name in _RESULT_FIELDS if name in fields}, board=board, code=code
        )

    def unfinished(self) -> Self:
        """The result with any pass turned into "incomplete"."""
        return replace(self, status="incomplete") if self.status in ("passed", "partial") else self


_RESULT_FIELDS = ("implementation", "suite", "status", "cases", "note")


@dataclass(frozen=True)
class Stage:
    """One of the checks of `certify`, as far as it ran on one suite."""

    suite: str
    check: StageName
    cases: int
    implementations: Sequence[str]


@dataclass(frozen=True)
class Check:
    """A result with its failures, as one test for JUnit or pytest."""

    result: Result
    failures: tuple[Failure, ...] = ()

    @property
    def outcome(self) -> Literal["pass", "failure", "error", "skipped"]:
        """The test's outcome. A partial pass is "skipped", since test runners have no word for it."""
        if self.failures or self.result.status == "failed":
            return "failure"
        if self.result.status == "incomplete":
            return "error"
        return "pass" if self.result.status == "passed" else "skipped"


@dataclass(frozen=True)
class Report:
    """What a command checked and what it found."""

    command: str
    complete: bool = True
    interrupted: bool = False
    cases: int = 0
    refused: int = 0
    commands: int = 0
    results: tuple[Result, ...] = ()
    failures: tuple[Failure, ...] = ()
    versions: Mapping[str, str] = field(default_factory=dict)
    """The harness's version under "conformance", and what each adapter says of itself."""
    spec: Mapping[str, str] = field(default_factory=dict)
    """The hash of each suite's schemas."""
    references: Mapping[str, str] = field(default_factory=dict)
    """The name of each suite's reference in this run."""
    stages: tuple[Stage, ...] = ()
    reach: Mapping[str, Reach] = field(default_factory=dict)
    """How far the commands went, for each suite that was played."""
    coverage: Mapping[str, Coverage] = field(default_factory=dict)
    """From `certify`, by implementation: the lines that the vectors and a sample of the other games ran."""
    ignored: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By suite, the paths that were left out of every comparison."""
    forgiven: tuple[Forgiven, ...] = ()
    account: Account = field(default_factory=Account)
    """What the run was given and did not compare. `leaving_out` adds to it."""
    seed: int | None = None
    notes: tuple[str, ...] = ()
    """Sentences that the renderings show below the table."""
    warnings: tuple[str, ...] = ()
    """Sentences about how far a pass goes. Anything that was given and not compared is in `account`."""
    frames: Iterable[Frame] = ()
    """For `replay` and `diff`, the steps to show when nothing failed. They are not part of the JSON."""
    rules: Rules = EXACT
    """What counted as equal in those steps."""
    extra: Mapping[str, Json] = field(default_factory=dict)
    """Fields that one command adds to the JSON, such as `states` or `mutants`."""

    def leaving_out(self, *omissions: Omission) -> Self:
        """The report with these in its account. Without an excuse, whoever they bear on has not passed."""
        account = self.account.entering(*omissions)
        unexcused = account.unexcused
        results = (
            result.unfinished()
            if any(one.bears_on(result.implementation, result.suite) for one in unexcused)
            else result
            for result in self.results
        )
        return replace(
            self, account=account, results=tuple(results), complete=self.complete and not unexcused
        )

    @property
    def verdict(self) -> Verdict:
        """The judgement that the exit status, the headline and the badge all give."""
        statuses = {result.status for result in self.results}
        if self.failures or "failed" in statuses:
            return "failed"
        if self._cut_short or not self.complete:
            return "incomplete"
        if not statuses & {"passed", "partial"}:
            return "unchecked"
        checked = {result.suite for result in self.results if result.status == "passed"}
        unchecked = {result.suite for result in self.results if result.status == "skipped"} - checked
        return "partial" if unchecked or "partial" in statuses else "passed"

    @property
    def ok(self) -> bool:
        """Whether something passed, nothing failed, and only a bound that the user set cut the run short."""
        passed = any(result.status in ("passed", "partial") for result in self.results)
        return passed and self.verdict != "failed" and not self._cut_short

    @property
    def vectors_only(self) -> bool:
        """Whether the run had `--vectors-only`."""
        return any(one.kind == "checks" for one in self.account.omissions)

    @property
    def _cut_short(self) -> bool:
        unfinished = any(result.status == "incomplete" for result in self.results)
        return self.interrupted or unfinished or bool(self.account.unexcused)

    @property
    def checks(self) -> list[Check]:
        """The report as tests, for JUnit and pytest. One fails or errs exactly when it is not `ok`."""
        # A failure with no cell in the table must still show, or CI would be green.
        cells = {
            (f.implementation, f.suite): Result(f.implementation, f.suite, "failed") for f in self.failures
        }
        cells |= {(result.implementation, result.suite): result for result in self.results}
        checks = [
            Check(result, tuple(f for f in self.failures if (f.implementation, f.suite) == cell))
            for cell, result in cells.items()
        ]
        if self.ok or any(check.outcome in ("failure", "error") for check in checks):
            return checks
        reasons = [one.problem for one in self.account.unexcused] or self.notes
        why = "interrupted" if self.interrupted else " ".join(reasons) or "nothing was compared"
        return [*checks, Check(Result("conformance", self.command, "incomplete", note=why))]

    def to_json(self) -> dict[str, Json]:
        return {
            "format": FORMAT,
            "ok": self.ok,
            **{name: getattr(self, name) for name in _REPORT_FIELDS},
            "references": dict(self.references),
            "stages": [asdict(one) | {"implementations": [*one.implementations]} for one in self.stages],
            "reach": {suite: reach.to_json() for suite, reach in self.reach.items()},
            "coverage": {
                name: {path: file.to_json() for path, file in files.items()}
                for name, files in self.coverage.items()
            },
            "ignored": {suite: list(paths) for suite, paths in self.ignored.items()},
            "forgiven": [asdict(one) for one in self.forgiven],
            **self.account.to_json(),
            **self.extra,
            "notes": list(self.notes),
            "warnings": list(self.warnings),
            "results": [result.to_json() for result in self.results],
            "groups": [group for result in self.results for group in result.groups_json()],
            "failures": [failure.to_json() for failure in self.failures],
        }

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        known = cls("").to_json()
        return cls(
            **{name: fields[name] for name in _REPORT_FIELDS},
            references=fields.get("references", {}),
            stages=tuple(Stage(**stage) for stage in fields.get("stages", ())),
            reach={suite: Reach.from_json(reach) for suite, reach in fields.get("reach", {}).items()},
            coverage={
                name: {path: FileCoverage.from_json(file) for path, file in files.items()}
                for name, files in fields.get("coverage", {}).items()
            },
            ignored={suite: tuple(paths) for suite, paths in fields.get("ignored", {}).items()},
            forgiven=tuple(Forgiven(**one) for one in fields.get("forgiven", ())),
            account=Account.from_json(fields),
            notes=tuple(fields["notes"]),
            warnings=tuple(fields.get("warnings", ())),
            results=tuple(Result.from_json(result, fields.get("groups", ())) for result in fields["results"]),
            failures=tuple(Failure.from_json(failure) for failure in fields["failures"]),
            extra={name: value for name, value in fields.items() if name not in known},
        )


_REPORT_FIELDS = (
    "complete",
    "interrupted",
    "command",
    "cases",
    "refused",
    "commands",
    "seed",
    "versions",
    "spec",
)

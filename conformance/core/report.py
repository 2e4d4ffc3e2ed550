"""The report, which every command returns and every output format is made from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, Self, TypeAlias

from .account import Account, Omission
from .board import Board
from .coverage import Coverage, FileCoverage, Share
from .equality import EXACT, Rules
from .failure import Failure, Frame
from .forgiveness import Forgiven
from .reach import Reach
from .values import Json

FORMAT = 1  # Raised only for a change that an older harness would misread.
PAGE_DATA_ID = "conformance-report"
"""Names the element of an HTML report that holds its failures as JSON."""

Status: TypeAlias = Literal["passed", "partial", "failed", "skipped", "not-offered", "incomplete"]
StageName: TypeAlias = Literal["vectors", "repeatability", "rollback", "fuzz", "invariants"]
Verdict: TypeAlias = Literal["passed", "partial", "failed", "incomplete", "unchecked"]


class Detail(str):
    """A note that asks nothing of the user, so that the terminal shows it only with `--verbose`."""

    __slots__ = ()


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
        """The board's groups of failing vectors, as items of the report's `groups`."""
        cell = {"implementation": self.implementation, "suite": self.suite}
        return [cell | group.to_json() for group in (self.board.groups if self.board else ())]

    @classmethod
    def from_json(cls, fields: Json, groups: Iterable[Json]) -> Self:
        """The result in one item of `results`, with its own share of the whole report's `groups`."""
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
        """The report with more omissions. One without an excuse makes the results it bears on incomplete."""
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

"""What a run of mutants found, as a report."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.cases import Case
from ...core.report import Report, Result, Status
from ...core.values import Json
from ...render.mutants import percentage
from ...render.wording import counted
from .operators import Mutant
from .scope import MutationScope, Target
from .trials import Verdict


@dataclass(frozen=True)
class MutantResult:
    """What the vectors made of one mutant."""

    target: Target
    mutant: Mutant
    verdict: Verdict
    case: Case | None = None
    """For a survivor, a case that kills it."""
    case_file: str | None = None

    @property
    def survived(self) -> bool:
        """Whether no vector caught the mutant."""
        return self.verdict in ("survived", "unreached")


@dataclass(frozen=True)
class MutationResults:
    """The results of all the mutants that were tried."""

    reference: str
    root: Path
    scope: MutationScope
    possible: Mapping[str, int]
    """For each owner, how many mutants there were to sample from."""
    findings: Sequence[MutantResult]

    def report(self, fail_under: float, *, interrupted: bool) -> Report:
        """The report, in which a suite that scores below the percentage `fail_under` fails."""
        scores = {
            owner: _score(one for one in self.findings if one.target.owner == owner) | {"possible": possible}
            for owner, possible in self.possible.items()
        }
        results = [
            Result(self.reference, owner, _status(score, fail_under, interrupted), note=_sentence(score))
            for owner, score in scores.items()
        ]
        survivors = [self._survivor(one) for one in self.findings if one.survived]
        unreached = [
            {
                "file": self.name(target.path),
                "lines": list(target.unreached_lines),
                "branches": [list(branch) for branch in target.unreached_branches],
            }
            for target in self.scope.targets
            if target.unreached_lines or target.unreached_branches
        ]
        left_out = {self.name(path): reason for path, reason in self.scope.left_out.items()}
        total = _score(self.findings)
        return Report(
            "mutate",
            complete=not interrupted,
            interrupted=interrupted,
            results=tuple(results),
            notes=(f"In all: {_sentence(total)}",),
            extra=total
            | {"scores": scores, "survivors": survivors, "unreached": unreached, "leftOut": left_out},
        )

    def name(self, path: Path) -> str:
        """A file's name in the report."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def _survivor(self, finding: MutantResult) -> dict[str, Json]:
        return {
            "suite": finding.target.owner,
            "file": self.name(finding.mutant.path),
            "line": finding.mutant.line,
            "column": finding.mutant.column,
            "before": finding.mutant.before,
            "after": finding.mutant.after,
            "reached": finding.verdict == "survived",
            "case": finding.case and finding.case.to_json(),
            "caseFile": finding.case_file,
        }


def _score(findings: Iterable[MutantResult]) -> dict[str, Json]:
    verdicts = Counter(finding.verdict for finding in findings)
    return {
        "mutants": verdicts.total() - verdicts["unloadable"],
        "killed": verdicts["killed"] + verdicts["hung"],
        "hung": verdicts["hung"],
        "unloadable": verdicts["unloadable"],
    }


def _status(score: Mapping[str, int], fail_under: float, interrupted: bool) -> Status:
    if interrupted:
        return "incomplete"
    if not score["mutants"]:
        return "skipped"
    return "failed" if score["killed"] * 100 < fail_under * score["mutants"] else "passed"


def _sentence(score: Mapping[str, int]) -> str:
    parts = [f"killed {score['killed']:,} of {counted(score['mutants'], 'mutant')}"]
    if score["mutants"]:
        parts[0] += f" ({percentage(score)})"
    if score["hung"]:
        parts.append(f"{score['hung']:,} of them by hanging")
    if score["unloadable"]:
        parts.append(f"not counting {score['unloadable']:,} that failed to load")
    if score.get("possible", 0) > score["mutants"] + score["unloadable"]:
        parts.append(f"out of {score['possible']:,} possible")
    return ", ".join(parts)

"""`verify`: recorded matches, replayed on every implementation and held to what was recorded."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...core.cases import Case
from ...core.errors import InputError
from ...core.failure import Failure
from ...core.files import shown
from ...core.report import Report
from ...core.values import Json
from ...project.identity import implementation_hashes, rule_hashes
from ...project.project import Project
from ...project.suite import Suite
from ...render.wording import counted
from ...session.loop import Progress, RunLoop
from ...session.opening import open_session
from ...session.saving import command_line
from ...session.session import Selection, Session
from ...session.vacuity import require_a_value, require_change
from ...session.verdict import final_report
from ...session.workers import PortableSession, Shard, local_workers
from .desync import judge_clients, read_clients
from .files import Files, left_out, nothing_readable, sort_files
from .review import Review
from .shrinking import easiest, shrunk
from .validating import open_valid
from .workers import WorkerSetup

_OPENING_STEPS = 1000
"""Nearly every match has changed its state by then."""
_NO_CHANGE = (
    "Nothing that is compared changes in these matches. Check that they spell commands as the engine reads "
    "them, and that `ignore`, the tolerances and the known differences leave in what those commands change."
)


def verify(
    project: Project,
    paths: Sequence[Path],
    selection: Selection | None = None,
    *,
    clients: Mapping[str, Path] | None = None,
    all_states: bool = False,
    jobs: int = 1,
    shard: Shard | None = None,
    progress: Progress = lambda _: None,
) -> Report:
    """Check recordings and case files. With the digest logs of `clients`, `paths` is one input log."""
    selection, shard, loop = selection or Selection(), shard or Shard(), RunLoop(progress)
    files = sort_files(project, paths, selection.suites, shard, loop)
    if clients and (len(files.own) + len(files.damaged) > 1 or shard.count > 1):
        raise InputError("--client goes with the input log of one match", "Name one file, and no --shard.")
    first = files.own[0]
    logs = read_clients(open_valid(first.path, project.suite(first.suite)), clients) if clients else []

    progress("building")
    savers = sorted({file.saver for file in files.own if file.saver})
    with open_session(project, selection, needed=sorted(files.counts), also=savers) as session:
        shares = {suite: [file for file in files.own if file.suite == suite.name] for suite in session.suites}
        reviews = [
            Review(session, suite, share, has_clients=bool(logs), all_states=all_states)
            for suite, share in shares.items()
            if share
        ]
        with loop.stage("verifying"):
            _check(session, reviews, loop, min(jobs, sum(not file.is_case for file in files.own) or 1))
        judged = Report("")
        if logs and reviews[0].active and not loop.interrupted:
            with loop.stage("replaying the clients' logs"):
                judged = judge_clients(session, open_valid(first.path, reviews[0].suite), logs)
        if not loop.interrupted and not judged.failures and not any(review.failures for review in reviews):
            with loop.stage("checking that the matches were played"):
                for review in reviews:
                    _require_play(review, files)
        interrupted = loop.interrupted
        if not interrupted:
            with loop.stage("shrinking one failure (Ctrl-C skips this)"):
                _shrink_one(session, reviews)

    damaged = files.damaged | {path: error for review in reviews for path, error in review.damaged.items()}
    parts = [review.report(interrupted=interrupted) for review in reviews]
    if shard.count == 1 and not interrupted and not any(part.failures for part in parts):
        _require_a_comparison(reviews, list(damaged.values()))
    report = final_report(session, "verify", parts, without_ports=None, needs_a_state=shard.count == 1)
    report = replace(
        report,
        interrupted=interrupted,
        complete=report.complete and not interrupted,
        failures=tuple(_with_command(session, failure) for failure in report.failures),
        notes=(*report.notes, *files.notes, *loop.reasons),
        extra=_record(session, files, reviews, shard, damaged),
    )
    damage = (left_out(project, path, f"{error.message}.", error.hint) for path, error in damaged.items())
    return _with_clients(report, judged).leaving_out(*files.omissions, *damage)


def _check(session: Session, reviews: Sequence[Review], loop: RunLoop, jobs: int) -> None:
    total = counted(sum(len(review.files) for review in reviews), "file")
    setup = WorkerSetup(PortableSession.of(session))
    with local_workers(setup, session.launcher, session.jobs(jobs)) as workers:
        for review in reviews:
            with closing(loop.in_order(workers.submit, review.tasks(), workers.width)) as recordings:
                for checked in chain(recordings, review.case_files()):
                    review.take(checked)
                    done, failures = sum(r.done for r in reviews), sum(len(r.failures) for r in reviews)
                    loop.progress(f"verified {done:,} of {total}, with {counted(failures, 'failure')}")


def _shrink_one(session: Session, reviews: Sequence[Review]) -> None:
    for review in reviews:
        if failure := easiest(review.failures):
            small = shrunk(session, review.suite, failure)
            review.failures = [small, *(other for other in review.failures if other is not failure)]
            return


def _require_play(review: Review, files: Files) -> None:
    """The matches of every shard count, since one shard's may all be idle."""
    suite = review.suite
    paths = [file.path for file in files.every if file.suite == suite.name and not file.is_case]
    if paths and review.tally.cases and not review.damaged:
        require_change(review.session, suite, _readable_cases(suite, paths), _NO_CHANGE)
    elif review.endings and all(ending.digest is None for ending in review.endings):
        require_a_value(suite, [state for ending in review.endings for state in ending.states])


def _readable_cases(suite: Suite, paths: Sequence[Path]) -> Iterator[Case]:
    """Each match's opening is tried first, which nearly always spares reading a long one whole."""
    for steps in (_OPENING_STEPS, None):
        for path in paths:
            with suppress(InputError):  # The shard that has this file reports its damage.
                yield open_valid(path, suite).case(steps)


def _require_a_comparison(reviews: Sequence[Review], damage: Sequence[InputError]) -> None:
    played = sum(review.tally.cases for review in reviews)
    if damage and not played:
        raise nothing_readable(damage)
    if played and played == sum(review.unchecked for review in reviews):
        raise InputError(
            "these files hold no state and no digest that changes, and only the reference ran, "
            "so nothing was checked",
            "Say where they keep a digest, under [recordings] in suite.toml, or add a second implementation.",
        )


def _with_command(session: Session, failure: Failure) -> Failure:
    """`replay` shows a failure that has a case. Any other needs its recording."""
    if not failure.origin:
        return failure
    # Where the reference was the one to go wrong, it takes the port to show it.
    port = failure.against if isinstance(failure.against, str) else ""
    is_reference = any(suite.reference == failure.implementation for suite in session.suites)
    name = port if port and is_reference else failure.implementation
    words = ["replay", failure.file] if failure.file else ["verify", failure.origin, "--suite", failure.suite]
    return replace(failure, reproduce=command_line(session, name, words))


def _with_clients(report: Report, judged: Report) -> Report:
    results = {(result.implementation, result.suite): result for result in (*report.results, *judged.results)}
    return replace(
        report,
        complete=report.complete and all(result.status != "incomplete" for result in judged.results),
        results=tuple(results.values()),
        failures=(*judged.failures, *report.failures),
        notes=(*judged.notes, *report.notes),
    ).leaving_out(*judged.account.omissions)


def _record(
    session: Session,
    files: Files,
    reviews: Sequence[Review],
    shard: Shard,
    damaged: Mapping[Path, InputError],
) -> Json:
    """The damaged files, and what `merge` needs to tell this run's shards from any other's."""
    done = {review.suite.name: review.done for review in reviews}
    accepted = {review.suite.name for review in reviews if review.tally.cases > review.tally.refused}
    campaign = {
        "shards": shard.count,
        "indices": [shard.index],
        "implementations": implementation_hashes(session.implementations),
        "rules": rule_hashes(session.suites),
        "suites": {
            suite: {
                "pool": files.fingerprint(suite),
                "cases": count,
                "batches": done.get(suite, 0),
                "accepted": suite in accepted,
            }
            for suite, count in files.counts.items()
        },
    }
    problems = [{"file": shown(path), "problem": error.message} for path, error in damaged.items()]
    return {"campaign": campaign, "damaged": problems}

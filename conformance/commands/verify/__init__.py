"""`verify`: recorded matches, replayed on every implementation and held to what was recorded."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown
from ...core.report import Failure, Report
from ...core.values import Json
from ...corpus.recordings import open_recording
from ...project.identity import implementation_hashes
from ...project.project import Project
from ...render.wording import counted
from ...session.loop import Progress, RunLoop
from ...session.saving import command_line
from ...session.session import Selection, Session, open_session
from ...session.verdict import final_report
from ...session.workers import PortableSession, Shard, local_workers
from ...transport.launcher import Launcher
from .desync import judge_clients, read_clients
from .files import Files, nothing_readable, sort_files
from .review import Review
from .shrinking import easiest, shrunk
from .workers import WorkerSetup

_DAMAGED = "A damaged file is checked only as far as it can be read, so this run is incomplete."


def verify(
    project: Project,
    paths: Sequence[Path],
    selection: Selection | None = None,
    *,
    clients: Mapping[str, Path] | None = None,
    jobs: int = 1,
    shard: Shard | None = None,
    progress: Progress = lambda _: None,
) -> Report:
    """`clients` are the digest logs of one match, whose input log is then the only path."""
    selection, shard, loop = selection or Selection(), shard or Shard(), RunLoop(progress)
    files = sort_files(project, paths, selection.suites, shard, loop)
    if clients and (len(files.own) + len(files.damaged) > 1 or shard.count > 1):
        raise InputError("--client goes with the input log of one match", "Name one file, and no --shard.")
    first = files.own[0]
    logs = read_clients(open_recording(first.path, [project.suite(first.suite)]), clients) if clients else []

    with Launcher(selection.timeouts) as launcher:
        progress("building")
        session = open_session(project, replace(selection, suites=sorted(files.by_suite)), launcher)
        shares = {suite: [file for file in files.own if file.suite == suite.name] for suite in session.suites}
        reviews = [Review(session, suite, share) for suite, share in shares.items() if share]
        with loop.stage("verifying"):
            _check(session, reviews, loop, min(jobs, sum(not file.is_case for file in files.own) or 1))
        judged = Report("")
        if logs and reviews[0].active and not loop.interrupted:
            with loop.stage("replaying the clients' logs"):
                judged = judge_clients(session, open_recording(first.path, [reviews[0].suite]), logs)
                reviews[0].accept_as_input_log()
        interrupted = loop.interrupted
        if not interrupted:
            with loop.stage("shrinking one failure (Ctrl-C skips this)"):
                _shrink_one(session, reviews)

    damaged = files.damaged | {path: error for review in reviews for path, error in review.damaged.items()}
    parts = [review.report(interrupted=interrupted) for review in reviews]
    if not interrupted and not any(part.failures for part in parts):
        _require_a_comparison(reviews, list(damaged.values()), whole=shard.count == 1)
    report = final_report(session, "verify", parts, without_ports=None)
    report = replace(
        report,
        interrupted=interrupted,
        complete=report.complete and not interrupted,
        failures=tuple(_with_command(session, failure) for failure in report.failures),
        notes=(*report.notes, *files.notes, *loop.reasons),
        warnings=(*report.warnings, *(warning for log in logs for warning in log.warnings)),
        extra=_record(session, files, reviews, shard, damaged),
    )
    return _with_damage(_with_clients(report, judged), list(damaged.values()))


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


def _require_a_comparison(reviews: Sequence[Review], damage: Sequence[InputError], *, whole: bool) -> None:
    played = sum(review.tally.cases for review in reviews)
    if damage and not played and whole:
        raise nothing_readable(damage)
    if played and played == sum(review.unchecked for review in reviews):
        raise InputError(
            "these files hold no digest or state, and only the reference ran, so nothing was checked",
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
    )


def _with_damage(report: Report, damage: Sequence[InputError]) -> Report:
    """What could not be read was not checked, so nobody has passed."""
    if not damage:
        return report
    results = (
        replace(r, status="incomplete") if r.status in ("passed", "partial") else r for r in report.results
    )
    hints = dict.fromkeys(error.hint for error in damage if error.hint)
    return replace(
        report,
        complete=False,
        results=tuple(results),
        warnings=(*report.warnings, *(error.message for error in damage), *hints, _DAMAGED),
    )


def _record(
    session: Session,
    files: Files,
    reviews: Sequence[Review],
    shard: Shard,
    damaged: Mapping[Path, InputError],
) -> Json:
    """The damaged files, and what `merge` needs to tell this run's shards from any other's."""
    done = {review.suite.name: review.done for review in reviews}
    campaign = {
        "shards": shard.count,
        "indices": [shard.index],
        "implementations": implementation_hashes(session.implementations),
        "suites": {
            suite: {"pool": files.fingerprint(suite), "cases": len(paths), "batches": done.get(suite, 0)}
            for suite, paths in files.by_suite.items()
        },
    }
    problems = [{"file": shown(path), "problem": error.message} for path, error in damaged.items()]
    return {"campaign": campaign, "damaged": problems}

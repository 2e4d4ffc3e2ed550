"""The `certify` command checks vectors, repeatability, rollback and a short fuzz on every implementation."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace

from ...core.cases import Case
from ...core.report import Report
from ...coverage.counter import can_count
from ...coverage.measuring import Measurement, measure, with_coverage
from ...generation.pool import FIXED_SEED
from ...project.known_failures import stray_entries
from ...project.project import Project
from ...project.suite import Suite
from ...session.loop import Progress, RunLoop
from ...session.narrowing import require_config_fields
from ...session.opening import open_session
from ...session.session import Selection, Session
from ...session.verdict import final_report
from ...session.workers import PortableSession, local_workers
from ...triage.sightings import Found
from ..fuzz.batch import FEWEST_BATCHES
from ..fuzz.workers import WorkerSetup
from .plan import DEEP_FACTOR, Plan
from .suite_check import SuiteCheck

__all__ = ["DEEP_FACTOR", "Plan", "certify"]

_COMMANDS_FOR_ONE_PROCESS = 20_000
"""So few commands are played in one process, since starting workers would cost more than it saves."""


def certify(
    project: Project,
    selection: Selection | None = None,
    plan: Plan | None = None,
    *,
    progress: Progress = lambda _: None,
    found: Found = lambda _: None,
    built: Callable[[], None] = lambda: None,
) -> Report:
    """Check the selected implementations on the selected suites. Interrupted, it reports what it has."""
    selection, plan, loop = selection or Selection(), plan or Plan(), RunLoop(progress)
    measurements: dict[str, Measurement] = {}
    progress("building")
    with open_session(project, selection, keep_started=selection.vectors_only) as session:
        require_config_fields(session.suites, plan.by)
        threads = ThreadPoolExecutor(plan.jobs or os.cpu_count())
        try:
            built()
            checks = [SuiteCheck(session, suite, plan, progress, found) for suite in session.suites]
            width = session.jobs(len(checks))
            with loop.stage("checking the vectors"):
                # The adapters do most of this work, in their own processes, so threads are enough.
                list(loop.in_order(lambda check: threads.submit(check.check_vectors), checks, width))
                _play(session, checks, loop, session.jobs(plan.jobs or 1))
                list(loop.in_order(lambda check: threads.submit(check.investigate), checks, width))
                progress("counting the code that ran")
                measurements = _measure(session, checks, loop, threads)
        finally:
            session.launcher.close()
            threads.shutdown(cancel_futures=True)
    strays = [
        failure
        for implementation in (session.implementations[name] for name in session.subjects)
        for failure in stray_entries(implementation, implementation.suites or project.suites)
    ]
    parts = [*(check.report() for check in checks), Report("", failures=tuple(strays))]
    report = final_report(session, "certify", parts, without_ports="only its vectors were checked")
    return report if selection.vectors_only else replace(with_coverage(report, measurements), seed=FIXED_SEED)


def _measure(
    session: Session, checks: Sequence[SuiteCheck], loop: RunLoop, threads: Executor
) -> dict[str, Measurement]:
    """Count what each implementation runs in games that were compared. One that has failed is not counted."""
    games: dict[str, dict[Suite, list[Case]]] = {}
    for check in checks:
        if campaign := check.campaign:
            failed = {failure.implementation for failure in check.failures or ()}
            cases = [*(one.case for one in check.sheet.vectors), *campaign.discoveries, *campaign.sample]
            for name in campaign.active:
                if name not in failed and can_count(session, check.suite, name):
                    games.setdefault(name, {})[check.suite] = cases
    measured = loop.in_order(
        lambda name: threads.submit(measure, session, name, games[name]), games, len(games)
    )
    return dict(zip(games, measured, strict=True))


def _play(session: Session, checks: Sequence[SuiteCheck], loop: RunLoop, jobs: int) -> None:
    campaigns = {check: check.campaign for check in checks if check.campaign}
    if not campaigns:
        return
    pools = {check.suite.name: check.pool for check in checks if check.pool}
    commands = sum((one.cases or 0) * one.suite.settings.commands for one in campaigns.values())
    if commands <= _COMMANDS_FOR_ONE_PROCESS and len(campaigns) <= 1:
        jobs = 1
    setup = WorkerSetup(PortableSession.of(session), pools)
    with local_workers(setup, session.launcher, min(jobs, FEWEST_BATCHES)) as workers:
        for check, campaign in campaigns.items():
            campaign.run(workers, loop, check.sightings.note)

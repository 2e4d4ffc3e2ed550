"""`fuzz`: differential fuzzing against the reference, whole or as one shard, from the start or resumed."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from ...core.errors import InputError
from ...core.report import Report
from ...core.values import Json
from ...corpus.store import read_vectors
from ...generation.pool import FIXED_SEED, Pool, load_pool
from ...project.identity import implementation_hashes
from ...project.project import Project
from ...project.suite import Suite
from ...session.session import Progress, Selection, Session, open_session
from ...session.tally import Tally
from ...session.verdict import final_report, suite_report
from ...transport.launcher import Launcher
from ...triage.investigation import grouped, investigate
from ..merge import continued, require_same_campaign
from .campaign import Campaign, Shard
from .workers import Workers, WorkerSetup, local_workers

DEFAULT_FACTOR = 10
"""Without a number of cases or seconds, each suite gets this many times what `certify` gives it."""


def fuzz(
    project: Project,
    selection: Selection | None = None,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    jobs: int = 1,
    shard: Shard | None = None,
    scheduler: str | None = None,
    resume: Report | None = None,
    progress: Progress = lambda _: None,
) -> Report:
    """Compare `cases` cases of each suite, or as many as `seconds` allow in all.

    Interrupted, it reports what it has, and that report can be given as `resume`.
    """
    selection = selection or Selection()
    if seed is None:
        seed = FIXED_SEED if shard else secrets.randbelow(2**32)
    shard = shard or Shard()
    with Launcher(selection.timeouts) as launcher:
        progress("building")
        session = open_session(project, selection, launcher)
        suites = _comparable_suites(session)
        pools = {suite.name: _pool(session, suite, seed, progress) for suite in suites}
        done = resume.extra["campaign"]["suites"] if resume else {}
        campaigns = [
            Campaign(
                session,
                suite,
                session.participants(suite),
                seed,
                cases
                or done.get(suite.name, {}).get(
                    "cases", None if seconds else suite.settings.cases * DEFAULT_FACTOR
                ),
                shard,
                done.get(suite.name, {}).get("batches", 0),
            )
            for suite in suites
        ]
        record = _record(session, campaigns, pools, shard)
        if resume:
            require_same_campaign(
                resume, replace(session.report("fuzz", ()), seed=seed, extra={"campaign": record})
            )
        interrupted, reason = False, ""
        try:
            with _workers(session, pools, jobs, scheduler) as workers:
                for campaign in campaigns:
                    campaign.run(workers, progress, seconds and seconds / len(campaigns))
        except KeyboardInterrupt as stop:
            interrupted, reason = True, str(stop)
        parts = _parts(session, campaigns, interrupted, progress)

    extra = {"campaign": _record(session, campaigns, pools, shard)}
    interrupted = any(part.interrupted for part in parts)
    if resume:
        parts = [replace(continued(resume, session.report("fuzz", parts)), interrupted=interrupted)]
    report = final_report(session, "fuzz", parts)
    report = replace(report, seed=seed, extra=extra, notes=(*report.notes, *filter(None, [reason])))
    return replace(report, complete=report.complete and all(campaign.finished for campaign in campaigns))


def _comparable_suites(session: Session) -> list[Suite]:
    suites = [suite for suite in session.suites if len(session.participants(suite)) > 1]
    if not suites and not any(session.absences(suite)[1] for suite in session.suites):
        hint = "Register a second implementation that offers these suites, or name one with --adapter."
        raise InputError("there is nothing to compare the reference with", hint)
    return suites


def _pool(session: Session, suite: Suite, seed: int, progress: Progress) -> Pool:
    progress(f"drawing values for {suite.name}")
    return load_pool(session, suite, seed, read_vectors(suite))


def _workers(
    session: Session, pools: Mapping[str, Pool], jobs: int, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return local_workers(WorkerSetup.of(session, pools), session.launcher, jobs)
    from .cluster import cluster_workers

    return cluster_workers(session, pools, scheduler)


def _parts(
    session: Session, campaigns: Sequence[Campaign], interrupted: bool, progress: Progress
) -> list[Report]:
    """Investigate the mismatches. After a second interruption they are reported as they are."""
    by_suite = {campaign.suite: campaign for campaign in campaigns}
    parts = []
    hurried = False
    for suite in session.suites:
        if (campaign := by_suite.get(suite)) is None:
            alone = dict.fromkeys(session.subjects_of(suite), "nothing to compare it with")
            part = suite_report(session, suite, Tally(), ())
            results = (
                replace(r, status="skipped", note=alone[r.implementation]) if r.implementation in alone else r
                for r in part.results
            )
            parts.append(replace(part, results=tuple(results)))
            continue
        failures = grouped(campaign.tally.mismatches)
        if failures and not hurried:
            progress(f"shrinking failures of {suite.name} (Ctrl-C skips this)")
            try:
                failures = investigate(session, suite, campaign.tally.mismatches)
            except KeyboardInterrupt:
                hurried = True
        parts.append(
            suite_report(
                session, suite, campaign.tally, failures, interrupted=interrupted and not campaign.finished
            )
        )
    return parts


def _record(session: Session, campaigns: Sequence[Campaign], pools: Mapping[str, Pool], shard: Shard) -> Json:
    """What tells this campaign from any other, and how far it has come."""
    return {
        "shards": shard.count,
        "indices": [shard.index],
        "implementations": implementation_hashes(session.implementations),
        "suites": {
            campaign.suite.name: {
                "pool": pools[campaign.suite.name].hash,
                "cases": campaign.cases,
                "batches": campaign.batches,
            }
            for campaign in campaigns
        },
    }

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
from ...session.session import Plan, Progress, Selection, make_plan
from ...session.tally import Tally
from ...session.verdict import final_report, suite_report
from ...transport.launcher import Launcher
from ...triage.investigation import grouped, investigate
from ..merge import continued, require_same_campaign
from .campaign import Campaign, Shard
from .workers import Kit, Workers, local_workers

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
        plan = make_plan(project, selection, launcher)
        suites = _comparable_suites(plan)
        pools = {suite.name: _pool(plan, suite, seed, progress) for suite in suites}
        done = resume.extra["campaign"]["suites"] if resume else {}
        campaigns = [
            Campaign(
                plan,
                suite,
                plan.lineup(suite),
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
        record = _record(plan, campaigns, pools, shard)
        if resume:
            require_same_campaign(
                resume, replace(plan.report("fuzz", ()), seed=seed, extra={"campaign": record})
            )
        interrupted, reason = False, ""
        try:
            with _workers(plan, pools, jobs, scheduler) as workers:
                for campaign in campaigns:
                    campaign.run(workers, progress, seconds and seconds / len(campaigns))
        except KeyboardInterrupt as stop:
            interrupted, reason = True, str(stop)
        parts = _parts(plan, campaigns, interrupted, progress)

    extra = {"campaign": _record(plan, campaigns, pools, shard)}
    interrupted = any(part.interrupted for part in parts)
    if resume:
        parts = [replace(continued(resume, plan.report("fuzz", parts)), interrupted=interrupted)]
    report = replace(
        final_report(plan, "fuzz", parts), seed=seed, extra=extra, notes=(reason,) if reason else ()
    )
    return replace(report, complete=report.complete and all(campaign.finished for campaign in campaigns))


def _comparable_suites(plan: Plan) -> list[Suite]:
    suites = [suite for suite in plan.suites if len(plan.lineup(suite)) > 1]
    if not suites and not any(plan.absences(suite)[1] for suite in plan.suites):
        hint = "Register a second implementation that offers these suites, or name one with --adapter."
        raise InputError("there is nothing to compare the reference with", hint)
    return suites


def _pool(plan: Plan, suite: Suite, seed: int, progress: Progress) -> Pool:
    progress(f"drawing values for {suite.name}")
    return load_pool(plan, suite, seed, read_vectors(suite))


def _workers(
    plan: Plan, pools: Mapping[str, Pool], jobs: int, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return local_workers(Kit.of(plan, pools), plan.launcher, jobs)
    from .cluster import cluster_workers

    return cluster_workers(plan, pools, scheduler)


def _parts(plan: Plan, campaigns: Sequence[Campaign], interrupted: bool, progress: Progress) -> list[Report]:
    """Investigate the leads. After a second interruption they are reported as they are."""
    by_suite = {campaign.suite: campaign for campaign in campaigns}
    parts = []
    hurried = False
    for suite in plan.suites:
        if (campaign := by_suite.get(suite)) is None:
            alone = dict.fromkeys(plan.takers(suite), "nothing to compare it with")
            part = suite_report(plan, suite, Tally(), ())
            results = (
                replace(r, status="skipped", note=alone[r.implementation]) if r.implementation in alone else r
                for r in part.results
            )
            parts.append(replace(part, results=tuple(results)))
            continue
        failures = grouped(campaign.tally.leads)
        if failures and not hurried:
            progress(f"shrinking failures of {suite.name} (Ctrl-C skips this)")
            try:
                failures = investigate(plan, suite, campaign.tally.leads)
            except KeyboardInterrupt:
                hurried = True
        parts.append(
            suite_report(
                plan, suite, campaign.tally, failures, interrupted=interrupted and not campaign.finished
            )
        )
    return parts


def _record(plan: Plan, campaigns: Sequence[Campaign], pools: Mapping[str, Pool], shard: Shard) -> Json:
    """What tells this campaign from any other, and how far it has come."""
    return {
        "shards": shard.count,
        "indices": [shard.index],
        "implementations": implementation_hashes(plan.implementations),
        "suites": {
            campaign.suite.name: {
                "pool": pools[campaign.suite.name].hash,
                "cases": campaign.cases,
                "batches": campaign.batches,
            }
            for campaign in campaigns
        },
    }

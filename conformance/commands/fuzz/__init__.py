"""`fuzz`: differential fuzzing against the reference, whole or as one shard, from the start or resumed."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from ...core.account import Omission
from ...core.errors import InputError
from ...core.report import Report
from ...core.values import Json
from ...corpus.discoveries import Discoveries
from ...corpus.memory import cases_to_certify, current_memory
from ...corpus.recordings.sampling import Sample, sample_recordings
from ...corpus.store import Vector, read_vectors
from ...execution.tally import Tally
from ...generation.pool import FIXED_SEED, Pool
from ...project.identity import implementation_hashes, rule_hashes
from ...project.project import Project
from ...project.suite import Suite
from ...render.wording import counted
from ...session.loop import Progress, RunLoop
from ...session.opening import open_session
from ...session.session import Selection, Session
from ...session.vacuity import refuse_vacuous_pass_without_vectors
from ...session.verdict import final_report, suite_report
from ...session.workers import PortableSession, Shard, Workers, local_workers
from ...triage.grouping import unconfirmed
from ...triage.investigation import investigate
from ...triage.sightings import FailureAnnouncer, Found
from ...triage.suspects import with_suspects
from ..merge import continued, require_same_campaign
from .batch import Batch, Task
from .campaign import Campaign
from .starts import cases_within, pool_within
from .workers import WorkerSetup

DEFAULT_FACTOR = 10
"""Without a number of cases or seconds, each suite gets this many times what `certify` gives it."""
_LEAST_SHARE_OF_PLAY = 0.1
"""Of `seconds`, how long the games go on even if building and drawing values have used up the rest."""
_SECONDS_FOR_SUSPECTS = 3
"""For each failure. With less of a time limit left, none are looked for."""
_LAST_SHARE = 0.03
"""Of `seconds`, what is left for the games in progress to end."""


def fuzz(
    project: Project,
    selection: Selection | None = None,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    began: float | None = None,
    seed: int | None = None,
    jobs: int = 1,
    shard: Shard | None = None,
    scheduler: str | None = None,
    resume: Report | None = None,
    recordings: Sequence[Path] = (),
    progress: Progress = lambda _: None,
    found: Found = lambda _: None,
) -> Report:
    """Compare `cases` cases of each suite, or as many as fit into a run of `seconds`, shrinking included.

    They count from when the run `began`, by the wall clock, which is now by default.
    Some games start from places in the `recordings`, which are files or folders as for `verify`.
    Interrupted, it reports what it has, and that report can be given as `resume`.
    """
    selection, loop = selection or Selection(), RunLoop(progress)
    if selection.where and (shard or scheduler or resume):
        raise InputError("--where cannot go with --shard, --scheduler or --resume")
    new_seed = seed is None and shard is None
    if seed is None:
        seed = FIXED_SEED if shard else secrets.randbelow(2**32)
    shard = shard or Shard()
    done = resume.extra["campaign"]["suites"] if resume else {}
    if resume and seconds is None and any(suite["cases"] is None for suite in done.values()):
        seconds = _seconds_of(resume)
    began = began or time.time()
    progress("building")
    with open_session(project, selection) as session:
        campaigns, pools, kept, playable = [], {}, {}, []
        suites = _comparable_suites(session)
        sample = _sample(recordings, suites, seed, progress)
        for suite in suites:
            progress(f"drawing values for {suite.name}")
            kept[suite.name] = Discoveries.of(project, suite)
            known = kept[suite.name].starting_points(seed, new=new_seed) if shard.count == 1 else []
            vectors = read_vectors(suite)
            playable.append(_show_play(suite, vectors))
            pool = pool_within(session, suite, seed, vectors)
            matches = cases_within(session, sample.cases.get(suite.name, ()))
            pools[suite.name] = replace(
                pool, examples=[*pool.examples, *cases_within(session, known)], recordings=matches
            )
            earlier, usual = done.get(suite.name, {}), cases_to_certify(suite, current_memory(suite))
            count = cases or earlier.get("cases", None if seconds else usual * DEFAULT_FACTOR)
            campaigns.append(
                Campaign(
                    suite, session.participants(suite), seed, count, usual, shard, earlier.get("batches", 0)
                )
            )
        if resume:
            record = _record(session, campaigns, pools, shard, seconds, done)
            require_same_campaign(resume, replace(session.report("fuzz", ()), seed=seed, extra=record))
        with loop.stage("fuzzing"), _workers(session, pools, jobs, scheduler) as workers:
            for index, campaign in enumerate(campaigns):
                with loop.limited_to(seconds and _share(seconds, began, len(campaigns), index)):
                    campaign.run(workers, loop, FailureAnnouncer(session, found).note)
            if not any(campaign.tally.mismatches for campaign in campaigns):
                for campaign in campaigns:
                    refuse_vacuous_pass_without_vectors(session, campaign.suite, campaign.discoveries)
        notes = [
            *session.notes,
            *loop.reasons,
            *_used(sample),
            *(note for campaign in campaigns for note in _keep(campaign, kept[campaign.suite.name])),
        ]
        parts = _parts(session, campaigns, loop, seconds and began + seconds)

    if resume:
        interrupted = any(part.interrupted for part in parts)
        parts = [replace(continued(resume, session.report("fuzz", parts)), interrupted=interrupted)]
    # A shard may play nothing by chance, which `merge` judges, if the vectors show that others need not.
    may_idle = shard.count > 1 and all(playable)
    report = final_report(session, "fuzz", parts, whole=shard.count == 1, needs_a_state=not may_idle)
    return replace(
        report,
        complete=report.complete and all(campaign.finished for campaign in campaigns),
        seed=seed,
        extra=_record(session, campaigns, pools, shard, seconds, done),
        notes=tuple(notes),
    ).leaving_out(*_left_out(project, sample))


def _share(seconds: float, began: float, suites: int, done: int) -> float:
    """The seconds for the next suite: an equal part of what is left."""
    return max(
        (began + seconds * (1 - _LAST_SHARE) - time.time()) / (suites - done),
        seconds * _LEAST_SHARE_OF_PLAY / suites,
    )


def _show_play(suite: Suite, vectors: Sequence[Vector]) -> bool:
    accepted = [vector for vector in vectors if not vector.error]
    return any(suite.settings.setup_only or any(vector.changes) for vector in accepted)


def _sample(paths: Sequence[Path], suites: Sequence[Suite], seed: int, progress: Progress) -> Sample:
    if not (paths and suites):
        return Sample()
    progress("reading the recordings")
    sample = sample_recordings(paths, suites, seed)
    if not sample.cases:
        first = next(iter(sample.problems.values()))
        raise InputError(f"no recording can be used: {first.message}", first.hint)
    return sample


def _used(sample: Sample) -> Iterator[str]:
    for name, cases in sample.cases.items():
        yield f"{name}: some games started from {len(cases):,} of {counted(sample.files, 'recording')}."


def _left_out(project: Project, sample: Sample) -> Iterator[Omission]:
    for path, error in sample.problems.items():
        yield Omission("files", project.name_of(path), f"No game started from {error.message}.", error.hint)


def _seconds_of(report: Report) -> float:
    """A campaign that only time ends goes on for as long again."""
    seconds: float | None = report.extra["campaign"].get("seconds")
    if seconds is None:
        raise InputError("that campaign has no number of cases, so it would never end", "Give --seconds.")
    return seconds


def _keep(campaign: Campaign, discoveries: Discoveries) -> Iterator[str]:
    if campaign.suite.read_only:
        return
    try:
        added = discoveries.add(campaign.discoveries)
    except InputError as error:  # A read-only folder must not cost the findings.
        yield f"What the search discovered is not kept: {error.message}"
        return
    if campaign.discoveries and campaign.shard.count == 1:  # A shard's note would be untrue once merged.
        yield (
            f"{campaign.suite.name}: cases kept for reaching beyond the vectors: {len(discoveries.cases)}, "
            f"with {added} new. `conformance vectors --adopt` adds the best to the vectors."
        )


def _comparable_suites(session: Session) -> list[Suite]:
    suites = [suite for suite in session.suites if len(session.participants(suite)) > 1]
    if not suites and not any(session.absences(suite)[1] for suite in session.suites):
        hint = "Register a second implementation that offers these suites, or name one with --adapter."
        raise InputError("there is nothing to compare the reference with", hint)
    return suites


def _workers(
    session: Session, pools: Mapping[str, Pool], jobs: int, scheduler: str | None
) -> AbstractContextManager[Workers[Task, Batch]]:
    if scheduler is None:
        setup = WorkerSetup(PortableSession.of(session), pools)
        return local_workers(setup, session.launcher, session.jobs(jobs))
    if session.exclusive:
        hint = "Leave out --scheduler, or give it a `command` and port 0 in `connect`."
        raise InputError(f"{session.exclusive[0]} has one fixed address, which workers cannot share", hint)
    from .cluster import cluster_workers

    return cluster_workers(session, pools, scheduler)


def _parts(
    session: Session, campaigns: Sequence[Campaign], loop: RunLoop, deadline: float | None
) -> list[Report]:
    """Investigate the mismatches. After a second interruption or the deadline, they stay as they are."""
    by_suite = {campaign.suite: campaign for campaign in campaigns}
    failures = {campaign.suite: unconfirmed(campaign.tally.mismatches) for campaign in campaigns}
    interrupted = loop.interrupted
    with loop.stage("finishing"):
        for suite in (suite for suite in by_suite if failures[suite]):
            loop.progress(f"shrinking failures of {suite.name} (Ctrl-C skips this)")
            failures[suite] = investigate(session, suite, by_suite[suite].tally.mismatches, deadline)
            if deadline is None or deadline - time.time() > _SECONDS_FOR_SUSPECTS * len(failures[suite]):
                failures[suite] = with_suspects(session, suite, failures[suite])
    parts = []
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
        parts.append(
            suite_report(
                session,
                suite,
                campaign.tally,
                failures[suite],
                interrupted=interrupted and not campaign.finished,
            )
        )
    return parts


def _record(
    session: Session,
    campaigns: Sequence[Campaign],
    pools: Mapping[str, Pool],
    shard: Shard,
    seconds: float | None,
    done: Mapping[str, Json],
) -> Json:
    """What tells this campaign from any other, and how far it has come, with what was `done` before."""
    accepted = {name for name, suite in done.items() if suite.get("accepted", True)}
    accepted |= {one.suite.name for one in campaigns if one.tally.cases > one.tally.refused}
    record = {
        "seconds": seconds,
        "named": list(session.selection.suites),
        "shards": shard.count,
        "indices": [shard.index],
        "implementations": implementation_hashes(session.implementations),
        "rules": rule_hashes(session.suites),
        "suites": {
            campaign.suite.name: {
                "pool": pools[campaign.suite.name].hash,
                "cases": campaign.cases,
                "batches": campaign.batches,
                "accepted": campaign.suite.name in accepted,
                "needsPlay": not campaign.suite.settings.setup_only,
            }
            for campaign in campaigns
        },
    }
    return {"campaign": record}

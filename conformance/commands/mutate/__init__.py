"""`mutate`: measure what the vectors reach, plant each fault in turn, and count the kills."""

import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

from ...core.errors import InputError
from ...core.report import Report
from ...corpus.handwritten import current_vectors
from ...corpus.store import Vector
from ...project.project import Project
from ...project.suite import Suite
from ...session.loop import Progress, RunLoop
from ...session.opening import open_session
from ...session.session import Selection
from .covering import measure_coverage
from .findings import MutantResult, MutationResults
from .operators import Mutant, mutants_of
from .runner import MutantRunner
from .scope import Target, find_scope
from .variants import ReferenceVariants, program_start


def mutate(
    project: Project,
    selection: Selection,
    *,
    sample: int | None = None,
    seed: int = 0,
    excluded: Collection[Path] = (),
    fuzz: bool = False,
    fail_under: float = 0,
    jobs: int = 1,
    progress: Progress = lambda _: None,
) -> Report:
    """Score the vectors of the selected suites. Interrupted, it reports the mutants that it has tried."""
    chosen = _own_suites(project, selection.suites)
    reference = replace(project.implementation(project.reference), read_only=True)
    project = replace(project, implementations={reference.name: reference})
    program_start(reference)
    findings: list[MutantResult] = []
    loop = RunLoop(progress)
    everything = replace(selection, suites=_own_suites(project, ()))
    with (
        tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as scratch,
        open_session(project, everything, references_only=True) as session,
    ):
        vectors = {suite: _vectors(suite, suite.name in chosen) for suite in session.suites}
        variants = ReferenceVariants(reference, Path(scratch).resolve())
        covered = measure_coverage(session.launcher, variants, vectors, progress)
        scope = find_scope(reference, covered, chosen, excluded)
        possible = _by_owner(scope.targets)
        planted = [
            pair for owner, pairs in possible.items() for pair in _sampled(pairs, sample, f"{seed}/{owner}")
        ]
        threads = ThreadPoolExecutor(jobs)
        try:
            with (
                loop.stage("trying mutants"),
                closing(MutantRunner(session, variants, vectors, scope.targets, fuzz=fuzz)) as runner,
            ):
                for finding in loop.in_order(
                    lambda pair: threads.submit(runner.finding, *pair), planted, len(planted)
                ):
                    findings.append(finding)
                    progress(f"tried {len(findings):,} of {len(planted):,} mutants")
        finally:
            threads.shutdown(cancel_futures=True)

    counts = {owner: len(pairs) for owner, pairs in possible.items()}
    found = MutationResults(reference.name, reference.folder, scope, counts, findings)
    report = found.report(fail_under, interrupted=loop.interrupted)
    if not (report.extra["mutants"] or loop.interrupted):
        hint = "Check that `sources` and --exclude leave the engine's Python files."
        raise InputError(f"there is no mutant of {reference.name} to run, so nothing was scored", hint)
    used = {name for target in scope.targets for name in target.suites}
    checked = [vector for suite in session.suites if suite.name in used for vector in vectors[suite]]
    identity = session.report("mutate", ())
    return replace(
        report,
        cases=len(checked),
        refused=sum(vector.error is not None for vector in checked),
        commands=sum(len(vector.changes) for vector in checked),
        versions=identity.versions,
        spec=identity.spec,
        seed=seed if sample else None,
    )


def _own_suites(project: Project, names: Sequence[str]) -> list[str]:
    own = [name for name, suite in sorted(project.suites.items()) if suite.reference == project.reference]
    for name in names:
        if project.suite(name).name not in own:
            raise InputError(f"{name} is an included suite", "Score it with --builtin.")
    if not own:
        raise InputError(f"the project in {project.root} has no suite of its own")
    return list(names) or own


def _vectors(suite: Suite, chosen: bool) -> list[Vector]:
    """A suite's vectors. If it is not `chosen`, a few are enough to tell its files from the others'."""
    vectors = [vector for vector in current_vectors(suite) if not vector.deep]
    if chosen:
        return vectors
    accepted = [vector for vector in vectors if vector.changes]
    refused = [vector for vector in vectors if vector.error]
    return sorted(accepted, key=lambda vector: len(vector.changes))[:3] + refused[:1]


def _by_owner(targets: Sequence[Target]) -> dict[str, list[tuple[Target, Mutant]]]:
    planted: dict[str, list[tuple[Target, Mutant]]] = {}
    for target in sorted(targets, key=lambda target: target.owner):
        for mutant in mutants_of(target.path):
            if mutant.line not in target.spared_lines:
                planted.setdefault(target.owner, []).append((target, mutant))
    return planted


def _sampled(pairs: list[tuple[Target, Mutant]], size: int | None, seed: str) -> list[tuple[Target, Mutant]]:
    if size is None or size >= len(pairs):
        return pairs
    return [pairs[index] for index in sorted(Random(seed).sample(range(len(pairs)), size))]

"""The `vectors` command records the vectors from the reference, or checks that they would not change."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ...core.cases import Case
from ...core.errors import InputError
from ...core.files import read_text, shown, write_together
from ...core.forgiveness import ForgivenCounts
from ...core.locking import locked
from ...core.report import Report, Result
from ...corpus.discoveries import Discoveries
from ...corpus.handwritten import CaseDefinition, contradictions, read_definitions
from ...corpus.memory import memory_file, read_memory, rendered
from ...corpus.store import (
    GENERATED,
    Vector,
    generated_file,
    lacks_generated,
    read_vector_file,
    render,
    require_readable,
    vector_files,
)
from ...coverage.counter import CountingAdapter
from ...execution.comparator import MAX_FAULTS
from ...project.project import Project
from ...project.suite import Suite
from ...search.memory import refitted
from ...session.loop import Progress
from ...session.omissions import beyond_the_rules
from ...session.opening import open_session
from ...session.session import Selection, Session
from .additions import with_additions
from .changes import hold_moves, keeping_stored_outcome, list_changes, summary_lines
from .checking import early_failures, repeatability_failures
from .goals import missed_goals
from .recording import record_all
from .searching import VectorSearch

_INTERRUPTED_NOTE = (
    "what the interrupted search found is kept. `conformance vectors --redraw` searches in full."
)


def regenerate(
    project: Project,
    selection: Selection | None = None,
    *,
    check: bool = False,
    redraw: bool = False,
    adopt: bool = False,
    additions: Sequence[tuple[Case, str]] = (),
    progress: Progress = lambda _: None,
) -> Report:
    """Rerun the stored inputs on the reference. Nothing is written unless every suite is sound.

    `check` fails on any change and writes nothing. `redraw` searches for new generated cases, and `adopt`
    adds those that `fuzz` has discovered. `additions` are cases to keep as regressions,
    each with what it catches.
    """
    selection = selection or Selection()
    selection = replace(selection, suites=selection.suites or project.own_suites)
    with ExitStack() as stack:
        if not check:  # Two runs at once would each write the files without the other's cases.
            stack.enter_context(locked(project.scratch / "vectors.lock"))
        session = stack.enter_context(open_session(project, selection, references_only=True))
        for suite in session.suites:
            if suite.read_only and not check:
                raise InputError(f"{suite.name} is a built-in suite, and its vectors cannot be changed here")
        texts: dict[Path, str] = {}
        parts, finished = [], set()
        for suite in session.suites:
            progress(f"recording {suite.name}")
            added = with_additions(session, suite, additions)
            part, files = _regenerate_suite(
                session, suite, added, progress, check=check, redraw=redraw, adopt=adopt
            )
            parts.append(part)
            texts |= added | files
            finished |= {suite.name} if files or not part.interrupted else set()
            if part.interrupted:
                break
        report = session.report("vectors", parts)
        if check:
            return report
        if not replace(report, interrupted=False).ok:
            return replace(report, notes=("No vectors were written.",))
        # A suite that an interruption left without new texts keeps its files.
        changes = _write([suite for suite in session.suites if suite.name in finished], texts)
        for suite in session.suites if adopt else ():
            Discoveries.of(project, suite).path.unlink(missing_ok=True)
    return replace(report, extra=changes)


def _write(suites: Sequence[Suite], texts: Mapping[Path, str]) -> dict[str, list[str]]:
    """Bring the suites' files up to date, and list those that were `written` and `removed`."""
    changed = {path: text for path, text in texts.items() if not path.exists() or read_text(path) != text}
    for path, text in changed.items():
        if any(path.parent == suite.vector_folder for suite in suites):
            require_readable(path, text)
    write_together(changed)
    stored = {
        path for suite in suites for path in (*vector_files(suite), memory_file(suite)) if path.exists()
    }
    for path in (removed := stored - texts.keys()):
        path.unlink()
    return {"written": sorted(map(shown, changed)), "removed": sorted(map(shown, removed))}


def _regenerate_suite(
    session: Session,
    suite: Suite,
    added: Mapping[Path, str],
    progress: Progress,
    *,
    check: bool,
    redraw: bool,
    adopt: bool,
) -> tuple[Report, dict[Path, str]]:
    name = suite.reference
    if not session.offers(name, suite):
        results, absent = session.absences(suite)
        return Report("vectors", results=tuple(results), failures=tuple(absent)), {}
    stored = [vector for path in vector_files(suite) for vector in read_vector_file(path)[1]]
    sources = read_definitions(suite, added)
    for source in sources:
        if not source.error:
            file = shown(suite.folder / "cases" / f"{source.group}.json")
            suite.require_valid(source.case, f"{file}: case {source.id.partition('/')[2]!r}")

    draw = redraw or (lacks_generated(suite) and not check)
    notes: list[str] = []
    kept = [] if draw else _kept_cases(suite, stored)
    memory = read_memory(suite) if suite.settings.generated else None
    memory = memory and refitted(memory, suite)
    interrupted = False
    with session.connect(name) as reference, CountingAdapter.of(session, suite, name) as counter:
        vectors, failures = record_all(suite, reference, sources + kept)
        if (draw or adopt) and suite.settings.generated and not failures:
            search = VectorSearch(session, suite, reference, vectors, counter)
            if adopt:
                search.adopt(Discoveries.of(session.project, suite).cases, memory)
            else:
                check_early = partial(early_failures, session, suite, reference, sources, vectors)
                failures = search.play(memory.counts if memory else None, check_early, progress)
            if (interrupted := search.interrupted) and not (failures or lacks_generated(suite)):
                return _set_aside(session, suite, search), {}
            progress(f"recording what the search of {suite.name} found")
            last = max(
                (int(one.id.partition("/")[2]) for one in kept if one.id.partition("/")[2].isdecimal()),
                default=0,
            )
            chosen = [
                CaseDefinition(f"{GENERATED}/{number:03}", catches, case)
                for number, (case, catches) in enumerate([] if failures else search.choices(), last + 1)
            ]
            notes, memory = (
                [*search.notes, *[f"{suite.name}: {_INTERRUPTED_NOTE}"] * interrupted],
                search.memory,
            )
            found, breakdowns = record_all(suite, reference, chosen)
            vectors, failures = vectors + found, failures + breakdowns
    failures = (
        failures
        or repeatability_failures(session, suite, vectors)
        or list(contradictions(suite, sources, vectors))
    )

    if check and hold_moves(vectors) and not hold_moves(stored):
        # The lists add to what is stored, and nothing that is stored has drifted for want of them.
        vectors = [replace(vector, moves={}) for vector in vectors]
        notes = [*notes, f"{suite.name}: the vectors hold no legal moves. `conformance vectors` adds them."]
    forgiven, earlier = ForgivenCounts(), {vector.id: vector for vector in stored}
    vectors = [keeping_stored_outcome(suite, earlier.get(vector.id), vector, forgiven) for vector in vectors]
    groups = groupby(vectors, key=lambda vector: vector.id.partition("/")[0])
    texts = {suite.vector_folder / f"{group}.json": render(suite, members) for group, members in groups}
    if suite.settings.generated:  # Even with no vectors, since a missing file means one that was lost.
        texts.setdefault(generated_file(suite), render(suite, []))
    if memory:
        texts[memory_file(suite)] = rendered(memory)
    changes = [] if failures else list(list_changes(suite, stored, vectors, texts))
    if check:
        failures += changes[:MAX_FAULTS]
    summary = [f"{suite.name}: {line}" for line in summary_lines(changes, drawn=draw)]
    report = Report(
        "vectors",
        complete=not interrupted,
        interrupted=interrupted,
        cases=len(vectors),
        refused=sum(vector.error is not None for vector in vectors),
        commands=sum(len(vector.changes) for vector in vectors),
        results=(Result(name, suite.name, "failed" if failures else "passed", len(vectors)),),
        failures=tuple(failures),
        forgiven=forgiven.entries,
        warnings=() if failures else tuple(missed_goals(suite, vectors, searched=draw)),
        notes=(
            *notes,
            *(summary or ([] if failures else [f"{suite.name}: {len(vectors)} vectors, unchanged"])),
        ),
    )
    unchecked = beyond_the_rules(suite, name, forgiven.entries) if check else ()
    return report.leaving_out(*unchecked), texts


def _set_aside(session: Session, suite: Suite, search: VectorSearch) -> Report:
    """Keep an interrupted search's games for `--adopt`, so that they do not replace a whole search's."""
    Discoveries.of(session.project, suite).add([case for case, _ in search.choices()])
    note = (
        f"{suite.name}: the vectors are unchanged. `conformance vectors --adopt` adds the best that the "
        "interrupted search found."
    )
    results = (Result(suite.reference, suite.name, "passed"),)
    return Report("vectors", complete=False, interrupted=True, results=results, notes=(note,))


def _kept_cases(suite: Suite, stored: Sequence[Vector]) -> list[CaseDefinition]:
    """Return the inputs of the generated vectors, which a search with other code would not find again."""
    kept = [vector for vector in stored if vector.id.startswith(f"{GENERATED}/")]
    for vector in kept:
        try:
            suite.require_valid(vector.case, f"{shown(suite.vector_folder)}: {vector.id}")
        except InputError as error:
            hint = f"It no longer fits the schemas. Run `conformance vectors --redraw --suite {suite.name}`."
            raise InputError(error.message, hint) from None
    return [CaseDefinition(vector.id, vector.catches, vector.case) for vector in kept]

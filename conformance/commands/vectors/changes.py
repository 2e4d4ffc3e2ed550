"""Lists how newly recorded vectors differ from the stored ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...comparison.outcomes import agree, divergence
from ...core.failure import Baseline, Failure
from ...core.files import read_text, shown
from ...core.forgiveness import ForgivenCounts
from ...core.values import same
from ...corpus.store import (
    GENERATED,
    REGENERATE,
    Vector,
    generated_file,
    lacks_generated,
)
from ...project.suite import Suite


def list_changes(
    suite: Suite, old: Sequence[Vector], new: Sequence[Vector], texts: dict[Path, str]
) -> Iterator[Failure]:
    """List how the new vectors differ from the stored ones, as the failures that `--check` reports."""
    stored, fresh = {vector.id: vector for vector in old}, {vector.id: vector for vector in new}

    def drift(origin: str, message: str) -> Failure:
        return Failure(suite.reference, suite.name, "divergence", message, origin=origin, hint=REGENERATE)

    if not old:
        yield drift(shown(suite.vector_folder), f"is new, with {len(new)} vectors")
        return
    changes = [drift(name, "is removed") for name in stored if name not in fresh]
    if lacks_generated(suite):
        changes.append(drift(shown(generated_file(suite)), "is missing"))
    if hold_moves(old) != hold_moves(new):
        verb = "gains" if hold_moves(new) else "loses"
        changes.append(drift(shown(suite.vector_folder), f"{verb} the lists of legal moves"))
    had_draws, has_draws = (any(vector.draws for vector in some) for some in (old, new))
    if had_draws != has_draws:
        verb = "gains" if has_draws else "loses"
        changes.append(drift(shown(suite.vector_folder), f"{verb} the reference's draws"))
    for name, vector in fresh.items():
        if name not in stored:
            changes.append(drift(name, "is new"))
        elif not same(stored[name].case.to_json(), vector.case.to_json()):
            changes.append(drift(name, "has another input"))
        elif change := _changed_outcome(suite, stored[name], vector):
            changes.append(replace(change, origin=name, against=Baseline.VECTOR, hint=REGENERATE))
        elif had_draws and has_draws and not same(list(stored[name].draws), list(vector.draws)):
            changes.append(drift(name, "has other draws"))
    yield from changes
    for path, text in {} if changes else texts.items():
        if not path.exists() or read_text(path) != text:
            yield drift(shown(path), "changes in its schema hash, wording or layout, but in no outcome")


def summary_lines(changes: Sequence[Failure], *, drawn: bool) -> Iterator[str]:
    """Give a line for each change, but only one for all the games of a new search."""
    own = [change for change in changes if not (drawn and change.origin.startswith(f"{GENERATED}/"))]
    for change in own:
        if change.aspect == "state":
            yield f"{change.origin} changes from step {change.step}: {', '.join(change.paths[:6])}"
        else:
            yield f"{change.origin} {change.message}"
    if len(own) < len(changes):
        yield "the generated vectors are replaced by those of a new search"


def keeping_stored_outcome(suite: Suite, old: Vector | None, new: Vector, forgiven: ForgivenCounts) -> Vector:
    """Return the new vector, but with the stored outcome if the two differ only in what the suite forgives.

    Otherwise each machine would rewrite the file with its own last digits.
    """
    if (
        not old
        or not same(old.case.to_json(), new.case.to_json())
        or old.digests.keys() != new.digests.keys()
    ):
        return new
    steps, needed = len(new.case.commands), ForgivenCounts()
    agrees = agree(suite, old.outcome(0, steps), new.outcome(0, steps), suite.reference, needed)
    if not (agrees and needed.entries) or _changed_outcome(suite, old, new):
        return new
    forgiven.take(needed)
    return replace(new, state=old.state, changes=old.changes, digests=old.digests)


def hold_moves(vectors: Sequence[Vector]) -> bool:
    """Tell whether any of these vectors stores lists of legal moves."""
    return any(vector.moves for vector in vectors)


def _changed_outcome(suite: Suite, old: Vector, new: Vector) -> Failure | None:
    steps = len(new.case.commands)
    shared = (old.digests.keys() & new.digests.keys()) | (old.moves.keys() & new.moves.keys())
    for first, last in [(0, steps), *((step, step) for step in sorted(shared))]:
        before, after = old.outcome(first, last), new.outcome(first, last)
        if not agree(suite, before, after):
            return divergence(suite, suite.reference, new.case, before, after, first)
    return None

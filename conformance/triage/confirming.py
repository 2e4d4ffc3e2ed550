"""Turns one mismatch into a failure, by reproducing it, shrinking it and confirming it in fresh processes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..comparison.outcomes import same_fault
from ..core.cases import Case
from ..core.failure import Baseline, Failure
from ..execution.mismatch import Mismatch
from ..session.loop import RunLoop
from .grouping import failure_size
from .repeatability import FULL_SET, RepeatabilityCheck
from .reproducer import Reproducer
from .shrinking import shrink

NOT_AGAIN = ", but not when run again"
"""The end of the message of a failure that could not be reproduced."""
_HANG_SECONDS = 0.5
"""The limit for a reply while a hang is shrunk, since every attempt that hangs costs all of it.

The result is confirmed under the usual limit.
"""
_SHORT_ENOUGH = 2
"""A known failure of so few commands leaves little to gain from shrinking another that looks like it."""
_EFFORT_FOR_A_SECOND_SIGHTING = 0.2
"""The share of the usual effort for a fault that looks like a known one, and most often is that one."""
_SHRINKING_SECONDS = 40
"""The most time for shrinking one mismatch. The count of effort ends it sooner unless an engine is slow."""


def follow(
    reproducer: Reproducer, mismatch: Mismatch, known: Sequence[Failure], seconds: float
) -> Failure | None:
    """Turn a mismatch into a shrunk failure, or `None` if it adds nothing to those already `known`."""
    if (case := mismatch.symptom.case) is None:
        return mismatch.unconfirmed()
    alone = replace(case, before=())
    failure = None
    if found := _quickly(reproducer, mismatch, alone):
        if any(same_fault(found, other) and failure_size(other)[2:3] <= (_SHORT_ENOUGH,) for other in known):
            return None
        small = _shrunk(reproducer, found, seconds, again=any(same_fault(found, other) for other in known))
        reproducer.subject.timeout = reproducer.session.launcher.timeouts.reply
        if any(
            same_fault(small, other) and failure_size(other)[1:] <= failure_size(small)[1:] for other in known
        ):
            return None
        failure = _confirmed(reproducer, small)
    reproducer.subject.timeout = reproducer.session.launcher.timeouts.reply
    if failure is None:
        if any(_accounts_for(other, mismatch) for other in known):
            return None  # Fresh processes are slow, and one leak or one changed rule spoils many cases.
        failure = _in_fresh_processes(reproducer, case) or _as_seen(mismatch)
    return replace(failure, origin=mismatch.origin, shrunk_from=len(alone.commands))


def _shrunk(reproducer: Reproducer, failure: Failure, seconds: float, *, again: bool) -> Failure:
    """Shrink a failure, with less effort if it looks like a known fault `again`."""
    effort, loop = _EFFORT_FOR_A_SECOND_SIGHTING if again else 1, RunLoop()
    with loop.limited_to(min(seconds, _SHRINKING_SECONDS * effort)):
        return shrink(reproducer, failure, loop, effort=effort)


def _accounts_for(known: Failure, mismatch: Mismatch) -> bool:
    """Whether a known failure explains a mismatch that running processes do not reproduce."""
    if known.implementation == mismatch.implementation:
        return known.kind == "nondeterminism" or known.against is mismatch.symptom.against is Baseline.VECTOR
    return known.kind == "nondeterminism" and known.implementation == mismatch.symptom.against


def _quickly(reproducer: Reproducer, mismatch: Mismatch, case: Case) -> Failure | None:
    """Reproduce a mismatch in running processes, with as few special circumstances as will do."""
    if mismatch.symptom.kind == "timeout":
        reproducer.subject.timeout = min(reproducer.subject.timeout, _HANG_SECONDS)
    candidates = [replace(case, locale=None, resume=None)]
    if case.resume:
        reference = reproducer.suite.reference
        if reproducer.suite.may_restore(reproducer.name, reference):
            candidates.append(replace(case, locale=None, resume=replace(case.resume, saved_by=reference)))
        candidates.append(replace(case, locale=None))
    if case.locale:
        candidates.append(case)
    soundness = mismatch.symptom.kind == "invariant"
    return next(
        filter(None, (reproducer.examine(candidate, soundness=soundness) for candidate in candidates)), None
    )


def _confirmed(reproducer: Reproducer, failure: Failure) -> Failure | None:
    """A shrunk failure as fresh processes see it, which is how `replay` will."""
    assert failure.case
    again = reproducer.examine(failure.case, fresh=True, soundness=failure.kind == "invariant")
    return again if again and same_fault(failure, again) else None


def unrepeatable_failure(reproducer: Reproducer, mismatches: Sequence[Mismatch]) -> Failure | None:
    """Look for a case that gives different results in identical runs, on the subject or the reference."""
    session, suite = reproducer.session, reproducer.suite
    cases = [
        (replace(mismatch.case, locale=None, resume=None), mismatch.origin)
        for mismatch in mismatches
        if mismatch.case and mismatch.symptom.kind == "divergence"
    ]
    for name in dict.fromkeys([reproducer.name, suite.reference]):
        with RepeatabilityCheck(session, suite, name, 3 if name == reproducer.name else 2) as check:
            if not any(check.disagreement(case) for case, _ in cases):
                continue
            check.grow_to(FULL_SET)
            case, origin = max(cases, key=lambda pair: check.variety(pair[0]))
            # Two items fall in the same order half the time, so the case must stay varied enough to replay.
            judge = partial(check.steady_disagreement, variety=max(2, check.variety(case) - 1))
            if failure := judge(case) or check.disagreement(case):
                reproducer.state_bytes = check.state_bytes
                reproducer.bytes_read = check.state_bytes * len(case.commands)
                small = shrink(reproducer, failure, judge=judge)
                return replace(small, origin=origin, shrunk_from=len(case.commands))
    return None


def _in_fresh_processes(reproducer: Reproducer, case: Case) -> Failure | None:
    """Reproduce a case by itself, after itself, or after earlier ones. The leak may be the reference's."""
    alone = replace(case, before=())
    plain = replace(alone, locale=None, resume=None)
    candidates = [replace(alone, locale=None), *([alone] if case.locale else [])]
    candidates += [replace(plain, before=before) for before in ((plain,), case.before) if before]
    for name in dict.fromkeys([reproducer.name, reproducer.suite.reference]):
        with Reproducer(reproducer.session, reproducer.suite, name) as own:
            for candidate in candidates:
                if failure := own.examine(candidate, fresh=True, soundness=False):
                    return shrink(own, failure, fresh=True)
    return None


def _as_seen(mismatch: Mismatch) -> Failure:
    """Report a mismatch that could not be reproduced against the reference. It is still a failure."""
    seen = replace(mismatch.symptom, case=mismatch.case)
    if seen.against is Baseline.VECTOR:
        hint = "The reference does the same. If the rules changed on purpose, run `conformance vectors`."
        return replace(seen, hint=hint)
    kind = "nondeterminism" if seen.kind == "divergence" else seen.kind
    return replace(seen, kind=kind, message=seen.message + NOT_AGAIN)

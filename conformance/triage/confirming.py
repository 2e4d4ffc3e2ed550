"""Turns one mismatch into a failure, by reproducing it, shrinking it and confirming it in fresh processes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..comparison.outcomes import same_fault
from ..core.cases import Case
from ..core.failure import Baseline, Failure
from ..execution.mismatch import Mismatch
from ..session.loop import RunLoop
from .grouping import case_size
from .repeatability import FULL_SET, RepeatabilityCheck
from .reproducer import Reproducer
from .shrinking import shrink

NOT_AGAIN = ", but not when run again"
"""The end of the message of a failure that could not be reproduced."""
_HANG_SECONDS = 0.5
"""The limit for a reply while a hang is shrunk, since each attempt that hangs costs all of it."""
_SHORT_ENOUGH = 2
"""A known failure of so few commands leaves little to gain from shrinking another that looks like it."""
_EFFORT_FOR_A_SECOND_SIGHTING = 0.2
"""The share of the usual effort for a fault that looks like a known one, and most often is that one."""
_SHRINKING_SECONDS = 40
"""A backstop for shrinking one mismatch, since no count knows how slow a port or a long replay is."""


def follow(
    reproducer: Reproducer, mismatch: Mismatch, known: Sequence[Failure], seconds: float
) -> Failure | None:
    """Turn a mismatch into a shrunk failure, or `None` if it adds nothing to those already `known`."""
    if (case := mismatch.symptom.case) is None:
        return mismatch.unconfirmed()
    small = None
    if found := _quickly(reproducer, mismatch, replace(case, before=())):
        alike = [other for other in known if same_fault(found, other)]
        if any(len(other.case.commands if other.case else ()) <= _SHORT_ENOUGH for other in alike):
            return None
        effort, loop = _EFFORT_FOR_A_SECOND_SIGHTING if alike else 1, RunLoop()
        with loop.limited_to(min(seconds, _SHRINKING_SECONDS * effort)):
            small = shrink(reproducer, found, loop, effort=effort)
    reproducer.subject.timeout = reproducer.session.launcher.timeouts.reply
    if small and any(same_fault(small, other) and case_size(other) <= case_size(small) for other in known):
        return None
    if not (failure := small and _confirmed(reproducer, small)):
        if any(_accounts_for(other, mismatch) for other in known):
            return None  # Fresh processes are slow, and one leak or one changed rule spoils many cases.
        failure = _in_fresh_processes(reproducer, case) or _as_seen(mismatch)
    return replace(failure, origin=mismatch.origin, shrunk_from=len(case.commands))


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
    examine = partial(reproducer.examine, soundness=mismatch.symptom.kind == "invariant")
    return next(filter(None, map(examine, candidates)), None)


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

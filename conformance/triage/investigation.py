"""Turning the leads of one suite into its failures: one for each fault, confirmed, shrunk and explained."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from ..comparison.outcomes import same_fault
from ..core.cases import Case
from ..core.report import Failure
from ..project.suite import Suite
from ..session.session import Plan
from .diagnosis import Evidence, diagnose
from .repeatability import FULL_SET, Twins
from .reproducer import Examiner
from .shrinking import shrink, size_of

MAX_LEADS = 6
"""How many leads are followed for one implementation in one suite."""

_HANG_SECONDS = 0.5
_SHORT_ENOUGH = 2


def worth_following(leads: Iterable[Failure]) -> list[Failure]:
    """The first few leads of each implementation, with at most two that look alike."""
    kept: list[Failure] = []
    for lead in leads:
        own = [other for other in kept if other.implementation == lead.implementation]
        alike = sum(same_fault(lead, other) and lead.paths == other.paths for other in own)
        if len(own) < MAX_LEADS and alike < (2 if lead.kind == "divergence" else 1):
            kept.append(lead)
    return kept


def investigate(plan: Plan, suite: Suite, leads: Sequence[Failure]) -> list[Failure]:
    failures: list[Failure] = []
    leads = worth_following(leads)
    for name in dict.fromkeys(lead.implementation for lead in leads):
        own = [lead for lead in leads if lead.implementation == name]
        with Examiner(plan, suite, name) as examiner:
            if unrepeatable := _unrepeatable(examiner, own):
                # Its other divergences can be neither trusted nor shrunk until this is mended.
                failures = grouped([*failures, _explained(examiner, unrepeatable)])
                own = [lead for lead in own if lead.kind != "divergence"]
            for lead in own:
                if failure := _follow(examiner, lead, failures):
                    failures = grouped([*failures, _explained(examiner, failure)])
    return failures


def _explained(examiner: Examiner, failure: Failure) -> Failure:
    evidence = Evidence(examiner.suite, failure, examiner.outcomes)
    return replace(failure, cause=failure.cause or diagnose(evidence))


def grouped(failures: Iterable[Failure]) -> list[Failure]:
    """The smallest failure of each fault, in the order that the faults first appear."""
    groups: list[Failure] = []
    for failure in failures:
        for index, other in enumerate(groups):
            if _one_fault(failure, other):
                groups[index] = min(other, failure, key=_size)
                break
        else:
            groups.append(failure)
    return groups


def _one_fault(a: Failure, b: Failure) -> bool:
    if a.cause and b.cause:
        return (a.implementation, a.suite, a.cause.id) == (b.implementation, b.suite, b.cause.id)
    return same_fault(a, b)


def _size(failure: Failure) -> tuple[int, ...]:
    return (failure.cause is None, *(size_of(failure.case) if failure.case else ()))


def _follow(examiner: Examiner, lead: Failure, known: Sequence[Failure]) -> Failure | None:
    """The failure that a lead comes to, or `None` if it adds nothing to those already `known`."""
    if lead.case is None:
        return lead
    alone = replace(lead.case, before=())
    failure = None
    if found := _quickly(examiner, lead, alone):
        if any(same_fault(found, other) and _size(other)[2:3] <= (_SHORT_ENOUGH,) for other in known):
            return None
        small = shrink(examiner, found)
        examiner.subject.timeout = examiner.plan.launcher.timeouts.reply
        if any(same_fault(small, other) and _size(other)[1:] <= _size(small)[1:] for other in known):
            return None
        failure = _confirmed(examiner, small)
    examiner.subject.timeout = examiner.plan.launcher.timeouts.reply
    if failure is None:
        if any(_accounts_for(other, lead) for other in known):
            return None  # Fresh processes are slow, and one leak or one changed rule spoils many cases.
        failure = _in_fresh_processes(examiner, lead.case) or _as_seen(lead, alone)
    return replace(failure, origin=lead.origin, shrunk_from=len(alone.commands))


def _accounts_for(known: Failure, lead: Failure) -> bool:
    """Whether a known failure explains a lead that running processes do not reproduce."""
    if known.implementation == lead.implementation:
        return known.kind == "nondeterminism" or known.against == lead.against == "vector"
    return known.kind == "nondeterminism" and known.implementation == lead.against


def _quickly(examiner: Examiner, lead: Failure, case: Case) -> Failure | None:
    """Reproduce a lead in running processes, with as few special circumstances as will do."""
    if lead.kind == "timeout":
        examiner.subject.timeout = min(examiner.subject.timeout, _HANG_SECONDS)
    candidates = [replace(case, locale=None, resume=None)]
    if case.resume:
        candidates.append(
            replace(case, locale=None, resume=replace(case.resume, saved_by=examiner.suite.reference))
        )
        candidates.append(replace(case, locale=None))
    if case.locale:
        candidates.append(case)
    soundness = lead.kind == "invariant"
    return next(
        filter(None, (examiner.examine(candidate, soundness=soundness) for candidate in candidates)), None
    )


def _confirmed(examiner: Examiner, failure: Failure) -> Failure | None:
    """A shrunk failure as fresh processes see it, which is how `replay` will."""
    assert failure.case
    again = examiner.examine(failure.case, fresh=True, soundness=failure.kind == "invariant")
    return again if again and same_fault(failure, again) else None


def _unrepeatable(examiner: Examiner, leads: Sequence[Failure]) -> Failure | None:
    """A lead that gives different results in identical runs, on the subject or else on the reference."""
    plan, suite = examiner.plan, examiner.suite
    cases = [
        (replace(lead.case, before=(), locale=None, resume=None), lead.origin)
        for lead in leads
        if lead.case and lead.kind == "divergence"
    ]
    for name in dict.fromkeys([examiner.name, suite.reference]):
        with Twins(plan, suite, name, 3 if name == examiner.name else 2) as twins:
            if not any(twins.disagreement(case) for case, _ in cases):
                continue
            twins.grow_to(FULL_SET)
            case, origin = max(cases, key=lambda pair: twins.variety(pair[0]))
            # Two items fall in the same order half the time, so the case must stay varied enough to replay.
            judge = partial(twins.steady_disagreement, variety=max(2, twins.variety(case) - 1))
            if failure := judge(case) or twins.disagreement(case):
                examiner.state_bytes = twins.state_bytes
                small = shrink(examiner, failure, judge=judge)
                return replace(small, origin=origin, shrunk_from=len(case.commands))
    return None


def _in_fresh_processes(examiner: Examiner, case: Case) -> Failure | None:
    """Reproduce a case by itself, after itself, or after earlier ones. The leak may be the reference's."""
    alone = replace(case, before=())
    plain = replace(alone, locale=None, resume=None)
    candidates = [replace(alone, locale=None), *([alone] if case.locale else [])]
    candidates += [replace(plain, before=before) for before in ((plain,), case.before) if before]
    for name in dict.fromkeys([examiner.name, examiner.suite.reference]):
        with Examiner(examiner.plan, examiner.suite, name) as own:
            for candidate in candidates:
                if failure := own.examine(candidate, fresh=True, soundness=False):
                    return shrink(own, failure, fresh=True)
    return None


def _as_seen(lead: Failure, case: Case) -> Failure:
    """A lead that the reference does not bear out. It is still a failure."""
    if lead.against == "vector":
        hint = "The reference does the same. If the rules changed on purpose, run `conformance vectors`."
        return replace(lead, case=case, hint=hint)
    kind = "nondeterminism" if lead.kind == "divergence" else lead.kind
    return replace(lead, kind=kind, case=case, message=f"{lead.message}, but not when run again")

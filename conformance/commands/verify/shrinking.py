"""Choosing one failed match, and shrinking it to a small case."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...core.cases import Case
from ...core.failure import IN_THE_CASE, Baseline, Failure
from ...execution.mismatch import Mismatch
from ...project.suite import Suite
from ...session.session import Session
from ...triage.investigation import investigate
from .validating import open_valid


def easiest(failures: Sequence[Failure]) -> Failure | None:
    """The earliest failure that needs no recording to show it, since no recording survives shrinking."""
    shrinkable = (one for one in failures if one.origin and one.against is not Baseline.RECORDING)
    return min(shrinkable, key=lambda one: (one.kind != "divergence", one.step or 0), default=None)


def shrunk(session: Session, suite: Suite, failure: Failure) -> Failure:
    """The failure with a small case. It still tells of its match, and keeps its tick there."""
    if isinstance(failure.against, str) and failure.against:
        suite = suite.led_by(failure.against)
    case = failure.case or _case_of(suite, failure)
    found = investigate(session, suite, [Mismatch(replace(failure, case=case), failure.origin)])
    small = next((one for one in found if one.case and one.case != case), found[0] if found else None)
    if small is None or small.implementation != failure.implementation:
        return small or failure
    message = small.message
    if failure.case is None and not message.startswith(failure.message):
        message = f"{failure.message}{IN_THE_CASE}{message}"
    return replace(small, message=message, tick=failure.tick, origin=failure.origin)


def _case_of(suite: Suite, failure: Failure) -> Case:
    """A breakdown is known only to come within one stretch of its step."""
    recording, steps = open_valid(Path(failure.origin), suite), failure.step or 0
    if failure.kind != "divergence":
        steps = next(stretch.last for stretch in recording.stretches() if stretch.last >= steps)
    return recording.case(steps)

"""Checks the cases that are to become regression vectors, before anything is written."""

from collections.abc import Sequence
from pathlib import Path

from ...core.cases import Case
from ...core.errors import InputError
from ...corpus.handwritten import with_regressions
from ...execution.playback import Playback
from ...project.suite import Suite
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault

_UNFIT = "the case cannot become a vector"


def with_additions(session: Session, suite: Suite, additions: Sequence[tuple[Case, str]]) -> dict[Path, str]:
    """Return the new text of the suite's file of regressions, if any of these cases are new to it."""
    own = [(case, catches) for case, catches in additions if case.suite == suite.name]
    with session.connect(suite.reference) as reference:
        judged = [(case, catches, _error_of(suite, reference, case)) for case, catches in own]
    return with_regressions(suite, judged)


def _error_of(suite: Suite, reference: Connection, case: Case) -> str | None:
    """Only a case that the reference refuses may break the schemas, since it is there to test just that."""
    try:
        error = Playback(reference, case).outcome(len(case.commands)).error
    except AdapterFault as fault:
        suite.require_valid(case, _UNFIT)
        raise InputError(f"{_UNFIT}: the reference {fault.message}", fault.stderr) from None
    if error is None:
        suite.require_valid(case, _UNFIT)
    return error

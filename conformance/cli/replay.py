"""`conformance replay`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TextIO

from ..commands.replay import judge, steps
from ..comparison.outcomes import frames
from ..core.cases import Case, Outcome
from ..core.errors import InputError
from ..core.report import Failure
from ..core.values import ABSENT, Json
from ..render.steps import step_lines
from ..render.wording import visible
from ..session.session import Session, open_session
from ..transport.launcher import Launcher
from .options import add_case, add_selection, case_of
from .output import add_outputs, console, deliver

_STEPS_IN_A_PAGE = 500


def configure(parser: ArgumentParser) -> None:
    add_case(parser)
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    project, selection, case = case_of(arguments)
    if len(selection.implementations) > 1:
        raise InputError("replay shows one implementation beside the reference", "Give --impl once.")
    alone = not selection.implementations and selection.adapter is None
    with Launcher(selection.timeouts) as launcher:
        savers = [case.resume.saved_by] if case.resume and not alone else []
        session = open_session(project, selection, launcher, references_only=alone, also=savers)
        report = judge(session, replace(case, resume=None) if alone else case)
        broke_down = any(failure.kind in ("crash", "timeout", "protocol") for failure in report.failures)
        if broke_down:
            return deliver(report, arguments)
        stop = next((failure.step for failure in report.failures), None)
        outcome = _show(session, case, stop, console(arguments), whole=arguments.json is not None)
    if isinstance(outcome, Failure):
        return deliver(replace(report, failures=(outcome,)), arguments)
    first = outcome.states[:_STEPS_IN_A_PAGE]
    report = replace(
        report,
        refused=int(outcome.error is not None),
        frames=frames(case, () if alone else first, first, limit=_STEPS_IN_A_PAGE),
    )
    return deliver(report, arguments, as_json=outcome.to_json())


def _show(
    session: Session, case: Case, stop: int | None, stream: TextIO, *, whole: bool
) -> Outcome | Failure:
    """Print the subject's steps up to `stop` as they come. Unless `whole`, only the first states are kept."""
    states: list[Json] = []
    previous: Json = ABSENT
    outcome = Outcome()
    for window in steps(session, session.subjects[0], case):
        if isinstance(window, Failure):
            return window
        first, outcome = window
        for step, state in enumerate(outcome.states, first):
            if stop is None or step <= stop:
                stream.write(step_lines(step, case.commands[step - 1] if step else ABSENT, previous, state))
            previous = state
        states += outcome.states if whole or len(states) < _STEPS_IN_A_PAGE else ()
    if outcome.error is not None:
        stream.write(visible(f"refused with {outcome.error}: {outcome.message or 'no message'}\n"))
    elif outcome.digest is not None and stop is None:
        stream.write(visible(f"digest {outcome.digest}\n"))
    stream.write("\n")
    return replace(outcome, states=states)

"""The options and output of `conformance replay`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TextIO

from ..commands.replay import judge, steps
from ..commands.replay.histories import history_of
from ..core.cases import Case, Outcome
from ..core.errors import InputError
from ..core.failure import Failure
from ..core.report import Report
from ..core.totals import add_up
from ..core.values import ABSENT, Json
from ..corpus.casefiles import stored_vector
from ..corpus.store import Vector
from ..execution.tracing import cut
from ..project.project import Project
from ..render.steps import ending_line, step_lines
from ..render.wording import visible
from ..session.opening import open_session
from ..session.saving import saved
from ..session.session import Selection, Session
from ..session.vacuity import require_a_value
from .destinations import RENDERINGS
from .options import add_case, add_selection, cases_of
from .output import add_outputs, announce_failure, console, deliver

_STEPS_NEAR_THE_END = 10  # These fit on one screen with the failure.
_MOST_STEPS_SHOWN = 200  # Nobody scrolls through more.


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add_case(parser)
    parser.add_argument(
        "--all-steps",
        action="store_true",
        help="show every step of a long case, not only the last that matter",
    )
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    project, named = cases_of(arguments)
    if len(arguments.impl) > 1:
        raise InputError("replay shows one implementation beside the reference", "Give --impl once.")
    vector = stored_vector(project, arguments.file, arguments.case)
    replays = [_replay(project, selection, case, vector, arguments) for selection, case in named.cases]
    report, outcome = replays[0] if len(replays) == 1 else (add_up([one for one, _ in replays]), None)
    report = report.leaving_out(*named.omissions)
    return deliver(report, arguments, as_json=outcome and outcome.to_json())


def _replay(
    project: Project, selection: Selection, case: Case, vector: Vector | None, arguments: Namespace
) -> tuple[Report, Outcome | None]:
    """Print a case's steps. The outcome is the subject's, unless that broke down."""
    alone = not selection.implementations and selection.adapter is None
    case = replace(case, resume=None) if alone else case
    with open_session(
        project, selection, references_only=alone, also=case.savers, keep_started=True
    ) as session:
        report = judge(session, case, announce_failure, vector)
        if any(failure.kind in ("crash", "timeout", "protocol") for failure in report.failures):
            return _with_command(session, report, arguments), None
        stop = next((failure.step for failure in report.failures), None)
        whole = arguments.json is not None
        shown = _shown_steps(len(case.commands), stop, everything=arguments.all_steps)
        outcome = _show(session, case, shown, console(arguments), whole=whole, digest=stop is None)
        if isinstance(outcome, Failure):
            return _with_command(session, replace(report, failures=(outcome,)), arguments), None
        [suite], [name] = session.suites, session.subjects
        ignores = suite.settings.rules.ignore
        if report.ok and not alone and ignores and outcome.states and outcome.digest is None:
            require_a_value(suite, outcome.states)
        if outcome.error is not None and not outcome.misdraw:
            report = replace(report, refused=1, commands=0, extra={"refusal": outcome.to_json()})
        elif arguments.html and not report.failures:
            history = history_of(session, case, outcome.states[-1])
            report = replace(report, frames=history, rules=suite.rules_for(name))
        return _with_command(session, report, arguments), outcome


def _with_command(session: Session, report: Report, arguments: Namespace) -> Report:
    """The report with its failures saved if it goes to a file, whose reader will lack the case."""
    return saved(session, report) if any(getattr(arguments, name) for name in RENDERINGS) else report


def _shown_steps(length: int, stop: int | None, *, everything: bool) -> range:
    """The steps up to a failure or to the end: of a long case, only the last few."""
    last = length if stop is None else stop
    return range(0 if everything or last <= _MOST_STEPS_SHOWN else last - _STEPS_NEAR_THE_END, last + 1)


def _show(
    session: Session, case: Case, shown: range, stream: TextIO, *, whole: bool, digest: bool
) -> Outcome | Failure:
    """Print the subject's steps as they come. Unless `whole`, only the first of their states are kept."""
    states: list[Json] = []
    previous: Json = ABSENT
    outcome = Outcome()
    read, start = (case, 0) if whole else (cut(case, shown[-1]), shown.start)
    if (name := session.subjects[0]) != session.suites[0].reference:
        stream.write(visible(f"These are the states of {name}.\n"))
    if shown.start:
        stream.write(f"Steps 0 to {shown.start - 1:,} are left out. --all-steps shows them.\n")
    for window in steps(session, name, read, start):
        if isinstance(window, Failure):
            return window
        first, outcome = window
        for step, state in enumerate(outcome.states, first):
            if step in shown:
                command = ABSENT if step == shown.start else case.commands[step - 1]
                stream.write(step_lines(step, command, previous, state))
            previous = state
        states += outcome.states if whole or len(states) < _MOST_STEPS_SHOWN else ()
    stream.write(ending_line(outcome, digest=digest) + "\n")
    return replace(outcome, states=states)

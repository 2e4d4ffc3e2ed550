"""`feed`: one case, given once to an adapter under a debugger.

`replay` runs a case many times, and others near it to find the cause, which would all hit a breakpoint.
"""

from dataclasses import replace
from pathlib import Path

from ..core.cases import Case, Outcome
from ..core.errors import InputError
from ..core.failure import Failure
from ..core.values import Json
from ..execution.isolation import failure_of
from ..execution.playback import Playback
from ..project.addresses import Address
from ..project.implementation import UNREGISTERED, Implementation, Role
from ..project.project import Project
from ..session.opening import open_session
from ..session.session import Selection
from ..transport.chance import DrawSupplier
from ..transport.connection import Connection
from ..transport.launcher import Launcher
from ..transport.protocol import AdapterFault, Request, Saved, in_requests

STEPS_TRACED = 200  # As many as `replay` shows, which keeps the reply to a long case small.


def requests_for(project: Project, selection: Selection, case: Case) -> list[Request]:
    """The requests that play a case, after any that it needs `before` it."""
    if case.resume:
        saved = Saved(_saved(project, selection, case), case, case.resume.step)
        played: dict[str, Json] = {"state": saved, "commands": case.commands[case.resume.step :]}
        first = max(len(played["commands"]) - STEPS_TRACED, 0)
        return [Request(case.suite, case.config, [played], trace=True, first=first)]
    return in_requests([*case.before, case], trace=True, first=max(len(case.commands) - STEPS_TRACED, 0))


def with_draws(project: Project, selection: Selection, requests: list[Request]) -> list[Request]:
    """The requests as a port that replays chance needs them."""
    suites = [*dict.fromkeys(request.suite for request in requests)]
    with open_session(project, selection, references_only=True, needed=suites) as session:
        supplier = DrawSupplier(session.connector.sources())
        try:
            return [supplier.supply(request)[0] for request in requests]
        except AdapterFault as fault:
            raise InputError(f"the case {fault.message}", fault.stderr) from None


def feed(address: Address, selection: Selection, case: Case, requests: list[Request]) -> Outcome | Failure:
    """Send the requests to the adapter at `address`, and return the last outcome or its breakdown."""
    adapter = Implementation(UNREGISTERED, (), Path.cwd(), connect=address, role=Role.UNREGISTERED)
    with Launcher(selection.timeouts) as launcher, Connection(launcher, adapter) as connection:
        try:
            if case.suite not in connection.hello().suites:
                raise InputError(f"the adapter at {address} does not offer the suite {case.suite}")
            replies = [connection.ask(request) for request in requests]
        except AdapterFault as fault:
            return failure_of(fault, adapter.name, case.suite, case)
    return replies[-1].outcomes[-1]


def _saved(project: Project, selection: Selection, case: Case) -> Json:
    assert case.resume
    saver = case.resume.saved_by
    with open_session(project, replace(selection, implementations=[saver])) as session:
        try:
            with session.connect(saver) as connection:
                outcome = Playback(connection, case).outcome(case.resume.step)
        except AdapterFault as fault:
            raise InputError(f"{saver}, which saves the state to resume from, {fault.message}") from None
    if outcome.error is not None:
        raise InputError(f"{saver}, which saves the state to resume from, refuses with {outcome.error}")
    return outcome.states[0]

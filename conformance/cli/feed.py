"""The options and output of `conformance feed`."""

import math
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.feed import feed, requests_for, with_draws
from ..core.cases import Case, Outcome
from ..core.errors import InputError
from ..core.failure import Failure
from ..core.files import read_text, write_atomically
from ..core.values import ABSENT
from ..project.addresses import Address
from ..render.steps import ending_line, step_lines
from ..render.wording import visible
from ..transport.protocol import HELLO
from .options import add_case, add_selection, case_of


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add_case(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--connect", metavar="ADDRESS", help="send it to the adapter that listens at this port or HOST:PORT"
    )
    where.add_argument(
        "--output", type=Path, metavar="FILE", help="write the requests to a file, not to standard output"
    )
    parser.add_argument(
        "--draws", action="store_true", help="add the reference's draws, for a port that replays chance"
    )
    add_selection(parser, implementations=False, timeout=math.inf)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    project, selection, case = case_of(arguments)
    address = arguments.connect and Address.parse(arguments.connect)
    requests = requests_for(project, selection, case)
    if arguments.draws:
        requests = with_draws(project, selection, requests)
    if case.locale:
        print(
            visible(f"The case needs the adapter to be started with LC_ALL={case.locale}."), file=sys.stderr
        )
    if address:
        print(f"Waiting for the adapter at {address}. Ctrl-C gives up.", file=sys.stderr)
        return _show(case, feed(address, selection, case, requests))
    text = b"".join([HELLO, *(request.line for request in requests)]).decode()
    if arguments.output is None:
        sys.stdout.write(text)
    elif arguments.output.is_file() and not read_text(arguments.output).startswith(HELLO.decode()):
        raise InputError(f"{arguments.output} holds something other than requests", "Choose another name.")
    else:
        write_atomically(arguments.output, text)
    return 0


def _show(case: Case, outcome: Outcome | Failure) -> int:
    if isinstance(outcome, Failure):
        print(visible(f"The adapter {outcome.message}.\n{outcome.stderr or outcome.hint}".strip()))
        return 1
    previous = ABSENT
    for step, state in enumerate(outcome.states, len(case.commands) + 1 - len(outcome.states)):
        command = ABSENT if previous is ABSENT else case.commands[step - 1]
        sys.stdout.write(step_lines(step, command, previous, state))
        previous = state
    sys.stdout.write(ending_line(outcome))
    return 0

"""Reading a replay of any length in bounded memory."""

from collections.abc import Iterator
from dataclasses import replace

from ..core.cases import Case, Outcome
from .connection import Connection
from .protocol import Request, windows


def cut(case: Case, step: int) -> Case:
    """A case that stops at this step."""
    return replace(case, commands=case.commands[:step])


def measure(connection: Connection, case: Case) -> tuple[Outcome, int]:
    """A case's untraced outcome, and the bytes to allow for one of its states."""
    reply = connection.ask(Request.of([case, cut(case, 0)]))
    return Outcome.from_json(reply.results[0]), len(reply.line)


def trace(connection: Connection, case: Case) -> Iterator[tuple[int, Outcome]]:
    """Every state of a case, a window at a time, each with its first step. A refusal is one window."""
    last, state_bytes = measure(connection, case)
    if last.error is not None:
        yield 0, last
        return
    for first, end in windows(len(case.commands), state_bytes):
        yield first, connection.run(cut(case, end), trace=True, first=first)

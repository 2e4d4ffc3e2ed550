"""Showing by experiment that a divergence comes from a browser's own `Math.sin`, `pow` or the like.

The browser plays the case again with the result of one call changed in its last bit. If it then gives exactly
the other side's value, that call is the cause, whatever the game went on to compute from it.
"""

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.cases import Outcome
from ..core.failure import Cause, Failure
from ..core.values import Json, lookup, same
from ..execution.tracing import cut
from ..session.session import Session
from ..transport.protocol import AdapterFault, Hello, Request
from ..transport.streams import LineTooLong
from .diagnosis.math_library import call_text, library_cause

if TYPE_CHECKING:
    from ..transport.channels.browser.math_calls import MathCall, WatchedMath

_SECONDS = 10  # Each try replays the case, and a game may make thousands of calls.
_MOST_PLACES = 2
"""How far apart two libraries can be, in units of the last place."""
_JAVASCRIPT = re.compile(r"\b(javascript|typescript|node|deno|bun)\b", re.IGNORECASE)


def browser_math(session: Session, reference: str, failure: Failure) -> Cause | None:
    """The cause, if changing one `Math` call's last bit in a browser gives the other side's value."""
    if not (failure.kind == "divergence" and failure.aspect == "state" and failure.differences):
        return None
    if failure.case is None or failure.step is None:
        return None
    place, request = failure.differences[0], Request.of([cut(failure.case, failure.step)])
    for browser, other, own, wanted in (
        (failure.implementation, reference, place.actual, place.expected),
        (reference, failure.implementation, place.expected, place.actual),
    ):
        if not session.implementations[browser].browser:
            continue
        from ..transport.channels.browser import BrowserChannel  # Its server takes a while to import.

        channel = session.channel(browser)
        assert isinstance(channel, BrowserChannel)
        roundings = _either_way if _runs_javascript(session, other) else _as_this_machine
        with suppress(AdapterFault, EOFError, OSError, LineTooLong), channel.watched_math() as watched:
            if found := _mending_call(watched, request, place.path, own, wanted, roundings):
                call, result = found
                return library_cause(
                    call.name,
                    f"In {browser}, Math.{call_text(call.name, call.arguments)} is {call.result!r}. Made to "
                    f"return {result!r}, it gives the same {place.path or 'value'} as {other}.",
                )
    return None


def _mending_call(
    watched: "WatchedMath",
    request: Request,
    path: str,
    own: Json,
    wanted: Json,
    roundings: Callable[["MathCall"], Iterator[float]],
) -> "tuple[MathCall, float] | None":
    def gives(outcome: Outcome, value: Json) -> bool:
        return bool(outcome.states) and same(lookup(outcome.states[-1], path), value)

    outcome, calls = watched.calls(request)
    deadline = time.monotonic() + _SECONDS
    for call in calls if gives(outcome, own) else ():
        # Every library gets an exact result right, and changing one would mimic a rule that is off by one.
        for result in () if call.result == float(f"{call.result:.10g}") else roundings(call):
            if time.monotonic() > deadline:
                return None
            if gives(watched.outcome_if(request, call._replace(result=result)), wanted):
                return call, result
    return None


def _runs_javascript(session: Session, name: str) -> bool:
    implementation, hello = session.implementations[name], session.greetings[name]
    words = [Path(program).stem for program in implementation.command[:1]]
    words += [hello.description] if isinstance(hello, Hello) else []
    return bool(implementation.browser) or any(map(_JAVASCRIPT.search, words))


def _either_way(call: "MathCall") -> Iterator[float]:
    yield math.nextafter(call.result, -math.inf)
    yield math.nextafter(call.result, math.inf)


def _as_this_machine(call: "MathCall") -> Iterator[float]:
    """The result of this machine's own library, where that differs from the browser's.

    No other is tried, since a changed last bit can mimic another language's order of arithmetic.
    """
    with suppress(TypeError, ValueError, OverflowError):
        result = getattr(math, call.name)(*call.arguments)
        if 0 < abs(result - call.result) <= _MOST_PLACES * math.ulp(result):
            yield result

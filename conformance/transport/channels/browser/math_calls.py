"""Plays a case in a browser while recording its calls of `Math`, or overriding one."""

import json
import time
from typing import NamedTuple

from ....core.cases import Outcome
from ...protocol import Request
from ...replies import parse_reply
from ...streams import LineStream


class MathCall(NamedTuple):
    """One call of a function of `Math`."""

    name: str
    arguments: list[float]
    result: float


class WatchedMath:
    """The client of math.mjs. Its methods raise `AdapterFault`, or whatever reading the stream does."""

    def __init__(self, stream: LineStream, seconds: float) -> None:
        self._stream = stream
        self._seconds = seconds

    def calls(self, request: Request) -> tuple[Outcome, list[MathCall]]:
        """The outcome of a request for one case, and the distinct calls that it ended with, latest first."""
        return self._ask(request, None)

    def outcome_if(self, request: Request, imposed: MathCall) -> Outcome:
        """The outcome if that function gave that result for those arguments."""
        return self._ask(request, imposed)[0]

    def _ask(self, request: Request, imposed: MathCall | None) -> tuple[Outcome, list[MathCall]]:
        self._stream.write(
            json.dumps({"request": request.line.decode(), "imposed": imposed}).encode() + b"\n"
        )
        answer = json.loads(self._stream.read_line(time.monotonic() + self._seconds), parse_int=float)
        [outcome] = parse_reply(answer["reply"].encode(), request).outcomes
        return outcome, [MathCall(*call) for call in reversed(answer["calls"])]

"""A process of an adapter that reports the code which each step runs."""

import json
import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import msgspec

from ..core.cases import Outcome
from ..project.implementation import Implementation
from ..project.suite import Suite
from ..session.session import Session
from ..transport.connection import Connection
from ..transport.protocol import AdapterFault, Request

COVERAGE_VARIABLE = "CONFORMANCE_COVERAGE"

_COUNTERS = Path(__file__).resolve().with_name("counters")
PYTHON_COUNTER = _COUNTERS / "python"
_SCRIPTS = {".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}
_INSTALLED = {"node_modules", "site-packages"}
_COMMANDS_A_TIMEOUT = 1000
"""A request gets another timeout for so many commands. Giving up too soon would cost only the counts."""


class Function(msgspec.Struct, frozen=True):
    """The function that a point lies in. An anonymous one has an empty name."""

    name: str
    line: int


class Point(msgspec.Struct, frozen=True):
    """Something in a source file that can run: a statement, an outcome of a test, or a read of a table."""

    file: str
    line: Annotated[int, msgspec.Meta(ge=1)]
    kind: str = "statement"
    function: Function | None = None
    to: int | None = None
    """The line that a branch leads to, or 0 if it leaves its function."""
    value: str | None = None
    """The name of a table's entry."""


class NumberedPoint(Point, frozen=True, kw_only=True):
    """A point with the number that one process knows it by."""

    id: int

    @property
    def point(self) -> Point:
        return Point(self.file, self.line, self.kind, self.function, self.to, self.value)


class Counts(msgspec.Struct, kw_only=True):
    """The points that a process has not told of before, and those that ran outside any counted case."""

    ran: list[int] = []
    points: list[NumberedPoint] = []


class _Result(msgspec.Struct):
    ran: list[list[int]] = []


class _Reply(Counts):
    results: list[_Result]


_decode = msgspec.json.Decoder(_Reply).decode


class Run(NamedTuple):
    """What came of one case, and the points that it ran, as indices into `CountingAdapter.points`."""

    outcome: Outcome
    steps: Sequence[Sequence[int]]
    """For each traced state, what ran to make it."""
    rest: Sequence[int]
    """What ran after the last of those, or in the whole of an untraced case."""


def can_count(session: Session, suite: Suite, name: str) -> bool:
    """Whether an adapter offers `coverage`, and the harness can start a second process of it."""
    implementation, channel = session.implementations[name], session.channel(name)
    started = implementation.command and not implementation.browser and not channel.exclusive
    return bool(started) and session.can(name, suite, "coverage")


def wanted_files(implementation: Implementation) -> str:
    """The value of `COVERAGE_VARIABLE`: the `sources`, or else the project's folder and the script's."""
    places = {name: implementation.folder / name for name in implementation.sources}
    named = (implementation.working_folder / word for word in implementation.command[1:])
    scripts = [path for path in named if path.suffix in _SCRIPTS and _INSTALLED.isdisjoint(path.parts)]
    paths = places.values() or (
        implementation.folder,
        implementation.working_folder,
        *(one.parent for one in scripts),
    )
    # The harness's own files are never counted, but the wheel keeps the built-in project among them.
    harness = _COUNTERS.parents[1]
    is_builtin = implementation.folder.resolve().is_relative_to(harness)
    wanted = {
        "paths": [os.path.realpath(path) for path in paths],
        "packages": [name for name, path in places.items() if not path.exists()],
        "harness": str(_COUNTERS if is_builtin else harness),
        "python": sys.executable,
    }
    return json.dumps(wanted)


def counting(implementation: Implementation) -> Implementation:
    """The implementation with the variables that make Python and Node load the harness's counters."""
    inherited = {**os.environ, **implementation.env}
    python_path = [str(PYTHON_COUNTER), inherited.get("PYTHONPATH")]
    preload = (_COUNTERS / "preload.mjs").as_uri()
    variables = {
        COVERAGE_VARIABLE: wanted_files(implementation),
        "PYTHONPATH": os.pathsep.join(filter(None, python_path)),
        "NODE_OPTIONS": f"--import={preload} {inherited.get('NODE_OPTIONS', '')}",
    }
    return replace(implementation, env={**implementation.env, **variables})


class CountingAdapter:
    """Plays requests on a connection and reads what they ran. A point keeps its index after a restart.

    An adapter that counts nothing gives its outcomes all the same, with no points.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.points: list[Point] = []
        self.at_start: set[int] = set()
        """The points that ran outside any request, as those at the top of a module do."""
        self.reply_bytes = 0
        """The size of the last reply."""
        self._indices: dict[tuple[Point, int], int] = {}
        """Two points of one line may look alike, so each goes with the number of those before it."""
        self._seen: Counter[Point] = Counter()
        self._by_id: dict[int, int] = {}

    @classmethod
    def of(cls, session: Session, suite: Suite, name: str) -> Self:
        """On a new process of an implementation, which counts if it can. It starts when it is needed."""
        implementation = session.implementations[name]
        if can_count(session, suite, name):
            implementation = counting(implementation)
        return cls(session.connector.connect(implementation))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def play(self, request: Request) -> list[Run]:
        """The run of each case. Raises `AdapterFault`, as any connection does."""
        return self.receive(self.send(request))

    def send(self, request: Request) -> Request:
        """Start on a request without waiting, and return what `receive` needs."""
        commands = sum(len(case["commands"]) for case in request.cases)
        allowance = self.connection.timeout * (commands + 1) / _COMMANDS_A_TIMEOUT
        request = replace(request, coverage=True, lazy=True, allowance=allowance)
        self.connection.send(request)
        return request

    def receive(self, request: Request) -> list[Run]:
        """The runs of a request that `send` returned."""
        try:
            reply = self.connection.receive(request)
            counts, self.reply_bytes = _decode(reply.line), len(reply.line)
            self._learn(counts.points)
            self.at_start.update(map(self._by_id.__getitem__, counts.ran))
            ran = [[[*map(self._by_id.__getitem__, ids)] for ids in one.ran] for one in counts.results]
        except AdapterFault:
            self.restart()
            raise
        except (msgspec.MsgspecError, KeyError) as error:
            self.restart()
            raise AdapterFault("protocol", f"gave coverage that cannot be read: {error}") from None
        runs = []
        for outcome, lists in zip(reply.outcomes, ran, strict=True):
            *steps, rest = lists or [[]] * (len(outcome.states) * request.trace + 1)
            runs.append(Run(outcome, steps, rest))
        return runs

    def restart(self) -> None:
        """End the process, so that the next request goes to a new one."""
        self.connection.close()
        self._seen.clear()
        self._by_id.clear()

    def path_of(self, file: str) -> Path:
        """Where the file of a point is."""
        return Path(os.path.realpath(self.connection.implementation.working_folder / file))

    def name_of(self, file: str) -> str:
        """The file of a point as a report gives it: from the project's folder if it lies there."""
        path, root = self.path_of(file), Path(os.path.realpath(self.connection.implementation.folder))
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def text_of(self, file: str) -> str:
        """The source of a point's file, or nothing if the harness cannot read it."""
        try:
            return self.path_of(file).read_text("utf-8-sig", errors="replace")
        except OSError:
            return ""

    def _learn(self, points: Sequence[NumberedPoint]) -> None:
        for numbered in points:
            point = numbered.point
            self._seen[point] += 1
            index = self._indices.setdefault((point, self._seen[point]), len(self.points))
            if index == len(self.points):
                self.points.append(point)
            self._by_id[numbered.id] = index

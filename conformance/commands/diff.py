"""Finding the first difference between two recorded state logs, in bounded memory."""

import gzip
import io
import json
import re
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import orjson

from ..core.differences import differences
from ..core.errors import InputError
from ..core.files import shown
from ..core.report import Failure, Frame, Report, Result, Status
from ..core.values import (
    ABSENT,
    MAX_DEPTH,
    Json,
    compact,
    keys_of,
    lookup,
    same,
    too_deep,
    without,
)

MAX_LINE = 64 * 2**20

_SUITE = "log"
_FRAMES = 10
_GZIP_MARK = b"\x1f\x8b"
_PAST_64_BITS = re.compile(r"\d{19}")


@dataclass(frozen=True)
class _Entry:
    step: int
    line: int
    state: Json


class _Log:
    """One log, read once. `cut` says afterwards whether its writer was stopped in the middle of a line."""

    def __init__(self, path: Path, tick: str | None) -> None:
        self.name = shown(path)
        self.cut = False
        self.unmatched = 0
        self._path = path
        self._tick = tick

    def entries(self) -> Iterator[_Entry]:
        last = -1
        for line, state in self._states():
            step = last + 1 if self._tick is None else self._tick_of(state, self._tick, line, last)
            yield _Entry(step, line, state)
            last = step
        if last < 0:
            raise InputError(f"{self.name}: holds no whole state", "A log has one JSON value on each line.")

    def _tick_of(self, state: Json, path: str, line: int, last: int) -> int:
        tick = lookup(state, path)
        where = f"{self.name}: line {line}"
        if tick is ABSENT:
            raise InputError(f"{where} has no {path}", "--tick names a field that every line has.")
        if type(tick) not in (int, float) or tick % 1 or tick < 0:
            raise InputError(f"{where}: {path} is {compact(tick)[:60]}, not a whole number from 0 up")
        if tick <= last:
            hint = "Ticks must rise. Keep one game in a log and, after a rollback, only the confirmed states."
            raise InputError(f"{where}: tick {tick} comes after tick {last}", hint)
        return int(tick)

    def _states(self) -> Iterator[tuple[int, Json]]:
        lines = self._lines()
        for number, text in lines:
            try:
                state = orjson.loads(text)
            except orjson.JSONDecodeError as error:
                closed = text.endswith(("\n", "}"))
                unfinished = not closed or error.pos >= len(text.rstrip())
                if unfinished and next(lines, None) is None:
                    self.cut = True
                    return
                raise InputError(
                    f"{self.name}: line {number}, column {min(error.pos + 1, len(text))}: {error.msg}",
                    "A log has one whole JSON value on each line, in UTF-8, and nothing else.",
                ) from None
            if text.count("[") + text.count("{") > MAX_DEPTH and too_deep(state):
                raise InputError(f"{self.name}: line {number} nests deeper than {MAX_DEPTH} levels")
            # orjson rounds an integer past 64 bits, which would hide a difference in its last digits.
            yield number, json.loads(text) if _PAST_64_BITS.search(text) else state

    def _lines(self) -> Iterator[tuple[int, str]]:
        try:
            with ExitStack() as stack:
                data: io.BufferedReader | gzip.GzipFile = stack.enter_context(self._path.open("rb"))
                if data.peek(2).startswith(_GZIP_MARK):
                    data = stack.enter_context(gzip.GzipFile(fileobj=data))
                # Bad bytes are left for the parser to find: at the very end they only mean a cut.
                file = io.TextIOWrapper(
                    data, json.detect_encoding(data.peek(4)[:4]), errors="surrogateescape"
                )
                for number, text in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                    if len(text) > MAX_LINE:
                        raise InputError(f"{self.name}: line {number} is over {MAX_LINE // 2**20} MiB")
                    if (text := text.lstrip("\ufeff")).strip():
                        yield number, text
        except EOFError:
            self.cut = True
        except UnicodeDecodeError as error:
            if error.reason not in ("truncated data", "unexpected end of data"):
                raise InputError(f"{self.name}: is not {error.encoding}", "Save it as UTF-8.") from None
            self.cut = True
        except (gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{self.name}: is a damaged gzip file: {error}") from None
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}", "Check the path.") from None


def compare_logs(a: Path, b: Path, *, tick: str | None = None, ignore: Sequence[str] = ()) -> Report:
    """Compare line by line or, with `tick`, the states that have the same value at that JSON Pointer."""
    left, right = _Log(a, tick), _Log(b, tick)
    unit = "step" if tick is None else "tick"
    patterns = [keys_of(path) for path in ignore]
    frames: deque[Frame] = deque(maxlen=_FRAMES)
    compared = 0
    shorter = failure = None
    for first, second in _aligned(left, right):
        if first is None or second is None:
            shorter = left if first is None else right
            break
        expected, actual = (reduce(without, patterns, entry.state) for entry in (first, second))
        frames.append(Frame(first.step, expected=expected, actual=actual))
        compared += 1
        if not same(expected, actual):
            failure = Failure(
                right.name,
                _SUITE,
                "divergence",
                f"diverges at {unit} {first.step}",
                aspect="state",
                step=first.step,
                differences=differences(expected, actual),
                against=left.name,
                frames=tuple(frames),
                hint=f"See line {first.line} of {left.name} and line {second.line} of {right.name}.",
            )
            break
    if not compared:
        raise InputError(f"{left.name} and {right.name} have no tick in common", "Nothing was compared.")
    stops = [] if failure else _early_stops((left, right), shorter, f"{unit} {frames[-1].step}")
    status: Status = "failed" if failure else "incomplete" if stops else "passed"
    notes = [] if failure else [f"The logs agree in every state compared: {compared:,}."]
    notes += [
        f"Ticks that only {log.name} has were passed over: {log.unmatched:,}."
        for log in (left, right)
        if log.unmatched
    ]
    return Report(
        "diff",
        complete=not stops,
        cases=1,
        commands=compared - 1,
        results=(Result(right.name, _SUITE, status, 1),),
        failures=(failure,) if failure else (),
        notes=(*notes, *stops),
        frames=tuple(frames),
        extra={"states": compared},
    )


def _aligned(left: _Log, right: _Log) -> Iterator[tuple[_Entry | None, _Entry | None]]:
    """The entries with equal steps and then, if one log goes on alone, its next entry beside `None`."""
    lefts, rights = left.entries(), right.entries()
    first, second = next(lefts, None), next(rights, None)
    while first and second:
        if first.step == second.step:
            yield first, second
            first, second = next(lefts, None), next(rights, None)
        elif first.step < second.step:
            left.unmatched += 1
            first = next(lefts, None)
        else:
            right.unmatched += 1
            second = next(rights, None)
    if first or second:
        yield first, second


def _early_stops(logs: Sequence[_Log], shorter: _Log | None, last: str) -> list[str]:
    return [
        f"The last line of {log.name} is cut off, so nothing after {last} was compared."
        if log.cut
        else f"{log.name} ends early, so nothing after {last} was compared."
        for log in logs
        if log.cut or log is shorter
    ]

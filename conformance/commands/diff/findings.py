"""A finished comparison of logs as a report."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from ...core.account import Account, Excuses
from ...core.differences import differences
from ...core.equality import Rules
from ...core.report import Failure, Frame, Report, Result, Status
from ...core.values import keys_of
from ...render.wording import counted
from .comparing import SUITE, Comparison, Course, Departure, Row
from .histories import LogHistory
from .judging import Judge, has_several, state_of
from .log import Log
from .omissions import omissions_of, spans
from .positions import lines_at
from .reading import Reading
from .ticks import Entry


def report_of(
    comparison: Comparison, reading: Reading, excuses: Excuses, *, interrupted: bool = False
) -> Report:
    """The report of a comparison that has ended or was interrupted."""
    courses = comparison.courses
    _, second, *others = courses
    failures = [
        _failure(comparison, log, departure)
        for log, course in courses.items()
        for departure in (course.first_slip, course.divergence)
        if departure
    ]
    stops = ["Interrupted before the end of the logs."] if interrupted else []
    results = [Result(log.name, SUITE, _status(course, interrupted), 1) for log, course in courses.items()]
    history = comparison.histories.get(second)
    differing = {log.name: course.differing for log, course in courses.items() if course.differing}
    return Report(
        "diff",
        complete=not interrupted,
        interrupted=interrupted,
        cases=1,
        commands=max(0, comparison.compared - 1),
        results=tuple(results if others else results[1:]),
        failures=tuple(sorted(failures, key=lambda failure: failure.step or 0)),
        ignored={SUITE: paths} if (paths := comparison.judge.rules.ignore) else {},
        forgiven=comparison.forgiven.entries,
        notes=(*_outcome(comparison), *_left_out(comparison, reading), *stops),
        account=Account(excuses),
        frames=history.frames if history else (),
        rules=_rules_of(comparison, history),
        extra={
            "states": comparison.compared,
            "logs": [log.name for log in courses],
            **({"tick": reading.tick} if reading.tick else {}),
            **({"differing": differing} if comparison.everything else {}),
        },
    ).leaving_out(*([] if interrupted else omissions_of(comparison)))


def _status(course: Course, stopped: bool) -> Status:
    return "failed" if course.differing else "incomplete" if stopped else "passed"


def _failure(comparison: Comparison, log: Log, departure: Departure) -> Failure:
    base = departure.agreeing[0]
    frames, rules = _frames(comparison, departure.rows, base, log)
    row = departure.rows[-1][1]
    message = f"diverges at {comparison.unit} {departure.step}"
    ours, theirs = row[base], row[log]
    lines = (ours.line, theirs.line) if departure.slip else _differing_lines(comparison.judge, ours, theirs)
    hints = [f"See line {lines[0]} of {base.name} and line {lines[1]} of {log.name}."]
    if departure.slip:
        message += f": {departure.slip.sentence}"
        hints.append(_after_a_slip(comparison, log))
    elif departure.step == 0 and comparison.tick is None and not log.gatherer.steps:
        hints.append(_at_the_first_record(comparison, log, theirs))
    if departure.outvoted:
        hints.append(f"{log.name} is the odd one out: {_listed(departure.agreeing)} agree.")
    elif len(row) > 2:
        hints.append("No state has most of the logs behind it, so any of them may be the wrong one.")
    return Failure(
        log.name,
        SUITE,
        "divergence",
        message,
        aspect="state",
        step=departure.step,
        differences=differences(frames[-1].expected, frames[-1].actual, rules),
        against=base.name,
        frames=frames,
        history=_history(comparison, log, departure, rules),
        hint=" ".join(hints),
        rules=rules,
    )


def _differing_lines(judge: Judge, a: Entry, b: Entry) -> tuple[int, int]:
    """The line of each log at which the first difference between two entries is written."""
    ours, theirs = judge.first_unequal(a, b)
    places = differences(ours.state, theirs.state, judge.rules, lined_up=False)
    # The places come in the order of their keys, which need not be that of the file.
    paths = [keys_of(place.path) for place in places] or [()]
    return min(zip(lines_at(ours, paths), lines_at(theirs, paths), strict=True))


def _at_the_first_record(comparison: Comparison, log: Log, entry: Entry) -> str:
    """Advice for logs that differ from their first record, which may be a header or the whole game."""
    if comparison.courses[log].compared == 1 and log.peek(0) is None:
        return "The log is one record. If a list in it holds the steps, name their counter with --tick."
    if entry.line == 1 and "\n" not in entry.text.rstrip():
        return "Leave out a header with --skip 1, or a field with --ignore."
    return "Leave out a field that is bound to differ with --ignore."


def _history(comparison: Comparison, log: Log, departure: Departure, rules: Rules) -> Iterable[Frame]:
    """The longer replay, if it is of the same two logs, in the same form, and has the step."""
    history = comparison.histories.get(log)
    if history and history.base is departure.agreeing[0] and history.frames.holds(departure.step):
        return history.frames if _rules_of(comparison, history) == rules else ()
    return ()


def _rules_of(comparison: Comparison, history: LogHistory | None) -> Rules:
    return comparison.judge.rules_of_several if history and history.several else comparison.judge.rules


def _after_a_slip(comparison: Comparison, log: Log) -> str:
    course = comparison.courses[log]
    more = f"that and {counted(course.slips - 1, 'later slip')}" if course.slips > 1 else "that"
    if course.divergence:
        return f"Apart from {more}, they agree until {comparison.unit} {course.divergence.step}."
    return f"Only {more} sets them apart: all the other states compared agree."


def _frames(
    comparison: Comparison, rows: Sequence[tuple[int, Row]], base: Log, log: Log
) -> tuple[tuple[Frame, ...], Rules]:
    """The last steps that both logs have, as far back as their states have the form of the very last."""
    pairs = [(step, row[base], row[log]) for step, row in reversed(rows) if base in row and log in row]
    several = any(has_several(*pair[1:]) for pair in pairs[:1])
    rules = comparison.judge.rules_of_several if several else comparison.judge.rules
    frames = [
        Frame(
            step,
            expected=rules.comparable(state_of(ours, several=several)),
            actual=rules.comparable(state_of(theirs, several=several)),
        )
        for step, ours, theirs in takewhile(lambda pair: several or not has_several(*pair[1:]), pairs)
    ]
    return tuple(reversed(frames)), rules


def _outcome(comparison: Comparison) -> Iterator[str]:
    courses, unit = comparison.courses, comparison.unit
    if len(sound := [log for log, course in courses.items() if not course.differing]) > 1:
        count = min(courses[log].compared for log in sound)
        yield f"{_listed(sound)} agree in every state compared: {count:,}."
    for log, course in courses.items():
        if comparison.everything and course.differing:
            steps = counted(course.differing.count_of_steps, unit)
            yield f"{log.name} differs at {steps} of {course.compared:,}: {spans(course.differing)}."


def _left_out(comparison: Comparison, reading: Reading) -> Iterator[str]:
    """What the verdict does not cover, besides what was ignored or forgiven."""
    if reading.skip:
        yield f"Skipped in each log: the first {counted(reading.skip, 'line')}."
    if reading.match:
        yield f"Only what matches {reading.match.pattern} was read."
    gatherers = [log.gatherer for log in comparison.courses]
    yield from dict.fromkeys(f"The steps are the items of {one.steps}." for one in gatherers if one.steps)
    yield from dict.fromkeys(f"The tick is {one.tick}." for one in gatherers if one.tick != reading.tick)
    for log in comparison.courses:
        if (header := log.gatherer.header) and not log.gatherer.steps:
            yield f"{log.name} has a header of {counted(len(header), 'record')}, which is not a state."
        if superseded := log.gatherer.superseded:
            yield f"Later records of the same ticks replaced {superseded:,} in {log.name}."


def _listed(logs: Sequence[Log]) -> str:
    return f"{', '.join(log.name for log in logs[:-1])} and {logs[-1].name}"

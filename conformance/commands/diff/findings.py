"""A finished comparison of logs as a report."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from ...core.account import Account, Excuses
from ...core.differences import differences
from ...core.equality import Rules
from ...core.failure import Failure, Frame
from ...core.report import Report, Result, Status
from ...core.values import keys_of
from ...render.wording import counted, listed
from .comparing import SUITE, Comparison, LogDivergence, LogResult, Row
from .histories import LogHistory
from .judging import EntryComparer, has_several, state_of
from .log import Log
from .omissions import omissions_of, spans
from .positions import lines_at
from .reading import ReadOptions
from .ticks import Entry


def report_of(
    comparison: Comparison, reading: ReadOptions, excuses: Excuses, *, interrupted: bool = False
) -> Report:
    """The report of a comparison that has ended or was interrupted."""
    logs = comparison.results
    _, second, *others = logs
    failures = [
        _failure(comparison, log, departure)
        for log, result in logs.items()
        for departure in (result.first_slip, result.divergence)
        if departure
    ]
    stops = ["Interrupted before the end of the logs."] if interrupted else []
    results = [Result(log.name, SUITE, _status(result, interrupted), 1) for log, result in logs.items()]
    history = comparison.histories.get(second)
    differing = {log.name: result.differing for log, result in logs.items() if result.differing}
    return Report(
        "diff",
        complete=not interrupted,
        interrupted=interrupted,
        cases=1,
        commands=max(0, comparison.compared - 1),
        results=tuple(results if others else results[1:]),
        failures=tuple(sorted(failures, key=lambda failure: failure.step or 0)),
        ignored={SUITE: paths} if (paths := comparison.comparer.rules.ignore) else {},
        forgiven=comparison.forgiven.entries,
        notes=(*_outcome(comparison), *_left_out(comparison, reading), *stops),
        account=Account(excuses),
        frames=history.frames if history else (),
        rules=_rules_of(comparison, history),
        extra={
            "states": comparison.compared,
            "logs": [log.name for log in logs],
            **({"tick": reading.tick} if reading.tick else {}),
            **({"differing": differing} if comparison.everything else {}),
        },
    ).leaving_out(*([] if interrupted else omissions_of(comparison)))


def _status(result: LogResult, stopped: bool) -> Status:
    return "failed" if result.differing else "incomplete" if stopped else "passed"


def _failure(comparison: Comparison, log: Log, departure: LogDivergence) -> Failure:
    base = departure.agreeing[0]
    frames, rules = _frames(comparison, departure.rows, base, log)
    row = departure.rows[-1][1]
    message = f"diverges at {comparison.unit} {departure.step}"
    ours, theirs = row[base], row[log]
    lines = (
        (ours.line, theirs.line) if departure.slip else _differing_lines(comparison.comparer, ours, theirs)
    )
    hints = [f"See line {lines[0]} of {base.name} and line {lines[1]} of {log.name}."]
    if departure.slip:
        message += f": {departure.slip.sentence}"
        hints.append(_after_a_slip(comparison, log))
    elif departure.step == 0 and comparison.tick is None and not log.grouper.steps:
        hints.append(_at_the_first_record(comparison, log, theirs))
    if departure.outvoted:
        hints.append(
            f"{log.name} is the odd one out: {listed(one.name for one in departure.agreeing)} agree."
        )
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


def _differing_lines(comparer: EntryComparer, a: Entry, b: Entry) -> tuple[int, int]:
    """The line of each log at which the first difference between two entries is written."""
    ours, theirs = comparer.first_unequal(a, b)
    places = differences(ours.state, theirs.state, comparer.rules, lined_up=False)
    # The places come in the order of their keys, which need not be that of the file.
    paths = [keys_of(place.path) for place in places] or [()]
    return min(zip(lines_at(ours, paths), lines_at(theirs, paths), strict=True))


def _at_the_first_record(comparison: Comparison, log: Log, entry: Entry) -> str:
    """Advice for logs that differ from their first record, which may be a header or the whole game."""
    if comparison.results[log].compared == 1 and log.peek(0) is None:
        return "The log is one record. If a list in it holds the steps, name their counter with --tick."
    if entry.line == 1 and "\n" not in entry.text.rstrip():
        return "Leave out a header with --skip 1, or a field with --ignore."
    return "Leave out a field that is bound to differ with --ignore."


def _history(comparison: Comparison, log: Log, departure: LogDivergence, rules: Rules) -> Iterable[Frame]:
    """The longer replay, if it is of the same two logs, in the same form, and has the step."""
    history = comparison.histories.get(log)
    if history and history.base is departure.agreeing[0] and history.frames.holds(departure.step):
        return history.frames if _rules_of(comparison, history) == rules else ()
    return ()


def _rules_of(comparison: Comparison, history: LogHistory | None) -> Rules:
    return comparison.comparer.rules_of_several if history and history.several else comparison.comparer.rules


def _after_a_slip(comparison: Comparison, log: Log) -> str:
    result = comparison.results[log]
    more = f"that and {counted(result.slips - 1, 'later slip')}" if result.slips > 1 else "that"
    if result.divergence:
        return f"Apart from {more}, they agree until {comparison.unit} {result.divergence.step}."
    return f"Only {more} sets them apart: all the other states compared agree."


def _frames(
    comparison: Comparison, rows: Sequence[tuple[int, Row]], base: Log, log: Log
) -> tuple[tuple[Frame, ...], Rules]:
    """The last steps that both logs have, as far back as their states have the form of the very last."""
    pairs = [(step, row[base], row[log]) for step, row in reversed(rows) if base in row and log in row]
    several = any(has_several(*pair[1:]) for pair in pairs[:1])
    rules = comparison.comparer.rules_of_several if several else comparison.comparer.rules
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
    results, unit = comparison.results, comparison.unit
    if len(sound := [log for log, result in results.items() if not result.differing]) > 1:
        count = min(results[log].compared for log in sound)
        yield f"{listed(log.name for log in sound)} agree in every state compared: {count:,}."
    for log, result in results.items():
        if comparison.everything and result.differing:
            steps, where = counted(result.differing.count_of_steps, unit), ", ".join(spans(result.differing))
            yield f"{log.name} differs at {steps} of {result.compared:,}: {where}."


def _left_out(comparison: Comparison, reading: ReadOptions) -> Iterator[str]:
    """What the verdict does not cover, besides what was ignored or forgiven."""
    if reading.skip:
        yield f"Skipped in each log: the first {counted(reading.skip, 'line')}."
    if reading.match:
        yield f"Only what matches {reading.match.pattern} was read."
    groupers = [log.grouper for log in comparison.results]
    yield from dict.fromkeys(f"The steps are the items of {one.steps}." for one in groupers if one.steps)
    yield from dict.fromkeys(f"The tick is {one.tick}." for one in groupers if one.tick != reading.tick)
    for log in comparison.results:
        if (header := log.grouper.header) and not log.grouper.steps:
            yield f"{log.name} has a header of {counted(len(header), 'record')}, which is not a state."
        if superseded := log.grouper.superseded:
            yield f"Later records of the same ticks replaced {superseded:,} in {log.name}."

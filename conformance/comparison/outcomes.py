"""Judging outcomes: against an expected one, and against what a suite says of every state."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from ..core.cases import Case, Outcome
from ..core.differences import differences
from ..core.draws import Misdraw
from ..core.equality import EXACT, Gaps
from ..core.errors import InputError
from ..core.failure import Failure, Frame
from ..core.forgiveness import ForgivenCounts
from ..core.states import unlike_pairs
from ..core.thrown import without_numbers
from ..core.values import ABSENT, Difference, Json, keys_of, lookup, number_problem
from ..project.suite import Suite
from .draws import both_sides, draw_difference, same_misdraw
from .logs import where_logs_part
from .moves import missing_and_extra

MAX_FRAMES = 60  # Enough steps to see what led to a failure, while a report stays small.

_SHOWN_MOVES = 20  # A game may list thousands, and a few show the pattern.
_IF_A_SAMPLE = 'If the lists are meant to be only samples, put moves = "sample" at the top of suite.toml.'

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789E", b"000000000e")
_LONG_NUMBER = b"0" * 16


def agree(
    suite: Suite, expected: Outcome, actual: Outcome, name: str = "", forgiven: ForgivenCounts | None = None
) -> bool:
    """Whether two outcomes say the same.

    `name` is the implementation that gave `actual`, for its known differences. What the rules forgive is
    entered in `forgiven`.
    """
    if expected.error is not None or actual.error is not None:
        same_detail = expected.detail is None or EXACT.equal(expected.detail, actual.detail)
        return expected.error == actual.error and same_detail and expected.misdraw == actual.misdraw
    gaps: Gaps = {}
    for index, pair in unlike_pairs(expected.states, actual.states):
        rules = suite.rules_for(name)
        if (needed := rules.forgiven(*pair)) is None:
            return False
        if forgiven is not None:
            forgiven.enter(name, suite.name, rules, needed)
        if index == len(expected.states) - 1:
            gaps = needed
    if any(missing_and_extra(expected.moves, actual.moves)):
        return False
    if expected.digest in (None, actual.digest):
        return True
    # The digest is of the last state. If that was forgiven, the digest may be made from the forgiven values.
    if gaps and forgiven is not None:
        forgiven.enter_digest(name, suite.name)
    return bool(gaps)


def divergence(
    suite: Suite, name: str, case: Case, expected: Outcome, actual: Outcome, first: int = 0
) -> Failure:
    """Describe how two outcomes that do not `agree` differ. Their states begin at step `first`."""
    if expected.misdraw and not actual.misdraw:  # Two runs of one port, which does not repeat itself.
        expected, actual = actual, expected
    if actual.misdraw:
        return _up_to_misdraw(suite, name, case, expected, actual.misdraw, first)
    rules = suite.rules_for(name)
    failure = Failure(name, suite.name, "divergence", "", case=case, rules=rules)
    if expected.error is not None or actual.error is not None:
        if expected.error == actual.error:
            message = f"refuses with {actual.error}, but with another detail"
        elif actual.error is None:
            message = f"accepts a case that should be refused with {expected.error}"
        else:
            instead = f"not {expected.error}" if expected.error else "a case that should be accepted"
            message = f"refuses with {actual.error}, {instead}"
        refusals = Difference("", _refusal(expected), _refusal(actual))
        return replace(
            failure, message=message, aspect="error", differences=(refusals,), hint=actual.message or ""
        )

    def after(count: int) -> Failure:
        steps = frames(case, expected.states[:count], actual.states[:count], first)
        log = where_logs_part(suite.settings.log, rules, steps) if suite.settings.log else None
        return replace(failure, step=first + count - 1, frames=steps, log=log)

    for index, pair in unlike_pairs(expected.states, actual.states):
        if not rules.equal(*pair):
            return replace(
                after(index + 1),
                message=f"diverges at step {first + index}",
                aspect="state",
                differences=differences(*pair, rules),
            )
    last = after(len(expected.states))
    missing, extra = missing_and_extra(expected.moves, actual.moves)
    if missing or extra:
        places = [Difference("", move, ABSENT, "a legal move is missing") for move in missing[:_SHOWN_MOVES]]
        places += [Difference("", ABSENT, move, "a listed move is extra") for move in extra[:_SHOWN_MOVES]]
        message = f"lists other moves at step {last.step}"
        return replace(last, message=message, aspect="moves", differences=tuple(places), hint=_IF_A_SAMPLE)
    return replace(
        last,
        message=f"gives {'no' if actual.digest is None else 'another'} digest at step {last.step}",
        aspect="digest",
        differences=(Difference("", expected.digest, ABSENT if actual.digest is None else actual.digest),),
    )


def _up_to_misdraw(
    suite: Suite, name: str, case: Case, expected: Outcome, misdraw: Misdraw, first: int
) -> Failure:
    """A wrong state often leads to a wrong draw, so the states before the draw are looked at first."""
    start = max(first, misdraw.step - len(misdraw.states))
    ours = list(expected.states[start - first : max(misdraw.step + 1 - first, 0)])
    theirs = list(misdraw.states[len(misdraw.states) - max(misdraw.step - start, 0) :])[: len(ours)]
    before = Outcome(ours[: len(theirs)]), Outcome(theirs)
    if not agree(suite, *before, name):
        return divergence(suite, name, case, *before, start)
    refused = expected.error is not None and not expected.misdraw
    unrefused = f", in a case that should be refused with {expected.error}" if refused else ""
    return Failure(
        name,
        suite.name,
        "divergence",
        misdraw.sentence + unrefused,
        aspect="draws",
        case=case,
        step=misdraw.step,
        differences=(draw_difference(misdraw),),
        frames=frames(case, ours, theirs, start),
        hint=both_sides(misdraw),
        rules=suite.rules_for(name),
    )


def _refusal(outcome: Outcome) -> Json:
    return ABSENT if outcome.error is None else replace(outcome, message=None).to_json()


def frames(
    case: Case, expected: Sequence[Json], actual: Sequence[Json], first: int = 0, limit: int = MAX_FRAMES
) -> tuple[Frame, ...]:
    """The last `limit` steps of two replays that begin at step `first`."""
    skipped = max(len(expected), len(actual), limit) - limit
    steps = enumerate(zip_longest(expected[skipped:], actual[skipped:], fillvalue=ABSENT), first + skipped)
    return tuple(Frame(step, case.commands[step - 1] if step else ABSENT, *pair) for step, pair in steps)


def may_hold_odd_numbers(line: bytes, *, fractions: bool) -> bool:
    """A quick test of JSON text for a very long integer or, unless they are allowed, a fraction.

    No text at all may hold anything.
    """

    def suspect(masked: bytes) -> bool:
        def has(part: bytes) -> bool:
            return masked.rfind(part) >= 0  # Twice as quick as `in`, which stops at every letter e.

        if fractions:
            return has(_LONG_NUMBER) and any(
                has(before + _LONG_NUMBER) for before in (b":", b",", b"[", b"-", b" ")
            )
        return (has(b".") and has(b"0.0")) or has(b"0e") or has(_LONG_NUMBER)

    if not suspect(masked := line.translate(_DIGITS_TO_ZERO)):
        return not line
    outside_strings = masked.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2]
    return suspect(b",".join(outside_strings))


def unsound_state(
    suite: Suite,
    name: str,
    case: Case,
    states: Sequence[Json],
    first: int = 0,
    *,
    numbers: bool = True,
    schema: bool = True,
) -> Failure | None:
    """The first state with a number that cannot be compared, or that breaks its schema or an invariant."""
    fractions = suite.settings.fractions
    for index, state in enumerate(states):
        step = first + index
        if numbers and (
            problem := number_problem(suite.comparable(state), fractions=fractions, doubles=fractions)
        ):
            message = f"has a number that cannot be compared at {problem[0] or 'the top'}"
        elif schema and (problem := suite.state.problem(state)):
            message = f"breaks the state schema at {problem[0] or 'the top'}"
        elif broken := broken_invariant(suite, case.config, state):
            problem, message = None, f"breaks an invariant: {broken}"
        else:
            continue
        return Failure(
            name,
            suite.name,
            "invariant",
            message,
            aspect="state",
            case=case,
            step=step,
            differences=(Difference(problem[0], ABSENT, lookup(state, problem[0])),) if problem else (),
            frames=frames(case, (), states[: index + 1], first),
            hint=problem[1] if problem else "",
        )
    return None


def broken_invariant(suite: Suite, config: Json, state: Json) -> str | None:
    """The first invariant of the suite's `invariants.py` that a state breaks, if any."""
    if suite.invariants is None:
        return None
    try:
        return next(iter(suite.invariants(config, state)), None)
    except InputError:
        if suite.state.problem(state):  # The hook may rely on the schema, so the state is at fault.
            return "the state keeps to its schema"
        raise


def same_fault(a: Failure, b: Failure) -> bool:
    """Whether two failures look like one fault: what shrinking keeps, and what a report groups by."""
    if (a.implementation, a.suite, a.kind, a.aspect) != (b.implementation, b.suite, b.kind, b.aspect):
        return False
    if without_numbers(a.exception) != without_numbers(b.exception):
        return False  # Every uncaught exception ends a process in the same way.
    if _opposite_answers(a.differences, b.differences):
        return False
    if a.paths and b.paths:
        return not {keys_of(path)[:1] for path in a.paths}.isdisjoint(keys_of(path)[:1] for path in b.paths)
    if a.aspect == "draws":
        return same_misdraw(a.differences[0], b.differences[0])
    if a.aspect == "error" and (refusal := a.differences[0].expected) is not ABSENT:
        other = b.differences[0].expected  # A check that is missed lets a case on to the next, or through.
        return other is not ABSENT and other["error"] == refusal["error"]
    if a.kind in ("timeout", "protocol") and a.case and b.case:
        return True  # Their messages quote counts and lines, which vary with the case.
    return a.aspect in ("digest", "moves") or a.message == b.message


def _opposite_answers(a: Sequence[Difference], b: Sequence[Difference]) -> bool:
    """A flag that is missed and one that is raised in error seldom have one cause."""
    if not (len(a) == len(b) == 1 and a[0].path == b[0].path):
        return False
    values = (a[0].expected, a[0].actual, b[0].expected, b[0].actual)
    return all(type(value) is bool for value in values) and a[0].expected != b[0].expected

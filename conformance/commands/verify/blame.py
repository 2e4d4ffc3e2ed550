"""Deciding which implementation was wrong in a match, at which tick, and in which field."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ...core.failure import Baseline, Failure
from ...core.files import shown
from ...execution.isolation import failure_of
from ...execution.listing import MoveComparison
from ...execution.lockstep import Lockstep
from ...transport.protocol import AdapterFault
from .follower import Follower
from .match import Match

_MOST_FIELDS = 12
"""A failure is kept for each of what may be thousands of matches, so each must stay small."""

_ALL_LEAVE = (
    "No implementation gets further. The match may have been played under other rules, or recorded by a "
    "client that had gone wrong."
)
_ALL_LEAVE_AT_ONCE = (
    "No implementation gets further, and this is the first tick. Check that the recording spells a digest as "
    "the engine does, and that [recordings] in suite.toml adds the commands that each tick implies."
)
_BOTH_KEEP = "The recording does not show this field, so it cannot say which side is wrong."


def failures_of(match: Match) -> Iterator[Failure]:
    """The failures of a match, at most one for each implementation. They have a tick, and no case."""
    reference_is_sound = False
    for follower in match.followers:
        try:
            failure = _failure(match, follower, _witness(match, follower, reference_is_sound))
            failure = failure or (_other_moves(match, follower) if reference_is_sound else None)
        except AdapterFault as fault:
            failure = _at_its_tick(match, failure_of(fault, fault.implementation, match.suite.name), 0, False)
        if failure:
            origin = shown(match.script.recording.path)
            found = failure.differences[:_MOST_FIELDS]
            yield replace(failure, origin=origin, case=None, frames=(), differences=found)
        elif follower is match.reference:
            reference_is_sound = True


def first_divergence(match: Match, expected: Follower, actual: Follower, step: int) -> Failure | None:
    """Where the states of two implementations part, at or before a step at which something differed."""
    return _lockstep(match, expected, actual).locate(0, step)


def _lockstep(match: Match, expected: Follower, actual: Follower) -> Lockstep:
    playback = match.script.playback
    return Lockstep(
        match.suite.led_by(expected.name), playback(expected.connection), playback(actual.connection)
    )


def _witness(match: Match, follower: Follower, reference_is_sound: bool) -> Follower | None:
    """An implementation whose states can show what is wrong with this one's."""
    reference = match.reference
    if follower.suspicion and (reference_is_sound or reference.left_at >= follower.left_at):
        return reference
    return next((other for other in match.followers if other.left_at > follower.left_at), None)


def _failure(match: Match, follower: Follower, witness: Follower | None) -> Failure | None:
    own = [one for one in (follower.departure, follower.stop) if one]
    if witness and (last := min(follower.played, witness.played)) >= 0:
        suspicions = [follower.suspicion] if witness is match.reference else []
        suspicions += [witness.suspicion] if follower is match.reference else []
        signs = [sign for sign in (*suspicions, follower.departure) if sign]
        step = min([last, *map(_step, signs)])
        found = first_divergence(match, witness, follower, step)
        sign = next((sign for sign in signs if sign.step == step), None)
        if sign and not found:
            if sign.aspect == "digest" and _is_forgiven(match, witness, follower, step):
                # This digest put an end to the comparing of states, and of the digests after it.
                match.forgiven.enter_digest(follower.name, match.suite.name)
                found = _by_every_state(match, witness, follower, step, last)
                if witness.left_at > follower.left_at and own[0].aspect == "digest":
                    del own[0]
            elif sign is not follower.departure:
                message = f"diverges from {witness.name}, but not when run again,"
                found = replace(sign, implementation=follower.name, kind="nondeterminism", message=message)
        if found and (not own or _step(found) <= _step(own[0])):
            return _beside(match, replace(found, against=witness.name), witness, own[0] if own else None)
    if not own:
        return None
    failure = own[0]
    if witness and failure.aspect == "error":
        failure = replace(failure, against=witness.name)
    if failure.against is Baseline.RECORDING and not failure.hint and not _is_outlasted(match, follower):
        at_once = match.script.tick_at(_step(failure)) == match.script.tick_at(0)
        failure = replace(failure, hint=_ALL_LEAVE_AT_ONCE if at_once else _ALL_LEAVE)
    return _at_its_tick(match, failure, _step(failure), own[0] is not follower.stop or follower.stop_is_exact)


def _other_moves(match: Match, port: Follower) -> Failure | None:
    """Where a port that has kept to the whole match first lists other legal moves than the reference."""
    reference = match.reference
    comparison = MoveComparison(match.suite, reference.connection, port.connection)
    if not comparison.is_possible or port.played < 0:
        return None
    found = comparison.first_difference(match.script.recording.case(port.played), thorough=True)
    port.sampled |= comparison.sampled
    if not found:
        return None
    message = f"lists other moves than {reference.name}"
    return _at_its_tick(match, replace(found, message=message, against=reference.name), _step(found), True)


def _by_every_state(
    match: Match, witness: Follower, follower: Follower, step: int, last: int
) -> Failure | None:
    """What is forgiven counts from `step` on, since much of what came before has been counted already."""
    lockstep = _lockstep(match, witness, follower)
    # The ledger names known differences as the suite's own reference has them.
    counting = replace(lockstep, forgiven=match.forgiven if witness is match.reference else None)
    found = [
        lockstep.by_states(0, step) or counting.by_states(step, last),
        lockstep.by_every_digest(step, last),
    ]
    return min(filter(None, found), key=_step, default=None)


def _is_outlasted(match: Match, follower: Follower) -> bool:
    return any(other.left_at > follower.left_at for other in match.followers)


def _is_forgiven(match: Match, witness: Follower, follower: Follower, step: int) -> bool:
    lockstep = _lockstep(match, witness, follower)
    expected, actual = lockstep.expected.outcome(step), lockstep.actual.outcome(step)
    rules = lockstep.suite.rules_for(follower.name)
    return any(rules.forgiven(*pair) for pair in zip(expected.states, actual.states, strict=False))


def _beside(match: Match, found: Failure, witness: Follower, own: Failure | None) -> Failure:
    """A divergence from another implementation, with what the recording says about the two."""
    tick = match.script.tick_at(_step(found))
    message = found.message if found.kind == "nondeterminism" else f"diverges from {witness.name}"
    message, hint = f"{message} at tick {tick}", found.hint
    if own:
        later = match.script.tick_at(_step(own))
        message += f", and {own.message} {'there' if later == tick else f'at tick {later}'}"
        message += f", as {witness.name} does" if witness.left_at <= _step(own) else ""
    elif match.evidence.is_telling and witness.left_at == math.inf and found.kind == "divergence":
        hint = _BOTH_KEEP
    return replace(found, message=message, tick=tick, hint=hint)


def _at_its_tick(match: Match, failure: Failure, step: int, exact: bool) -> Failure:
    tick = match.script.tick_at(step)
    place = f"at tick {tick}" if exact else f"at or after tick {tick}"
    pause = "" if failure.kind == "divergence" else ","
    return replace(failure, message=f"{failure.message}{pause} {place}", step=step, tick=tick)


def _step(failure: Failure) -> int:
    return failure.step or 0

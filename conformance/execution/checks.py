"""Comparing the ports with a round of games that the reference has played, and checking its invariants."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ..comparison.moves import missing_and_extra
from ..comparison.outcomes import agree, divergence, unsound_state
from ..core.cases import Case, Outcome, Resume
from ..core.failure import Baseline, Failure
from ..core.forgiveness import ForgivenCounts
from ..core.states import decode
from ..core.values import ABSENT, Json
from ..transport.protocol import REPLY_BYTES, AdapterFault, Answers, Request, Saved, windows
from .comparator import Comparator
from .games import Game, Round
from .isolation import failure_of
from .listing import outcomes_with_moves
from .lockstep import Lockstep
from .mismatch import Mismatch
from .playback import Playback
from .refusals import check_refusals

ORIGIN = "fuzz"

_STATES_A_REQUEST = 1000
"""Few enough that a slow engine answers well within the timeout."""
_ROLLED_BACK_COMMANDS = 30
"""What a saved state has lost shows within a few commands."""
_STEPS_A_LIST = 4
"""A game with fewer lists of moves than one in this many steps was played without looking at them."""


def check_round(comparator: Comparator, played: Round, *, thorough: bool) -> None:
    """Compare every new step and every refusal of a round, and count them.

    A port takes up a game where it begins, if it can restore the reference's state there. A `thorough` check
    costs more, and so is for a few rounds: the ports play each game from its seed, all who can resume one in
    the middle, and a state is held to its schema.
    """
    check = _RoundCheck(comparator, played)
    if played.fault:
        check.find_breakdown(played.fault)
        return
    ports = check.ports()
    check.traced_steps(from_seeds=thorough)
    check.untraced_steps()
    check.legal_moves()
    check_refusals(comparator, played, ORIGIN)
    if thorough:
        check.roll_back(played.games[0])
    check.soundness(schema=thorough)

    tally, games = comparator.tally, played.games
    reasons = [game.outcome(0, 0).reason for game in games if not game.states]
    tally.cases += len(games)
    tally.refused += len(reasons)
    tally.reasons.update(reasons)
    tally.commands += played.commands
    tally.ran.update(dict.fromkeys([comparator.suite.reference, *ports], len(games)))


class _RoundCheck:
    """The checks of one round, which add their mismatches to the comparator's."""

    def __init__(self, comparator: Comparator, played: Round) -> None:
        self._comparator = comparator
        self._tally = comparator.tally
        self._suite = comparator.suite
        self._reference = comparator.suite.reference
        self._round = played
        self._mismatches_before = len(comparator.mismatches)
        self._state_bytes = max(played.state_bytes, REPLY_BYTES // _STATES_A_REQUEST)

    def ports(self) -> list[str]:
        return [name for name in self._comparator.active if name != self._reference]

    def traced_steps(self, *, from_seeds: bool) -> None:
        """Each port plays each step once: several short games in one request, and a long one in parts."""
        games, ports = self._round.games, self.ports()
        resuming = [] if from_seeds else self._resuming()
        long = [game for game in games if len(game.states) * self._state_bytes > REPLY_BYTES]
        for names, resume in ((resuming, True), ([name for name in ports if name not in resuming], False)):
            for some in (
                self._in_requests([game for game in games if game not in long], resume) if names else ()
            ):
                self._together(some, names, resume)
            for game in long:
                for name in names:
                    self._in_parts(game, name, resume)

    def untraced_steps(self) -> None:
        """Play again on both sides what the reference played without giving its states."""
        suite, connections = self._suite, self._comparator.connections
        for game in self._round.games:
            case, first, last = self._case(game), game.last_traced, len(game.commands)
            for name in self.ports() if game.states and first < last else ():
                expected, actual = (
                    Playback(connections[one], case, checksum=suite.settings.checksum)
                    for one in (self._reference, name)
                )
                lockstep = Lockstep(
                    suite, expected, actual, partial(self._inspect, case), self._tally.forgiven
                )
                compare = (
                    lockstep.by_digests if self._comparator.able_to("digests", [name]) else lockstep.by_states
                )
                try:
                    self._keep(compare(first, last))
                except AdapterFault as fault:
                    self._comparator.blame(failure_of(fault, fault.implementation, suite.name, case), ORIGIN)

    def legal_moves(self) -> None:
        """Compare the lists of moves wherever the reference gave one, for a port whose states have agreed."""
        failed = {mismatch.implementation for mismatch in self._tally.mismatches[self._mismatches_before :]}
        names = self._comparator.listers(name for name in self.ports() if name not in failed)
        resuming = self._resuming() if names else ()
        for name in names:
            for game in self._round.games:
                steps = [step for step in game.listed if step <= game.last_traced]
                # The few lists of a game that was played blind are not worth playing all of it again.
                if steps and len(game.states) > _STEPS_A_LIST * len(steps):
                    steps = steps[:1] if name in resuming or not game.first else []
                if steps and self._keep(self._other_moves(game, name, steps, name in resuming)):
                    break

    def roll_back(self, game: Game) -> None:
        """Resume a game from two of the reference's states, and expect it to go on the same."""
        first, last = game.first, game.last_traced
        steps = range(first, last, (last - first) // 3 + 1)[1:]
        ends = [min(step + _ROLLED_BACK_COMMANDS, last) for step in steps]
        if not steps:
            return
        stretches = list(zip(steps, ends, strict=True))
        cases = [
            replace(self._case(game, end), resume=Resume(step, self._reference)) for step, end in stretches
        ]
        request = self._request(
            [
                {"state": Saved(game.states[step - first], case, step), "commands": game.commands[step:end]}
                for case, (step, end) in zip(cases, stretches, strict=True)
            ]
        )
        comparator, expected = self._comparator, [game.outcome(end, end) for end in ends]
        replies = comparator.run(request, ORIGIN, comparator.restorers(comparator.active), cases.__getitem__)
        for name, reply in replies.items():
            self._compare(name, request, expected, reply, cases)

    def soundness(self, *, schema: bool) -> None:
        """Hold the reference's states to the suite. A port that agrees with them needs no more."""
        games, numbers = [game for game in self._round.games if game.states], self._round.odd_numbers
        unsound = partial(unsound_state, self._suite, self._reference)
        for game in games if numbers or self._suite.invariants else ():
            if self._keep(unsound(self._case(game), game.states, game.first, numbers=numbers, schema=False)):
                return
        for game in games[:1] if schema else ():
            self._keep(unsound(self._case(game), game.latest, len(game.commands), numbers=False))

    def find_breakdown(self, fault: AdapterFault) -> None:
        """Give the games to the reference whole, which finds the one that brings it down."""
        reference, faults = self._reference, self._tally.faults
        before, cases = faults[reference], [self._case(game) for game in self._round.games]
        self._comparator.compare_with_reference(Request.of(cases), ORIGIN)
        if faults[reference] == before:
            hint = (
                "It plays the same games when they are sent whole, so look at `moves`, `continue` and "
                "`restore`."
            )
            self._comparator.blame(replace(failure_of(fault, reference, self._suite.name), hint=hint), ORIGIN)

    def _resuming(self) -> list[str]:
        """The ports that can take up the round's games where they begin."""
        games = self._round.games
        resumable = all(game.states for game in games) and any(game.first for game in games)
        restorers = self._comparator.restorers(self._comparator.active) if resumable else []
        return [name for name in self.ports() if name in restorers and self._reference in restorers]

    def _other_moves(self, game: Game, name: str, steps: Sequence[int], resume: bool) -> Failure | None:
        suite, case = self._suite, self._case(game, game.last_traced, resume=resume)
        saved = game.states[0] if case.resume else ABSENT
        try:
            for step, got in outcomes_with_moves(self._comparator.connections[name], case, steps, saved):
                if any(missing_and_extra(moves := decode(game.listed[step]), got.moves)):
                    wanted = replace(game.outcome(step, step), digest=None, moves=moves)
                    return divergence(suite, name, self._case(game, step, resume=resume), wanted, got, step)
        except AdapterFault as fault:
            self._comparator.blame(failure_of(fault, name, suite.name, case), ORIGIN)
        return None

    def _in_requests(self, games: Sequence[Game], resume: bool) -> Iterator[Sequence[Game]]:
        """Games share a request if they fit, and are traced from the same step of their cases."""
        groups: dict[int, list[Game]] = {}
        for game in games:
            groups.setdefault(0 if resume else game.first, []).append(game)
        for some in groups.values():
            size = max(1, REPLY_BYTES // self._state_bytes // max(len(game.states) or 1 for game in some))
            yield from (some[start : start + size] for start in range(0, len(some), size))

    def _together(self, games: Sequence[Game], names: Sequence[str], resume: bool) -> None:
        cases = [self._case(game, game.last_traced, resume=resume) for game in games]
        entries = [
            {"state": Saved(game.states[0], case, game.first), "commands": case.commands[game.first :]}
            if case.resume
            else {"seed": case.seed, "commands": case.commands}
            for game, case in zip(games, cases, strict=True)
        ]
        request = replace(
            self._request(entries), trace=True, first=0 if resume else games[0].first, lazy=True
        )
        expected = [game.outcome(game.first, game.last_traced) for game in games]
        for name, reply in self._comparator.run(request, ORIGIN, names, cases.__getitem__).items():
            forgiven, pairs = ForgivenCounts(), zip(expected, reply.outcomes, strict=True)
            if all(got is None or agree(self._suite, wanted, got, name, forgiven) for wanted, got in pairs):
                self._tally.forgiven.take(forgiven)
            else:
                wanted = [
                    one
                    if got is None or agree(self._suite, one, got, name)
                    else self._played_whole(game, game.first, game.last_traced)
                    for game, one, got in zip(games, expected, reply.outcomes, strict=True)
                ]
                self._compare(name, request, wanted, reply, cases)
                size = sum(len(text) for game in games for text in game.states.texts)
                self._comparator.count_bloat(name, reply, size)

    def _in_parts(self, game: Game, name: str, resume: bool) -> None:
        suite, case = self._suite, self._case(game, game.last_traced, resume=resume)
        saved = game.states[0] if case.resume else ABSENT
        playback = Playback(self._comparator.connections[name], case, saved=saved, lazy=True)
        for start, end in windows(game.last_traced - game.first, self._state_bytes):
            first, last = game.first + start, game.first + end
            try:
                got = playback.states(first, last)
            except AdapterFault as fault:
                self._comparator.blame(failure_of(fault, name, suite.name, case), ORIGIN)
                return
            if not agree(suite, game.outcome(first, last), got, name, self._tally.forgiven):
                wanted, shown = self._played_whole(game, first, last), self._case(game, last, resume=resume)
                if not agree(suite, wanted, got, name):
                    self._keep(divergence(suite, name, shown, wanted, got, first))
                    return

    def _played_whole(self, game: Game, first: int, last: int) -> Outcome:
        """What the reference makes of a game from its seed. It fails if it played otherwise in pieces.

        After a refusal that it was kept through, it need not be the same.
        """
        case, in_pieces, reference = self._case(game, last), game.outcome(first, last), self._reference
        request = Request.of([case], trace=True, first=first)
        again = self._comparator.run(request, ORIGIN, [reference]).get(reference)
        if not again or not again.outcomes[0]:
            return in_pieces
        if game.restored_at is not None and game.restored_at <= last:
            case = replace(case, resume=Resume(game.restored_at, reference))
        if not self._round.retried:
            self._compare(reference, request, [in_pieces], again, [case], Baseline.FIRST_RUN)
        return again.outcomes[0]

    def _compare(
        self,
        name: str,
        request: Request,
        expected: Sequence[Outcome],
        reply: Answers,
        cases: Sequence[Case],
        against: Baseline | None = None,
    ) -> None:
        self._comparator.compare(
            name,
            request,
            expected,
            reply.outcomes,
            origin=ORIGIN,
            against=against or self._reference,
            case_of=cases.__getitem__,
        )

    def _inspect(self, case: Case, outcome: Outcome, step: int) -> Failure | None:
        return unsound_state(self._suite, self._reference, case, outcome.states, step, schema=False)

    def _keep(self, found: Failure | None) -> bool:
        if found and found.kind == "divergence":
            self._comparator.suspect(replace(found, against=self._reference), ORIGIN)
        elif found:
            self._tally.mismatches.append(Mismatch(found, ORIGIN))
        return found is not None

    def _request(self, cases: Sequence[Json]) -> Request:
        return Request(self._suite.name, self._round.config, cases)

    def _case(self, game: Game, last: int | None = None, *, resume: bool = False) -> Case:
        resumed = Resume(game.first, self._reference) if resume and game.first else None
        return Case(self._suite.name, self._round.config, game.seed, game.commands[:last], resume=resumed)

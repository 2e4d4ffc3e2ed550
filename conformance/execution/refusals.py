"""Checking that the ports refuse the commands that the reference refused.

Each refusal is a case of its own, as long as the game before it. So a port is asked by the cheapest means
that it offers, and a case is played whole, on both sides, only if the answers differ.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..comparison.outcomes import agree
from ..core.cases import Case, Resume
from ..core.values import Json
from ..transport.protocol import AdapterFault, Request, Saved, items_a_reply
from .comparator import Comparator
from .games import Game, Refusal, Round

_REPLAYED_A_GAME = 24
"""How many of a game's refusals go to a port that must play the game again for each."""


@dataclass(frozen=True)
class _Refused:
    """A refusal, with the game in which it came."""

    game: Game
    refusal: Refusal

    @property
    def commands(self) -> list[Json]:
        return [*self.game.commands[: self.refusal.step], *self.refusal.commands]

    @property
    def whole(self) -> dict[str, Json]:
        return {"seed": self.game.seed, "commands": self.commands}

    def restored(self, case: Case) -> dict[str, Json]:
        state = self.game.states[self.refusal.step - self.game.first]
        return {"state": Saved(state, case, self.refusal.step), "commands": self.refusal.commands}


def check_refusals(comparator: Comparator, played: Round, origin: str) -> None:
    """Send each port the refused commands of a round, and record any other answer."""
    if not any(game.refusals for game in played.games):
        return
    check = _Check(comparator, played, origin)
    by_game = [[_Refused(game, one) for one in game.refusals] for game in played.games if game.states]
    ports = [name for name in comparator.active if name != comparator.suite.reference]
    restorers = comparator.restorers(ports)
    every = [one for some in by_game for one in some]
    check.from_saved_states([one for one in every if one.refusal.step <= one.game.last_traced], restorers)
    check.from_the_start([one for one in every if one.refusal.step > one.game.last_traced], restorers)
    retriers = comparator.able_to("retry", [name for name in ports if name not in restorers])
    for name in retriers:
        check.from_the_start([one for some in by_game for one in check.suspects(name, some)], [name])
    sample = [one for some in by_game for one in _sample(some)]
    check.from_the_start(sample, [name for name in ports if name not in (*restorers, *retriers)])


def _sample(refusals: Sequence[_Refused]) -> Sequence[_Refused]:
    return refusals[:: -(len(refusals) // _REPLAYED_A_GAME + 1)]


class _Check:
    """The ways to put refused commands to a port, each for adapters with other capabilities."""

    def __init__(self, comparator: Comparator, played: Round, origin: str) -> None:
        self._comparator = comparator
        self._suite = comparator.suite
        self._config = played.config
        self._origin = origin
        self._size = items_a_reply(played.state_bytes)

    def from_saved_states(self, refusals: Sequence[_Refused], names: Sequence[str]) -> None:
        reference = self._suite.reference
        for some in self._in_parts(refusals if names else ()):

            def case_of(index: int, some: Sequence[_Refused] = some) -> Case:
                one = some[index]
                case = Case(self._suite.name, self._config, one.game.seed, one.commands)
                return replace(case, resume=Resume(one.refusal.step, reference))

            request = self._request([one.restored(case_of(index)) for index, one in enumerate(some)])
            for name, reply in self._comparator.run(request, self._origin, names, case_of).items():
                expected = [one.refusal.outcome for one in some]
                self._comparator.compare(
                    name,
                    request,
                    expected,
                    reply.outcomes,
                    origin=self._origin,
                    against=reference,
                    case_of=case_of,
                )

    def from_the_start(self, refusals: Sequence[_Refused], names: Sequence[str]) -> None:
        reference = self._suite.reference
        for some in self._in_parts(refusals if names else ()):
            request = self._request([one.whole for one in some])
            replies = self._comparator.run(request, self._origin, names)
            if all(
                outcome is None or agree(self._suite, one.refusal.outcome, outcome, name)
                for name, reply in replies.items()
                for one, outcome in zip(some, reply.outcomes, strict=True)
            ):
                continue
            if again := self._comparator.run(request, self._origin, [reference]).get(reference):
                self._comparator.compare_replies(request, again, replies, self._origin)

    def suspects(self, name: str, refusals: Sequence[_Refused]) -> Sequence[_Refused]:
        """Play one game once, with its refused commands on the way. Returns those that need a closer look."""
        singles = [one for one in refusals if len(one.refusal.commands) == 1]
        others = _sample([one for one in refusals if len(one.refusal.commands) > 1])
        stream = _on_the_way(singles)
        while some := list(islice(stream, self._size)):
            try:
                reply = self._comparator.connections[name].ask(self._request([case for case, _ in some]))
            except AdapterFault:  # The cases played whole will show whether it was the port's fault.
                return refusals
            for (_, one), outcome in zip(some, reply.outcomes, strict=True):
                if one and not agree(self._suite, one.refusal.outcome, outcome, name):
                    return [*others, *_sample(singles[singles.index(one) + 1 :]), one]
        return others

    def _request(self, cases: Sequence[Json]) -> Request:
        return Request(self._suite.name, self._config, cases)

    def _in_parts(self, refusals: Sequence[_Refused]) -> Iterator[Sequence[_Refused]]:
        return (refusals[start : start + self._size] for start in range(0, len(refusals), self._size))


def _on_the_way(refusals: Sequence[_Refused]) -> Iterator[tuple[dict[str, Json], _Refused | None]]:
    """The cases that take one kept game to each refusal in turn, and try it there."""
    step = None
    for one in refusals:
        if one.refusal.step != step:
            seed = {"seed": one.game.seed} if step is None else {}
            yield {"game": 0, **seed, "commands": one.game.commands[step : one.refusal.step]}, None
            step = one.refusal.step
        yield {"game": 0, "commands": one.refusal.commands}, one

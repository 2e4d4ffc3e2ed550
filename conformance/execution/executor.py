"""Playing games on one adapter, by the cheapest means that it offers."""

import time
from collections.abc import Mapping, Sequence

from ..comparison.outcomes import agree, may_hold_odd_numbers
from ..core.cases import Case, Outcome
from ..core.states import States, decode
from ..core.values import Json, encoded
from ..project.suite import Suite
from ..transport.connection import Connection
from ..transport.protocol import PICKS, SHORT, AdapterFault, Reply, ReplyTooLong, Request, items_a_reply
from .games import Game, Refusal, Round, Turn
from .overflow import may_have_run_away, runs_away
from .playback import Playback

Turns = Mapping[Game, Turn]


class Executor:
    """Plays one round at a time. To add commands to a game, the adapter continues, restores or replays it.

    The games come out the same whichever of those it does, and whether it or the executor picks the moves.
    """

    def __init__(self, suite: Suite, connection: Connection) -> None:
        self.suite = suite
        self.round = Round(None, ())
        self._connection = connection
        hello = connection.hello()
        self._continues, self.restores, self.lists_moves, self._picks, self._retries = (
            hello.can(suite.name, name) for name in ("continue", "restore", "moves", "picks", "retry")
        )
        self._numbers: dict[Game, int] = {}
        self._kept: set[Game] = set()
        """The games that the adapter holds as they now stand."""
        self._slow = False
        """Whether a whole game has taken longer than the timeout, so that the moves are picked here."""
        self._replay_seconds = 0.0
        """What a command takes to play again. It is measured only once a request has timed out."""

    @property
    def picks(self) -> bool:
        """Whether the adapter plays a whole game in one request."""
        return self._picks and self.lists_moves

    @property
    def replays(self) -> bool:
        """Whether every turn costs as much as the whole game so far."""
        return not (self._continues or self.restores)

    def open(self, config: Json, games: Sequence[Game]) -> Round:
        """Begin a round: play the commands that its games begin with, and read each one's state."""
        self.round = Round(config, games)
        self._numbers = {game: number for number, game in enumerate(games)}
        self._kept.clear()
        self.play(dict.fromkeys(games, Turn()))
        return self.round

    def play(self, turns: Turns) -> None:
        """Add a turn to each game. Refused commands go into the game's `refusals`, and leave it as it was."""
        if self._slow or not self.picks:
            self._one_by_one({game: turn for game, turn in turns.items() if turn.picks})
            turns = {game: turn for game, turn in turns.items() if not turn.picks}
        for request, some in self._requests(turns):
            if self.round.fault:
                return
            try:
                self._take_all(some, self._connection.ask(request))
            except AdapterFault as fault:
                self._kept.clear()
                self._recover(request, some, fault)

    def is_spoilt(self) -> bool:
        """Whether a refused command left a trace in a game that went on, as playing it again shows.

        If so, the round is worthless, and no later game is kept through a refusal.
        """
        played = self.round
        for game in played.games if played.retried and not played.fault else ():
            if game.states and game.refusals:
                again = Playback(self._connection, self._case(game)).outcome(len(game.commands))
                if not agree(self.suite, Outcome(game.latest, game.digest), again):
                    self._retries = False
                    return True
        return False

    def _one_by_one(self, turns: Turns) -> None:
        """Play turns a command at a time. Each ends at a refusal, or with its game."""
        going, index = dict(turns), 0
        while going and not self.round.fault:
            commands = {game: _command(game, turn, index) for game, turn in going.items()}
            singles = {game: Turn(one, traced=going[game].traced) for game, one in commands.items() if one}
            lengths = {game: len(game.commands) for game in singles}
            self.play(singles)
            going = {
                game: going[game]
                for game in singles
                if len(game.commands) > lengths[game] and not game.ran_away
            }
            index += 1

    def _recover(self, request: Request, turns: Turns, fault: AdapterFault) -> None:
        """Ask again in smaller parts, unless the request could not have been smaller."""
        steps = sum(len(case["commands"]) + len(case.get("picks", ())) for case in request.cases)
        too_much = isinstance(fault, ReplyTooLong) or (fault.kind == "timeout" and steps > SHORT)
        if too_much:
            self._slow = self._slow or fault.kind == "timeout"
            at_once = SHORT if self.replays and fault.kind == "timeout" else 1
            for game, turn in turns.items():
                self._play_apart(game, turn, 1 if turn.picks else at_once)
        elif any(
            turn.picks or (turn.length > 1 and self.suite.settings.fractions) for turn in turns.values()
        ):
            # This shows which move was picked, or stops short of an overflow that is nobody's fault.
            self._one_by_one(turns)
            if not any(game.ran_away for game in turns):
                self.round.fault = self.round.fault or fault
        else:
            self._break_down(fault, turns)

    def _play_apart(self, game: Game, turn: Turn, size: int) -> None:
        """Play one game's turn in parts of so many commands, after catching up with the game."""
        for index in range(0, max(turn.length, 1), size):
            commands = _command(game, turn, index) if turn.picks else turn.commands[index : index + size]
            part, length = {game: Turn(commands, traced=turn.traced)}, len(game.commands)
            if self.round.fault or game.ran_away or (turn.length and not commands):
                return
            try:
                if not index:
                    self._catch_up(game)
                [(request, _)], began = self._requests(part), time.monotonic()
                self._take_all(part, self._connection.ask(request))
                if (steps := len(request.cases[0]["commands"])) >= SHORT:
                    self._replay_seconds = (time.monotonic() - began) / steps
            except AdapterFault as fault:
                if len(commands) > 1 and fault.kind != "timeout":
                    self._play_apart(game, part[game], 1)
                else:
                    self._break_down(fault, part)
            if len(game.commands) < length + len(commands):
                return

    def _catch_up(self, game: Game) -> None:
        """Replay a long game at a safe pace, so that the adapter keeps it or is given time to repeat it."""
        if (steps := len(self._entry(game, Turn())["commands"])) <= SHORT:
            return
        playback, began = (
            Playback(self._connection, self._case(game), game=self._numbers[game]),
            time.monotonic(),
        )
        playback.go_carefully(SHORT)
        if playback.outcome(len(game.commands)).error is None and self._continues:
            self._kept.add(game)
        else:
            self._replay_seconds = (time.monotonic() - began) / steps

    def _break_down(self, fault: AdapterFault, turns: Turns) -> None:
        self.round.fault = fault
        for game, turn in turns.items():
            game.commands += turn.commands

    def _case(self, game: Game) -> Case:
        return Case(self.suite.name, self.round.config, game.seed, game.commands)

    def _requests(self, turns: Turns) -> list[tuple[Request, Turns]]:
        """Games share a request if their new states begin at the same step of their cases, and fit."""
        longest = max((turn.length for turn in turns.values() if turn.traced), default=0)
        size = items_a_reply(max((game.state_bytes for game in turns), default=0) * (longest or 1))
        groups: dict[tuple[int, int], dict[Game, Json]] = {}
        replayed: dict[Game, int] = {}
        for index, (game, turn) in enumerate(turns.items()):
            entry = self._entry(game, turn)
            replayed[game] = len(entry["commands"]) - len(turn.commands)
            first = replayed[game] + 1 if turn.traced and longest > 1 else 0
            groups.setdefault((first, index // size), {})[game] = entry
        self.round.replayed += sum(replayed.values())
        return [
            (
                Request(
                    self.suite.name,
                    self.round.config,
                    [*entries.values()],
                    trace=first > 0,
                    first=first,
                    moves=self.lists_moves,
                    allowance=2 * self._replay_seconds * sum(replayed[game] for game in entries),
                    lazy=True,
                ),
                {game: turns[game] for game in entries},
            )
            for (first, _), entries in groups.items()
        ]

    def _entry(self, game: Game, turn: Turn) -> dict[str, Json]:
        """The protocol's case that adds a turn to a game."""
        entry: dict[str, Json] = {"game": self._numbers[game]} if self._continues else {}
        if turn.picks:
            entry["picks"] = turn.picks
        if game in self._kept:
            return {**entry, "commands": turn.commands}
        if self.restores and game.latest:
            game.restored_at = len(game.commands)
            return {**entry, "state": game.state, "commands": turn.commands}
        if self.restores and game.save:
            game.restored_at = step = game.save.step
            return {
                **entry,
                "state": decode(game.save.state),
                "commands": [*game.commands[step:], *turn.commands],
            }
        return {**entry, "seed": game.seed, "commands": [*game.commands, *turn.commands]}

    def _take_all(self, turns: Turns, reply: Reply) -> None:
        played, fractions = self.round, self.suite.settings.fractions
        played.odd_numbers = played.odd_numbers or may_hold_odd_numbers(reply.line, fractions=fractions)
        huge = fractions and may_have_run_away(reply.line)
        refused_picks = {}
        for (game, turn), outcome in zip(turns.items(), reply.outcomes, strict=True):
            if outcome.error is None:
                before = game.latest
                self._take(game, turn, outcome)
                game.ran_away = huge and bool(before) and runs_away(before[0], game.state)
            elif turn.picks:  # A refusal does not say which move was picked.
                self._kept.discard(game)
                refused_picks[game] = turn
            else:
                self._take_refusal(game, turn, outcome)
        self._one_by_one(refused_picks)

    def _take(self, game: Game, turn: Turn, outcome: Outcome) -> None:
        states = States.of(outcome.states)
        if turn.traced and game.last_traced == len(game.commands):
            game.states.extend(states)
        game.commands += turn.commands or outcome.picked
        game.latest, game.digest = states[-1:], outcome.digest
        if self.lists_moves:
            game.moves, game.listed[len(game.commands)] = outcome.moves, encoded(outcome.moves)
        if self._continues:
            self._kept.add(game)

    def _take_refusal(self, game: Game, turn: Turn, outcome: Outcome) -> None:
        game.refusals.append(Refusal(len(game.commands), turn.commands, outcome))
        if self._retries and len(turn.commands) == 1 and game in self._kept:
            self.round.retried = True
        else:
            self._kept.discard(game)


def _command(game: Game, turn: Turn, index: int) -> Sequence[Json]:
    """A turn's command at an index, as a list of one. It is empty past the end of the turn or the game."""
    if not turn.picks:
        return turn.commands[index : index + 1]
    if index >= len(turn.picks) or not game.moves:
        return ()
    if index and turn.picks[index] == turn.picks[index - 1] and game.commands[-1] in game.moves:
        return game.commands[-1:]
    return [game.moves[turn.picks[index] * len(game.moves) // PICKS]]

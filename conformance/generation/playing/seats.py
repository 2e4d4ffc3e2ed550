"""Taking turns: which commands a game sends next, what is learnt from them, and when the game stops."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.values import Json
from ...transport.protocol import items_a_reply
from .games import Game
from .overflow import runs_away
from .striding import dependable
from .style import Style
from .table import Table
from .watching import Watcher

_COST_OF_A_FAILED_GUESS = 0.35
"""A state that has not changed needs no study."""
_WATCHED_EFFORT = 1000
"""After this, a game with large states goes on in strides if it can."""

_FEWEST_GAMES_A_HALF = 2
_MOST_REFILLS = 20
_MOST_GUESSES_A_TURN = 12
_MOST_GUESSES_IN_VAIN = 400
_TRIES_AFTER_THE_END = 3


@dataclass
class Odds:
    """How the guesses of all games have fared."""

    tried: int = 0
    worked: int = 0
    refused: int = 0

    def count(self, *, worked: bool, refused: bool) -> None:
        self.tried += 1
        self.worked += worked
        self.refused += refused

    @property
    def per_success(self) -> float:
        return (self.tried + 1) / (self.worked + 1)

    @property
    def per_refusal(self) -> float:
        return (self.tried + 1) / (self.refused + 1)


class Seat:
    """A game that is being played. If it `guesses`, it does not use the game's moves."""

    def __init__(
        self,
        table: Table,
        game: Game,
        watcher: Watcher,
        style: Style,
        odds: Odds,
        *,
        effort: float,
        guesses: bool,
    ) -> None:
        self.game = game
        self.watcher = watcher
        self.effort = effort
        """How many more commands it may play."""
        self._allowance = effort
        self._table = table
        self._style = style
        self._odds = odds
        self._refills = _MOST_REFILLS
        """How many more times it may play on because it has found something rare."""
        self._guesses = guesses
        self._guessed = False
        """Whether the commands of this turn are guesses."""
        self._refusals = 0
        self._in_vain = 0
        """How many commands it has played since the last one that changed the state."""

    def turn(self) -> list[Json]:
        """The commands to send next."""
        game, style, table = self.game, self._style, self._table
        self._guessed = False
        if scripted := style.scripted(game, len(self.watcher.route.commands)):
            return scripted
        if game.moves and not self._guesses:
            command, legal = style.legal_or_nearly(game, self.watcher)
            if legal and not style.repertoire.guesser.admits(command):
                table.suite.require_valid_move(command)
            return [command]
        # Guesses that do nothing leave the state as it is, so several can go in one request.
        self._guessed = True
        count = min(self._odds.per_success, _MOST_GUESSES_A_TURN)
        count = min(count + (len(game.commands) // 4 if table.replays else 0), self._odds.per_refusal / 4)
        count = min(count, items_a_reply(table.state_bytes))
        return [style.guess(game.states[-1], self.watcher) for _ in range(int(count) or 1)]

    def take(self, commands: list[Json]) -> bool:
        """Learn from a turn that has been played. True if the game goes on."""
        game, route = self.game, self.watcher.route
        refused, self._refusals = len(game.refusals) > self._refusals, len(game.refusals)
        if refused:
            self.watcher.refusal(game.refusals[-1], guessed=self._guessed)
            if self._guessed:
                self._odds.count(worked=False, refused=True)
            self._pay(worked=False)
        elif self._table.huge_numbers and runs_away(game.states[-len(commands) - 1], game.states[-1]):
            route.ended = True  # Unwatched, so that no later game begins here.
        else:
            self._watch(commands)
        route.ended = route.ended or self._is_stuck()
        return self.effort > 0 and not route.ended and not self._is_better_in_strides()

    def _watch(self, commands: list[Json]) -> None:
        outdated = False  # A guess that was made for an earlier state says nothing of how good guesses are.
        for command, state in zip(commands, self.game.states[-len(commands) :], strict=True):
            worked = self.watcher.step(command, state, guessed=self._guessed)
            if self._guessed and not outdated:
                self._odds.count(worked=worked, refused=False)
            outdated = outdated or worked
            if worked and self.watcher.surprised and self._refills:
                self.effort = max(self.effort, self._table.suite.settings.commands)
                self._refills -= 1
            self._pay(worked=worked)

    def _pay(self, *, worked: bool) -> None:
        self._in_vain = 0 if worked else self._in_vain + 1
        cost = _COST_OF_A_FAILED_GUESS if self._guessed and not worked else 1
        self.effort -= cost * self._table.bulk

    def _is_stuck(self) -> bool:
        """On the way to being stuck, it gives up its habits."""
        if self.game.moves == []:
            return self._in_vain >= _TRIES_AFTER_THE_END
        patience = min(8 * self._odds.per_success + 8, _MOST_GUESSES_IN_VAIN)
        if self._in_vain > patience / 3:
            self._style.loosen()
        return self._in_vain >= patience

    def _is_better_in_strides(self) -> bool:
        repertoire = self._style.repertoire
        return (
            self._table.bulk > 1
            and self._allowance - self.effort > _WATCHED_EFFORT
            and bool(dependable(repertoire.guesser, repertoire.drawn))
        )


def play_out(seats: Sequence[Seat], table: Table) -> None:
    """The reference plays one half of the games while the other half is studied, so neither waits."""
    halves = 2 if len(seats) >= 2 * _FEWEST_GAMES_A_HALF else 1
    waiting = deque({seat: seat.turn() for seat in seats[half::halves]} for half in range(halves))
    played: dict[Seat, list[Json]] = {}
    while (waiting or played) and not table.fault:
        turns = waiting.popleft() if waiting else {}
        with table.playing({seat.game: commands for seat, commands in turns.items()}):
            if going_on := [seat for seat, commands in played.items() if seat.take(commands)]:
                waiting.append({seat: seat.turn() for seat in going_on})
        played = turns

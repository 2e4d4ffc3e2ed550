"""Takes the turns of one game: it decides what is sent next, and when the game stops."""

from collections import deque

from ..core.cases import Outcome
from ..execution.games import Turn
from ..execution.lockstep import is_better_by_digest
from ..transport.protocol import REPLY_BYTES, items_a_reply
from .policies import Policy

_COST_OF_A_FAILED_GUESS = 0.35
"""The share of a command that a failed guess costs, since a state that has not changed is not read again."""
_MOST_EXTENSIONS = 20
"""How often a rare find may extend a game.

Finds often come in runs, but one game must not take all effort.
"""
_PATIENCE = 8
"""A game is stuck after about this many times the guesses that a success usually takes.

Fewer would end games by bad luck, and more would waste guesses on games that are over.
"""
_MOST_GUESSES_IN_VAIN = 400
"""The limit of that patience, for a suite in which hardly any guess works."""
_TRIES_AFTER_THE_END = 2
"""A finished game gets a few more commands, since a port may accept what the reference then ignores."""
_CLOCK_TICKS_AN_IDLE_COMMAND = 8
"""A game in which only a clock moves may be waiting for something, so it is given up on this much later."""

_LONGEST_TURN = 250
"""The most commands in one request. More would save requests, but play on further past the end of a game."""
_FIRST_TURN_WITHOUT_MOVES = 16
"""Nothing says when such a game is over, so its turns begin short and double."""
_MOST_REFUSED_TURNS = 3
"""A game without a list of moves ends after this many refused turns, since each wastes all its commands."""
_MOST_GROWTH = 4
"""The multiple of its first size to which a state may always grow."""
_ALLOWED_STATE_BYTES = 2**16
"""A game ends once its state is larger than this, and `_MOST_GROWTH` times its first size.

A state that grows without end would make each step slower, and one that began large is no such case.
"""
_ALLOWED_GAME_BYTES = 2**25
"""The size of all a game's states together.

A state that keeps its own history makes that grow as a square.
"""


class Player:
    """Plays one game: the opening's script when that is due, and otherwise what the policy chooses."""

    def __init__(self, policy: Policy, length: float, *, digests: bool) -> None:
        """It plays about `length` commands beside the script.

        With `digests`, a large game need not be traced.
        """
        situation, game = policy.situation, policy.game
        self.game, self.observer = game, situation.observer
        self._policy = policy
        self._knowledge = situation.knowledge
        self._script = deque(situation.opening.script)
        self._script_from = situation.opening.route.length + situation.opening.delay
        self._left = length + len(self._script) + situation.opening.delay
        self._extensions = _MOST_EXTENSIONS
        """How many more times it may play on because it has found something rare."""
        self._in_vain = 0.0
        """How many commands it has played since the last that had an effect."""
        self._first_bytes = game.state_bytes
        self._traced = policy.stepwise or not (
            digests
            and self._left * game.state_bytes > REPLY_BYTES
            and is_better_by_digest(self._knowledge.suite, Outcome(game.latest, game.digest), int(self._left))
        )
        self._scripted = False
        self._turns_after_the_end = 0

    @property
    def has_a_turn(self) -> bool:
        """Whether there is anything to play.

        A finished game still gets a few commands if they are guessed.
        """
        return self._left > 0 and bool(self._script or self._policy.stepwise or self.game.moves != [])

    @property
    def _owes_script(self) -> bool:
        return bool(self._script) and not self._policy.stepwise

    def turn(self) -> Turn:
        """Choose the commands or picks of the game's next request."""
        game, stepwise = self.game, self._policy.stepwise
        most = min(
            max(int(self._left / (game.bulk if self._traced else 1)), 1),
            _LONGEST_TURN,
            items_a_reply(game.state_bytes * self._traced),
        )
        is_due = self.observer.route.length >= self._script_from or game.moves == []
        self._scripted = bool(self._script) and is_due
        if self._scripted:
            self._policy.note_scripted()
            count = 1 if stepwise else min(most, len(self._script))
            return Turn([self._script.popleft() for _ in range(count)], traced=self._traced)
        if self._script:
            most = min(most, self._script_from - self.observer.route.length)
        elif game.moves is None or self.observer.interval == 1:
            played = 0 if self.observer.interval == 1 else len(game.commands) - game.first
            most = min(most, max(_FIRST_TURN_WITHOUT_MOVES, played))
        return self._policy.turn(most)._replace(traced=self._traced)

    def take(self, turn: Turn) -> bool:
        """Learn from a turn that has been played, and return whether the game goes on."""
        observer, game = self.observer, self.game
        observer.follow(turn, guessed=self._policy.guessed)
        stuck = self._take_stepwise(turn) if self._policy.stepwise else self._take_blind(turn)
        if stuck or game.ran_away or (self._left < 1 and not self._owes_script) or self._is_too_large():
            observer.finish(stuck=stuck and self._policy.stepwise)
            return False
        return True

    def _take_blind(self, turn: Turn) -> bool:
        observer, game = self.observer, self.game
        self._left -= turn.length * (game.bulk if self._traced and not self._scripted else 1)
        if observer.route.ended or game.moves == []:
            return True
        if game.refusals and game.refusals[-1].commands is turn.commands:
            return len(game.refusals) >= _MOST_REFUSED_TURNS or game.moves is not None
        self._in_vain = 0 if observer.worked else self._in_vain + turn.length
        waiting = observer.changed and self._in_vain < self._left / _CLOCK_TICKS_AN_IDLE_COMMAND
        return not (observer.worked or waiting or self._scripted or turn.picks)

    def _take_stepwise(self, turn: Turn) -> bool:
        observer, game = self.observer, self.game
        failed = (turn.length - observer.worked) * self._policy.guessed
        self._left -= (turn.length - failed * (1 - _COST_OF_A_FAILED_GUESS)) * game.bulk
        if observer.worked and observer.surprised and self._extensions:
            self._left = max(self._left, self._knowledge.suite.settings.commands)
            self._extensions -= 1
        if observer.route.ended or game.moves == []:
            self._turns_after_the_end += 1
            return self._turns_after_the_end > _TRIES_AFTER_THE_END
        self._in_vain = 0 if observer.worked else self._in_vain + turn.length
        patience = min(
            _PATIENCE * self._knowledge.guesser.record.per_success + _PATIENCE, _MOST_GUESSES_IN_VAIN
        )
        if self._in_vain > patience / 3:
            self._policy.loosen()
        return self._in_vain >= patience * (
            _CLOCK_TICKS_AN_IDLE_COMMAND if game.moves and observer.changed else 1
        )

    def _is_too_large(self) -> bool:
        game = self.game
        allowed = min(_ALLOWED_STATE_BYTES, _ALLOWED_GAME_BYTES // (len(game.commands) + 1))
        grown = game.state_bytes > max(_MOST_GROWTH * self._first_bytes, allowed)
        return grown or len(game.states) * game.state_bytes > _ALLOWED_GAME_BYTES

"""Follows one game, and passes what its steps show to the feedbacks, the guesser and the counts."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from ..core.reach import Reach
from ..core.values import Json, encoded
from ..execution.games import Game, Save, Turn
from .facts import Facts
from .feedback import Events
from .gauges import Gauges, gauges_of
from .knowledge import Knowledge
from .routes import Position, Route
from .steps import Step

SAVE_INTERVAL = 32
"""The steps between saved states, which trades memory against replaying."""
_SAVED_BYTES_A_STEP = 100
"""Large states are saved less often, to keep within this."""

_EPISODE_FLAGS = ("terminated", "truncated")
"""An environment in Gymnasium's style says so when it is over, and still answers commands."""

_WORTH_OF_VITALITY = 3
"""Full health counts for about as much as one deep mark of progress."""
_WORTH_OF_EARNINGS = 2
"""Doubling a score counts for about half as much. It leads to what is earned by degrees, as by kills."""
_COST_OF_LENGTH = 1
"""A game must gain about a quarter of its health to be worth being twice as long."""


class Watch(NamedTuple):
    """How closely a game is followed. Studying a state costs more than playing it."""

    interval: int
    """The steps between two looks."""
    thorough: bool
    """Whether a look reads all of a state's facts, and not only its gauges."""


class Observer:
    """Watches one game as it is played, and records its route and the cells that it reaches."""

    def __init__(
        self, knowledge: Knowledge, reach: Reach, game: Game, route: Route, watch: Watch, *, saves: bool
    ) -> None:
        """The route ends where the game begins, and grows with it.

        If it `saves`, the route keeps some states.
        """
        self.game = game
        self.route = route
        self.looks = 0
        self.changed = False
        """Whether the last turn changed anything at all."""
        self.worked = False
        """Whether it had an effect: a clock that moves on is none, and nor is a note of what was wrong."""
        self.surprised = False
        """Whether it reached a cell that has seldom been visited."""
        self._knowledge = knowledge
        self._reach = reach
        self._saves = saves
        self._step = game.first
        self._refusals = len(game.refusals)
        self._moves: Sequence[Json] = game.moves or ()
        self._raw = game.state
        self._state = knowledge.suite.comparable(game.state)
        self._gauges = gauges_of(self._state)
        self._flags = [flag for flag in _EPISODE_FLAGS if type(self._gauges.get(f"/{flag}")) is bool]
        self.interval = 1 if self._flags else watch.interval
        self.thorough = thorough = watch.thorough
        self.facts = Facts(self._state if thorough else None)
        self.held = tuple(self.facts.held.values())
        """The facts of the present state, if it is thorough."""
        self._feedbacks = [one for one in knowledge.feedbacks if thorough or not one.thorough]
        self._variant = knowledge.variant(route.config)
        self._goals = list(knowledge.suite.settings.goals)
        self._effective = route.length
        self._saved_at = route.length - SAVE_INTERVAL * bool(route.length)
        root = route.root
        root.origin = self._origin = self._gauges if root.origin is None else root.origin
        self._progress = knowledge.profiler.profile.progress(self._gauges, self._origin)
        self._save()
        if not route.length:
            self._report("", self._gauges, (), self.held, ())

    def follow(self, turn: Turn, *, guessed: bool) -> None:
        """Take in a turn that has been played. The guesser's own commands count towards its odds."""
        game = self.game
        self.changed = self.worked = self.surprised = False
        played = game.commands[self._step :]
        legal = played if turn.picks else [one for one in played[:1] if one in self._moves]
        self._reach.listed.update(map(self._knowledge.kinds, legal))
        self._moves = game.moves or ()
        if self.interval == 1 and turn.traced:
            while self._step < game.last_traced and not self.route.ended:
                self._study(guessed=guessed)
        else:
            self._reach.strides += len(game.commands) - self._step
            while self._step < len(game.commands):
                self._glance(
                    min(self._step + self.interval, game.last_traced) if turn.traced else len(game.commands)
                )
        self._reach.strides += len(game.commands) - self._step
        self._step = len(game.commands)
        for refusal in game.refusals[self._refusals :]:
            if len(refusal.commands) > 1:  # Nothing is known but that one of them was refused.
                self._reach.strides += 1
                continue
            [command] = refusal.commands
            self._knowledge.guesser.learn(self._raw, command, worked=False, guessed=guessed, refused=True)
            self._reach.count(kind := self._knowledge.kinds(command), effective=False)
            self._reach.refusals.setdefault(kind, refusal.outcome.reason)
        self._refusals = len(game.refusals)

    def finish(self, *, stuck: bool) -> None:
        """The game has stopped. If it is `stuck`, nothing that was tried had an effect any more."""
        self.route.ended = self.route.ended or stuck or self.game.ran_away
        self._reach.count_game(self._effective)

    def _study(self, *, guessed: bool) -> None:
        """Take in the next step."""
        knowledge, game, guesser = self._knowledge, self.game, self._knowledge.guesser
        command, profile = game.commands[self._step], knowledge.profiler.profile
        self._step += 1
        index, kind, before, raw_before = (
            self._step - game.first,
            knowledge.kinds(command),
            self._state,
            self._raw,
        )
        same_text = game.states.texts[index] == game.states.texts[index - 1]
        if not same_text:
            self._read(game.states[index])
        changed = not same_text and self._state != before
        effective = changed and profile.without_clocks(self._state) != profile.without_clocks(before)
        worked = effective and not guesser.error_fields.explain(kind, before, self._state)
        # A guess that was made for an earlier state says nothing of how good guesses are.
        guesser.learn(raw_before, command, worked=worked, guessed=guessed, outdated=self.worked)
        self.changed, self.worked = self.changed or changed, self.worked or worked
        self._effective += effective
        self._reach.count(kind, effective=effective, length=self._effective)
        if worked and self.thorough and game.moves is None:
            guesser.preconditions.learn(kind, tuple(self.facts.held))
        if not same_text:
            self.route.commands.append(command)
            self._look(kind, 1)
        elif self.thorough and not guessed:
            # A command that is nearly legal stays in the route, so that vectors can show a missing check.
            self.route.commands.append(command)
            self._report(kind, self._gauges, [f"{kind}: nothing"], (), self.held)

    def _glance(self, step: int) -> None:
        """Take in the steps up to this one together."""
        game, knowledge, start, before = self.game, self._knowledge, self._step, self._state
        raw = game.states[step - game.first] if step <= game.last_traced else game.state
        self._read(raw)
        gauges = gauges_of(self._state)
        if start + 1 < step <= game.last_traced and knowledge.profiler.wants_every_step(self._gauges, gauges):
            self._state = before
            for one in range(start + 1, step + 1):
                self._glance(one)
            return
        self._step = step
        self.route.commands += game.commands[start:step]
        if self._state != before:
            profile = knowledge.profiler.profile
            self.changed = True
            self.worked = self.worked or profile.without_clocks(self._state) != profile.without_clocks(before)
            self._look("", step - start, gauges)

    def _read(self, raw: Json) -> None:
        self._raw, self._state = raw, self._knowledge.suite.comparable(raw)
        self.looks += 1

    def _look(self, kind: str, steps: int, gauges: Gauges | None = None) -> None:
        """Pass on the present state, which is so many steps after the last one that was."""
        game, gauges = self.game, gauges or gauges_of(self._state)
        if self._step == len(game.commands) and game.ran_away:
            return  # So that no later game begins here.
        over = self._step == len(game.commands) and game.moves == []
        self.route.ended = over or any(gauges.get(f"/{flag}") is True for flag in self._flags)
        self._knowledge.profiler.observe(self._gauges, gauges, self._origin, steps)
        self._save()
        events: Sequence[str] = ()
        begun: Sequence[str] = ()
        held = self.held
        if self.thorough:
            changes, begun = self.facts.follow(self._state)
            events, self.held = (
                [f"{kind}: {change}" for change in changes] if kind else (),
                tuple(self.facts.held.values()),
            )
        self._report(kind, gauges, events, begun, held)

    def _report(
        self, kind: str, gauges: Gauges, events: Sequence[str], begun: Sequence[str], held: Sequence[str]
    ) -> None:
        knowledge, route, profile = self._knowledge, self.route, self._knowledge.profiler.profile
        if (progress := profile.progress(gauges, self._origin)) == self._progress:
            progress = self._progress
        else:
            knowledge.profiler.note_progress(sorted(progress - self._progress), route.length)
        step = Step(
            self._raw,
            kind,
            gauges,
            self._gauges,
            profile,
            progress,
            self._progress,
            self._variant,
            route.ended,
            events,
            begun,
            held,
        )
        self._gauges, self._progress = gauges, progress
        vigour = _WORTH_OF_VITALITY * profile.vitality(gauges) - _COST_OF_LENGTH * log(route.length + 50)
        vigour += _WORTH_OF_EARNINGS * profile.earnings(gauges, self._origin)
        position = Position(route, route.length, vigour, progress)
        for feedback in self._feedbacks:
            if cells := feedback.cells(step):
                rare = knowledge.archives[feedback.name].visit(
                    cells, position, knowledge.profiler.worth, renews=feedback.renews
                )
                self.surprised = self.surprised or (rare and feedback.name == Events.name)
        for goal in [goal for goal in self._goals if not goal.distance(self._raw)]:
            self._goals.remove(goal)
            self._reach.goals[goal.name] += 1

    def _save(self) -> None:
        length = self.route.length
        if self._saves and length - self._saved_at >= max(
            SAVE_INTERVAL, self.game.state_bytes // _SAVED_BYTES_A_STEP
        ):
            self.route.saves.append(Save(length, encoded(self._raw)))
            self._saved_at = length

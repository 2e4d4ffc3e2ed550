"""Following one game, and passing what each step shows to the archive, the guesser and the counts."""

from collections.abc import KeysView

from ...core.reach import Reach
from ...core.values import Json
from ...project.suite import Suite
from ..kinds import Kinds
from .archive import Archive
from .facts import Facts
from .games import GOAL, Refusal, Route
from .guessing import Guesser

_DWELL_INTERVAL = 4


class Watcher:
    def __init__(
        self,
        suite: Suite,
        kinds: Kinds,
        archive: Archive,
        guesser: Guesser,
        reach: Reach,
        route: Route,
        state: Json,
    ) -> None:
        """`state` is the one at the end of `route`."""
        self.route = route
        self._suite = suite
        self._kinds = kinds
        self._archive = archive
        self._guesser = guesser
        self._reach = reach
        self._state = state
        self._facts = Facts(suite.comparable(state))
        self._held = tuple(self._facts.held.values())
        self.place = frozenset(self._held)
        self.surprised = False
        """Whether its last step showed something that the search has seldom seen."""
        self._goals = list(suite.settings.goals)
        if not route.commands:
            archive.note(route, (), self._held, (), self._held)
            self._look_for_goals()

    @property
    def facts(self) -> KeysView[str]:
        """Those that hold now."""
        return self._facts.held.keys()

    def step(self, command: Json, state: Json, *, guessed: bool) -> bool:
        """Take in an accepted command and the state after it. True if the command changed the state."""
        kind, route, comparable = self._kinds(command), self.route, self._suite.comparable(state)
        worked = comparable != self._facts.state
        self._guesser.learn(self._state, command, worked=worked, guessed=guessed)
        self._state = state
        if not worked:
            self._reach.count(kind, effective=False)
            if not guessed and self._archive.note_pairs(route, f"{kind}: nothing", self._held):
                route.idle.append((len(route.commands), command))
            return False
        route.commands.append(command)
        self._guesser.preconditions.learn(kind, tuple(self.facts))
        self._reach.count(kind, effective=True, length=len(route.commands))
        events, begun = self._facts.follow(comparable)
        before, self._held = self._held, tuple(self._facts.held.values())
        self.place = frozenset(self._held)
        self.surprised = self._archive.note(
            route, [f"{kind}: {event}" for event in events] or [kind], begun, before, self._held
        )
        if len(route.commands) % _DWELL_INTERVAL == 0:
            self._archive.dwell(self._held)
        if self._goals:
            self._look_for_goals()
        return True

    def refusal(self, refusal: Refusal, *, guessed: bool) -> None:
        """Of several commands that were refused together, nothing is known but that one of them was."""
        if len(refusal.commands) == 1:
            [command] = refusal.commands
            self._guesser.learn(self._state, command, worked=False, guessed=guessed)
            self._reach.count(kind := self._kinds(command), effective=False)
            self._reach.refusals.setdefault(kind, refusal.outcome.reason)

    def _look_for_goals(self) -> None:
        for goal in list(self._goals):
            distance = goal.distance(self._state)
            self._archive.note_goal(self.route, goal.name, distance, self._held)
            if distance == 0:
                self._goals.remove(goal)
                self._reach.goals[goal.name] += 1
                self.route.finds.append((len(self.route.commands), f"{GOAL}: {goal.name}"))

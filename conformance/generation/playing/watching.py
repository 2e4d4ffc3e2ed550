"""Following one game, and passing what each step shows to the archive, the guesser and the counts."""

from collections.abc import KeysView

from ...core.reach import Reach
from ...core.values import Json, encoded
from ...project.suite import Suite
from ..kinds import Kinds
from .archive import Archive
from .facts import Facts
from .games import GOAL, Refusal, Route
from .guessing import Guesser

_DWELL_INTERVAL = 4
_SAVE_INTERVAL = 16
_SAVED_BYTES_A_STEP = 200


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
        *,
        saves: bool,
    ) -> None:
        """`state` is the one at the end of `route`. If it `saves`, the route keeps some of its states."""
        self.route = route
        self._suite = suite
        self._kinds = kinds
        self._archive = archive
        self._guesser = guesser
        self._reach = reach
        self._state = state
        self._comparable = suite.comparable(state)
        self._effective = len(route.commands)
        self._facts = Facts(self._comparable)
        self._held = tuple(self._facts.held.values())
        self.place = frozenset(self._held)
        self.surprised = False
        """Whether its last step showed something that the search has seldom seen."""
        self._saves = saves
        self._save()
        self._goals = list(suite.settings.goals)
        if not route.commands:
            archive.note(route, (), self._held, (), self._held)
            self._look_for_goals()

    @property
    def facts(self) -> KeysView[str]:
        """Those that hold now."""
        return self._facts.held.keys()

    def step(self, command: Json, state: Json, *, guessed: bool) -> bool:
        """Take in an accepted command and the state after it. True if the command worked."""
        kind, route, comparable = self._kinds(command), self.route, self._suite.comparable(state)
        changed = comparable != self._comparable
        worked = changed and not self._guesser.complaints.explain(kind, self._comparable, comparable)
        self._guesser.learn(self._state, command, worked=worked, guessed=guessed)
        # A route leaves out a command that did not work, so a trace of one makes this state not the route's.
        self._saves = self._saves and (
            worked or (not changed and (state is comparable or state == self._state))
        )
        self._state, self._comparable = state, comparable
        self._effective += changed
        self._reach.count(kind, effective=changed, length=self._effective)
        if not worked:
            if not guessed and self._archive.note_pairs(route, f"{kind}: nothing", self._held):
                route.idle.append((len(route.commands), command))
            return False
        route.commands.append(command)
        self._guesser.preconditions.learn(kind, tuple(self.facts))
        self._save()
        events, begun = self._facts.follow(comparable)
        before, self._held = self._held, tuple(self._facts.held.values())
        left, self.place = self.place, frozenset(self._held)
        self._archive.stages.note(route, begun, left, self.place)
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

    def _save(self) -> None:
        length, saves = len(self.route.commands), self.route.saves
        step, last = saves[-1] if saves else (0, b"")
        if self._saves and length - step >= max(_SAVE_INTERVAL, len(last) // _SAVED_BYTES_A_STEP):
            saves.append((length, encoded(self._state)))

    def _look_for_goals(self) -> None:
        for goal in list(self._goals):
            distance = goal.distance(self._state)
            self._archive.note_goal(self.route, goal.name, distance, self._held)
            if distance == 0:
                self._goals.remove(goal)
                self._reach.goals[goal.name] += 1
                self.route.finds.append((len(self.route.commands), f"{GOAL}: {goal.name}"))

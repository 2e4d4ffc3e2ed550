"""Learns from the commands that work, and makes others like them.

A lesson is a command that worked, with the state before it. A source is a place in the state from which one
of its arguments could have come.
"""

from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random

from ...core.schemas import Schema
from ...core.values import ABSENT, MAX_INTEGER, Json, Keys, decoded, encoded, replaced, walk
from ...generation.kinds import Kinds
from ...generation.scalars import AWKWARD_WORDS
from ...generation.variation import varied
from .arguments import Argument
from .error_fields import ErrorFields
from .preconditions import Preconditions
from .sources import Path, contents

_REMEMBERED_COMMANDS = 200
"""How many working commands are kept for each kind. More give variety, and fewer keep up with the search."""
_EAGER_LESSONS = 60
"""A kind's first lessons teach the most, so all of this many are learnt from."""
_REPEATS = 4
"""How often one command counts among those.

Games that go on from one position repeat its commands, which would drown all other evidence.
"""
_LESSON_INTERVAL = 12
"""After those, only one success in this many is learnt from, since each lesson reads the whole state."""
_MOST_ARGUMENTS = 6
"""A command with more arguments has only two filled, since it would seldom work with all of them new."""
_DEPENDABLE_ODDS = 0.3
"""To be sent without a look at the state, a kind must work this often. A miss costs only one command."""
_DEPENDABLE_GUESSES_A_REFUSAL = 20
"""Such a kind must also be refused this seldom, since a refusal costs the whole turn."""
_KEPT_LESSONS = 16
"""How many lessons of each kind are stored for later runs. Each holds a whole state."""
_SHARE_VARIED = 0.03
"""The share of unfilled commands that are varied within the schema. Those seldom make progress."""
_SHARE_REWORDED = 0.1
"""The share that get an awkward word, which tests a port's handling of text but seldom makes progress."""
_SHARE_FROM_EXAMPLES = 0.5
"""How often a guess starts from a command that worked.

The rest start from the pool, which has other forms.
"""
_LEAST_SHARE_UNFILLED = 0.1
"""This share of guesses is left as drawn, so that a rule still meets values that no state holds."""
_FURTHER_SHARE_UNFILLED = 0.7
"""Up to this much more is left as drawn, the more often a kind's guesses work."""
_TRIES_TO_FILL = 3
"""A filled command may break the schema. After this many tries, the unfilled one is sent."""
_SHARE_OFF_BY_ONE = 0.4
"""How often an altered number moves by one, which tests a bound. Otherwise it takes another value."""
_SHARE_SHIFTED = 0.35
"""How often a number moves as far as an earlier one did, which keeps a move's shape on another square."""
_GUIDED_BELOW, _LEARNT_BELOW, _KEPT_BELOW = 0.6, 0.7, 0.8
"""A roll takes an argument from a learnt source with its traits, from one without them, or as it was.

A higher roll explores, so that a wrong source can be corrected.
"""
_SHARE_FROM_ANYWHERE = 0.5
"""How often an exploring argument comes from anywhere in the state, and not from another command."""
_SHARE_OF_KEYS = 0.15
"""The odds that a walk into a state stops at a key or index.

They are low, so that most walks reach a value.
"""
_WALKS_INTO_A_STATE = 6
"""How many random walks look for a value of the right type, which the state may not hold at all."""


@dataclass
class GuessCounts:
    """Counts how many guesses were tried, worked and were refused."""

    tried: int = 0
    worked: int = 0
    refused: int = 0

    def count(self, *, worked: bool, refused: bool) -> None:
        """Add one guess."""
        self.tried += 1
        self.worked += worked
        self.refused += refused

    @property
    def per_success(self) -> float:
        """About how many guesses are made for each that works."""
        return (self.tried + 1) / (self.worked + 1)

    @property
    def per_refusal(self) -> float:
        """About how many guesses are made for each that is refused."""
        return (self.tried + 1) / (self.refused + 1)


@dataclass
class _KindCounts(GuessCounts):
    lessons: int = 0
    examples: list[Json] = field(default_factory=list)
    """Some commands that worked."""
    arguments: dict[Keys, Argument] = field(default_factory=dict)


class Guesser:
    """Makes commands by filling a drawn command's arguments with values from the state."""

    def __init__(self, schema: Schema, kinds: Kinds) -> None:
        self._schema = schema
        self._kinds = kinds
        self.preconditions = Preconditions()
        self.error_fields = ErrorFields()
        self.record = GuessCounts()
        self._known: dict[str, _KindCounts] = {}
        self._lessons: list[tuple[int, Json, Json]] = []
        """The first commands of each kind that worked, each with its number and the state before it."""
        self._admits = lru_cache(maxsize=2**15)(lambda text: _may_send(schema, decoded(text)))
        self._arguments = lru_cache(maxsize=2**12)(self._find_arguments)

    def fork(self) -> "Guesser":
        """Return an independent copy."""
        fork = Guesser(self._schema, self._kinds)
        fork._known, fork._admits = deepcopy(self._known), self._admits
        fork.preconditions, fork.error_fields = self.preconditions.fork(), deepcopy(self.error_fields)
        fork.record = copy(self.record)
        return fork

    @property
    def dependable(self) -> list[str]:
        """The kinds that work in many states and are seldom refused, so that they can be sent blind."""
        return sorted(
            kind
            for kind, known in self._known.items()
            if known.worked > _DEPENDABLE_ODDS * known.tried
            and known.per_refusal > _DEPENDABLE_GUESSES_A_REFUSAL
        )

    def examples(self, kind: str) -> Sequence[Json]:
        """Return some commands of a kind that have worked."""
        return self._known[kind].examples

    def lessons(self, most_bytes: int) -> list[tuple[Json, Json]]:
        """List states and commands from which another guesser can learn what this one has, evenly by kind."""
        kept = []
        for _, state, command in sorted(self._lessons, key=lambda lesson: lesson[0]):
            if (most_bytes := most_bytes - len(encoded([state, command]))) >= 0:
                kept.append((state, command))
        return kept

    def admits(self, command: Json) -> bool:
        """Tell whether a command keeps to the schema and can be sent as JSON."""
        return self._admits(encoded(command))

    def odds(self, kind: str) -> float:
        """Estimate the share of guesses of this kind that work."""
        known = self._known_of(kind)
        return (min(known.worked, known.tried) + 1) / (known.tried + 2)

    def learn(
        self,
        state: Json,
        command: Json,
        *,
        worked: bool,
        guessed: bool,
        refused: bool = False,
        outdated: bool = False,
    ) -> None:
        """Learn from what came of a command. A guess is `outdated` if it was made for an earlier state."""
        known = self._known.get(kind := self._kinds(command)) or self._known.setdefault(kind, _KindCounts())
        if guessed:
            known.count(worked=worked, refused=refused)
            if not outdated:
                self.record.count(worked=worked, refused=refused)
        if not worked:
            return
        eager = False
        if len(known.examples) < _REMEMBERED_COMMANDS:
            eager = known.lessons < _EAGER_LESSONS and known.examples.count(command) < _REPEATS
            known.lessons += eager
            if eager and known.lessons <= _KEPT_LESSONS:
                self._lessons.append((known.lessons, state, command))
            known.examples.append(command)
        else:
            known.examples[(known.tried + known.worked) % _REMEMBERED_COMMANDS] = command
        if eager or (guessed and known.worked % _LESSON_INTERVAL == 0):
            arguments = self._arguments(encoded(command))[:_MOST_ARGUMENTS]
            held = contents(state) if arguments else {}
            for keys, value in arguments:
                known.arguments.setdefault(keys, Argument(keys)).learn(value, state, held)

    def guess(self, kind: str, drawn: Mapping[str, Sequence[Json]], state: Json, random: Random) -> Json:
        """Make a valid command of this kind. `drawn` has, by kind, the pool's commands for the config."""
        known = self._known_of(kind)
        own = drawn.get(kind) or known.examples
        command = random.choice(
            known.examples if known.examples and random.random() < _SHARE_FROM_EXAMPLES else own
        )
        # A drawn command is the best test of a rule that takes anything, so fill in only as much as needed.
        if random.random() < _LEAST_SHARE_UNFILLED + _FURTHER_SHARE_UNFILLED * self.odds(kind) ** 2:
            command, share = random.choice(own), random.random()
            if share < _SHARE_VARIED:
                return varied(command, self._schema, own, random)
            return self._reworded(command, random) if share < _SHARE_VARIED + _SHARE_REWORDED else command
        return self.filled(command, drawn, state, random)

    def likely(self, kind: str, drawn: Mapping[str, Sequence[Json]], state: Json, random: Random) -> Json:
        """Make a guess that keeps to all that has been learnt, or `ABSENT` if the state allows none."""
        known = self._known.get(kind)
        if not known or not any(argument.tied for argument in known.arguments.values()):
            return self.guess(kind, drawn, state, random)
        example = random.choice(known.examples)
        command = self._filled(example, known, drawn.get(kind) or [example], state, random, strictly=True)
        return (
            command if command is ABSENT or self.admits(command) else self.guess(kind, drawn, state, random)
        )

    def filled(self, command: Json, drawn: Mapping[str, Sequence[Json]], state: Json, random: Random) -> Json:
        """Make a valid command of the same form, with arguments that suit the state."""
        known = self._known_of(kind := self._kinds(command))
        for _ in range(_TRIES_TO_FILL):
            if self.admits(
                filled := self._filled(command, known, drawn.get(kind) or [command], state, random)
            ):
                return filled
        return command

    def altered(
        self, command: Json, drawn: Mapping[str, Sequence[Json]], state: Json, random: Random
    ) -> Json:
        """Make a valid command that differs from this one in one argument, or else return this one."""
        kind = self._kinds(command)
        known = self._known_of(kind)
        if arguments := self._arguments(encoded(command)):
            keys, value = random.choice(arguments)
            if type(value) is int and random.random() < _SHARE_OFF_BY_ONE:
                other = value + random.choice((-1, 1))
            else:
                other = self._value(keys, value, known, drawn.get(kind) or [command], state, random, {})
            if self.admits(altered := replaced(command, keys, other)):
                return altered
        return command

    def _known_of(self, kind: str) -> _KindCounts:
        return self._known.get(kind) or _KindCounts()

    def _reworded(self, command: Json, random: Random) -> Json:
        """With a word that some language treats specially, if the schema allows any text for an argument."""
        free = [
            keys
            for keys, value in self._arguments(encoded(command))[:_MOST_ARGUMENTS]
            if type(value) is str and self.admits(replaced(command, keys, "constructor"))
        ]
        other = replaced(command, random.choice(free), random.choice(AWKWARD_WORDS)) if free else command
        return other if self.admits(other) else command

    def _find_arguments(self, text: bytes) -> list[tuple[Keys, Json]]:
        parts = walk(decoded(text))
        return [
            (keys, part) for keys, part in parts if type(part) in (int, str) and keys != (self._kinds.tag,)
        ]

    def _filled(
        self,
        example: Json,
        known: _KindCounts,
        own: Sequence[Json],
        state: Json,
        random: Random,
        *,
        strictly: bool = False,
    ) -> Json:
        arguments = self._arguments(encoded(example))
        if len(arguments) > _MOST_ARGUMENTS:
            arguments = random.sample(arguments, 2)
        command = example
        picks: dict[Path, tuple[Path, Json]] = {}
        shifts: list[int] = []
        for keys, value in arguments:
            if strictly and (argument := known.arguments.get(keys)) and argument.tied:
                source = argument.tied
                new = source.draw(state, random, picks, argument.traits.get(source), strictly=True)
                if new is ABSENT:
                    return ABSENT
                new = new if type(new) is type(value) else value
            elif shifts and type(value) is int and random.random() < _SHARE_SHIFTED:
                new = value + random.choice(shifts)  # The example's step, from another square.
            else:
                new = self._value(keys, value, known, own, state, random, picks)
            if type(value) is int:
                shifts.append(new - value)
            command = replaced(command, keys, new)
        return command

    def _value(
        self,
        keys: Keys,
        value: Json,
        known: _KindCounts,
        own: Sequence[Json],
        state: Json,
        random: Random,
        picks: dict[Path, tuple[Path, Json]],
    ) -> Json:
        """Another value of the same type for one argument."""
        argument, share = known.arguments.get(keys), random.random()
        if argument and argument.sources and share < _LEARNT_BELOW:
            [source] = random.choices(argument.sources, cum_weights=argument.cumulative)
            new = source.draw(
                state, random, picks, argument.traits.get(source) if share < _GUIDED_BELOW else None
            )
        elif _LEARNT_BELOW <= share < _KEPT_BELOW:
            new = value
        elif random.random() < _SHARE_FROM_ANYWHERE:
            new = _anything_like(value, state, random)
        else:
            others = random.choice((own, known.examples or own))
            new = dict(self._arguments(encoded(random.choice(others)))).get(keys, ABSENT)
        return new if type(new) is type(value) else value


def _may_send(schema: Schema, command: Json) -> bool:
    """A schema may admit an integer that JSON cannot carry, and an engine would be blamed for echoing it."""
    too_large = (type(part) is int and abs(part) > MAX_INTEGER for _, part in walk(command))
    return schema.admits(command) and not any(too_large)


def _anything_like(like: Json, state: Json, random: Random) -> Json:
    """A value, key or index of the same type from anywhere in a state: how sources are first found."""
    for _ in range(_WALKS_INTO_A_STATE):
        value = state
        while value and type(value) in (list, dict):
            key = int(random.random() * len(value))
            found = list(value)[key] if type(value) is dict else key
            if type(found) is type(like) and random.random() < _SHARE_OF_KEYS:
                return found
            value = value[found]
        if type(value) is type(like):
            return value
    return ABSENT

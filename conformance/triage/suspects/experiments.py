"""The cases that show what a failure depends on: ordinary games, and variations of the failing one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from ...core.cases import Case
from ...core.values import ABSENT, Json, lookup, pointer, replaced, walk
from ...generation.pool import Pool
from ...project.suite import Suite
from ...transport.protocol import PICKS, Saved
from .steps import Experiment, Pair, Step

_WINDOW = 16
"""Commands are varied within so many steps of the failure."""
_TAIL = 6
"""A variation goes on for so many more commands, since it may only have put the failure off."""
_SHARE_OF_SET_UPS, _SHARE_OF_SEEDS = 0.7, 0.25
"""Most variations of a short case change its set-up, and most of those its config, which has many parts."""
_SHORT_CASE = 20
"""A longer case seldom comes to the same place with another config or seed, so those are tried less often."""


def ordinary_games(pair: Pair, pool: Pool, steps: int, random: Random) -> Iterator[Experiment]:
    """The last `steps` of each example, since a vector ends at what is rare. Without any, random games."""
    suite, picks = pair.suite.name, pair.picks
    for case in random.sample(pool.examples, len(pool.examples)):
        yield Experiment(case, max(0, len(case.commands) - steps))
    for config, commands in () if pool.examples else zip(pool.configs, pool.commands, strict=True):
        case = Case(suite, config, pool.seed(random), random.choices(commands, k=0 if picks else _SHORT_CASE))
        yield Experiment(case, picks=[random.randrange(PICKS) for _ in range(steps if picks else 0)])


@dataclass(frozen=True)
class Variations:
    """Makes cases like a failing one. Those that fail show what does not matter, and the rest what does."""

    suite: Suite
    pool: Pool
    random: Random
    picks: bool
    """Whether the reference can choose legal moves."""
    restores: bool

    def of(self, failing: Step) -> Experiment:
        """One random variation of the case that ends at a failing step."""
        random, case = self.random, replace(failing.case, commands=failing.case.commands[: failing.number])
        first = max(0, len(case.commands) - _WINDOW)
        share = _SHARE_OF_SET_UPS * _SHORT_CASE / max(len(case.commands), _SHORT_CASE)
        if random.random() < share or not case.commands:
            if random.random() < _SHARE_OF_SEEDS:
                return Experiment(replace(case, seed=self.pool.seed(random)), first)
            return Experiment(replace(case, config=self._config_like(case.config)), first)
        first = min(max(first, failing.first), len(case.commands) - 1)
        state = failing.state(failing.number - first) if self.restores and first else ABSENT
        commands, picks = self._commands_like(case, first)
        saved = None if state is ABSENT else Saved(state, case, first)
        return Experiment(replace(case, commands=commands), first, saved, picks)

    def _config_like(self, config: Json) -> Json:
        """A valid config with one part taken from another."""
        places = [keys for keys, _ in walk(config)]
        for keys in self.random.sample(places, min(len(places), 10)):
            part = lookup(self.random.choice(self.pool.configs), pointer(keys))
            if (
                part is not ABSENT
                and (varied := replaced(config, keys, part)) != config
                and self.suite.config.admits(varied)
            ):
                return varied
        return config

    def _commands_like(self, case: Case, first: int) -> tuple[list[Json], list[int]]:
        random, commands = self.random, list(case.commands)
        others = (
            case.commands if random.random() < 0.5 else self.pool.commands_for(case.config) or case.commands
        )
        at = len(commands) - 1 - int((len(commands) - first) * random.random() ** 2)
        kind = random.choice(("replace", "insert", "delete", "leave"))
        if kind == "leave":
            tail, commands = len(commands) - at + _TAIL, commands[:at]
        else:
            commands[at : at + (kind != "insert")] = [] if kind == "delete" else [random.choice(others)]
            tail = random.choice((0, _TAIL))
        if self.picks:
            return commands, [random.randrange(PICKS) for _ in range(tail)]
        return [*commands, *random.choices(others, k=tail)], []

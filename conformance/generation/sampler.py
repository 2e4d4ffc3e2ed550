"""The fast sampler: cases for one config, recombined from the pool."""

from collections.abc import Iterator, Sequence
from random import Random

from ..core.cases import Case
from ..core.values import Json
from ..project.suite import Suite
from .pool import Pool
from .variation import varied

_SHARE_FROM_EXAMPLES = 0.15
_SHARE_OF_VARIED_CONFIGS = 0.5
_SHARE_OF_POOLED_SEEDS = 0.2
_SHARE_OF_LONG_CASES = 0.02
_SHARE_IN_RUNS = 0.1
# A case draws its commands from this many of the pool's, which is what makes the weights vary by case.
_REPERTOIRE_SIZES = (2, 3, 4, 6, 8, 12, 16, 32, 64, 64)
_RANGE_KEYWORDS = {"type", "minimum", "maximum", "title", "description", "$comment"}


class Sampler:
    """Picks a config, and then makes any number of cases for it."""

    def __init__(self, suite: Suite, pool: Pool, random: Random) -> None:
        self._random = random
        self._longest = suite.settings.commands
        self._reach = self._longest
        self._seeds = pool.seeds
        self._seed_range = _seed_range(suite)
        self._example: Case | None = None
        if pool.examples and random.random() < _SHARE_FROM_EXAMPLES:
            self._example = random.choice(pool.examples)
            config, commands = self._example.config, self._example.commands
        else:
            index = random.randrange(len(pool.configs))
            config, commands = pool.configs[index], pool.commands[index]
        vary = random.random() < _SHARE_OF_VARIED_CONFIGS
        self.config: Json = varied(config, suite.config, pool.configs, random) if vary else config
        extra = (
            varied(command, suite.command, commands, random) for command in random.choices(commands, k=2)
        )
        self.commands: list[Json] = [*commands, *extra]

    def seed(self) -> Json:
        share = self._random.random()
        if self._seed_range and share >= _SHARE_OF_POOLED_SEEDS:
            return self._seed_range[int(self._random.random() * len(self._seed_range))]
        return self._random.choice(self._seeds)

    def scout(self, longest: int) -> dict[str, Json]:
        """A long case with every kind of command, whose trace shows what this config is like."""
        if self._example and self._random.random() < 0.5:
            return self._edited_example(self._example, longest)
        return {
            "seed": self.seed(),
            "commands": self._random.choices(self.commands, k=min(self._longest, longest)),
        }

    def learn(self, effective: Sequence[Json], life: int) -> None:
        """Favour the commands that changed the state, and lengths near the last step that any did."""
        if effective:
            self.commands += self._random.choices(effective, k=len(self.commands))
        self._reach = min(self._longest, life + life // 3 + 4)

    def cases(self, count: int, longest: int) -> list[dict[str, Json]]:
        random = self._random
        reach, long_reach = min(self._reach, longest), min(self._longest * 4, longest)
        # Slices of one random list, indexed by random bytes, cost half of what `choices` for each case does.
        picks = random.choices(self.commands, k=2 * count + max(_REPERTOIRE_SIZES))
        cases = []
        for index, size in enumerate(random.choices(_REPERTOIRE_SIZES, k=count)):
            share = random.random()
            if self._example and share > 0.5:
                cases.append(self._edited_example(self._example, longest))
                continue
            length = 1 + int(random.random() * (long_reach if share < _SHARE_OF_LONG_CASES else reach))
            repertoire = picks[2 * index : 2 * index + size]
            if random.random() < _SHARE_IN_RUNS:
                commands = self._in_runs(repertoire, length)
            else:
                commands = [repertoire[byte % size] for byte in random.randbytes(length)]
            cases.append({"seed": self.seed(), "commands": commands})
        return cases

    def _in_runs(self, repertoire: Sequence[Json], length: int) -> list[Json]:
        """Commands that each repeat, which is what fills a hand, a counter or a queue to its limit."""
        random = self._random
        commands: list[Json] = []
        while len(commands) < length:
            commands += [random.choice(repertoire)] * (1 + int(random.random() ** 3 * length))
        return commands[:length]

    def _edited_example(self, example: Case, longest: int) -> dict[str, Json]:
        random = self._random
        commands = list(example.commands)
        for _ in range(random.randint(0, 3)):
            start = random.randint(0, len(commands))
            commands[start : start + random.randint(0, 2)] = random.choices(
                self.commands, k=random.randint(0, 2)
            )
        seed = example.seed if random.random() < 0.5 else self.seed()
        return {"seed": seed, "commands": commands[: min(longest, random.randint(1, 2 * len(commands) + 1))]}


def _seed_range(suite: Suite) -> range:
    """All the valid seeds where they are a plain range of integers, otherwise none."""
    schema = suite.seed.contents
    if isinstance(schema, dict) and schema.get("type") == "integer" and schema.keys() <= _RANGE_KEYWORDS:
        lowest, highest = schema.get("minimum", -(2**31)), schema.get("maximum", 2**32)
        if type(lowest) is type(highest) is int:
            return range(max(lowest, 1 - 2**53), min(highest + 1, 2**53))
    return range(0)


def typical_cases(suite: Suite, pool: Pool, seed: int) -> Iterator[Case]:
    """Endless cases, each with a config of its own."""
    random = Random(f"{seed}/{suite.name}")
    while True:
        sampler = Sampler(suite, pool, random)
        [case] = sampler.cases(1, suite.settings.commands)
        yield Case(suite.name, sampler.config, case["seed"], case["commands"])

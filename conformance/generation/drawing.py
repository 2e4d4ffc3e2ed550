"""Draws a suite's pool with Hypothesis: `python -m conformance.generation.drawing FOLDER SEED FILE`.

It runs as a process of its own because Hypothesis takes constants from whatever modules happen to be
imported, so that one seed would give other values under other options.
"""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from ..core.errors import InputError
from ..core.files import shown
from ..core.schemas import Schema
from ..core.values import ABSENT, Json, number_problem, walk
from ..project.hooks import blame_hooks
from ..project.suite import DEFAULT_CASES, Suite
from .building import builder
from .sampling import even_sampler

_COMMANDS_IN_ALL = 3000  # Hypothesis draws about so many in a few seconds.
_COMMANDS_A_CONFIG = 48  # The fewest that still hold most kinds of command.
_COMMANDS_AN_EXAMPLE = 16  # Drawing them in lists spreads the cost of an example.
_EVEN_COMMANDS = 96  # Two for each of the most kinds that are told apart.


def draw_pool(suite: Suite, pool_seed: int) -> Json:
    """The configs, commands and seeds of a suite's pool, as JSON."""
    configs = _configs(suite, pool_seed)
    count = max(
        _COMMANDS_A_CONFIG, min(_COMMANDS_IN_ALL, suite.settings.cases or DEFAULT_CASES) // len(configs)
    )
    if not suite.hook("generators", "commands"):
        _require_an_example(suite, suite.command)
    verdicts: dict[str, bool] = {}
    commands = [
        _commands(suite, config, count, pool_seed + index, verdicts) for index, config in enumerate(configs)
    ]
    if not any(commands):
        raise _unsatisfiable(suite.command)
    spare = next(filter(None, commands))
    return {
        "configs": configs,
        "commands": [own or spare for own in commands],
        "even": [] if suite.hook("generators", "commands") else _even_commands(suite, pool_seed),
        "seeds": _seeds(suite, pool_seed),
    }


def _require_an_example(suite: Suite, schema: Schema) -> None:
    """Refuse a schema for which a few tries find no value, since thousands of failed tries are slow."""
    strategy = _strategy(suite, schema)
    if not any(schema.admits(value) for attempt in range(20) for value in examples(strategy, 4, attempt)):
        raise _unsatisfiable(schema)


def _configs(suite: Suite, pool_seed: int) -> list[Json]:
    hook = suite.hook("generators", "configs")
    count = min(max((suite.settings.cases or DEFAULT_CASES) // 20, 24), 150)
    drawn = examples(hook() if hook else _strategy(suite, suite.config), count, pool_seed)
    distinct = {repr(config): config for config in drawn}
    configs = [config for config in distinct.values() if _usable(suite.config, config, hook is not None)]
    if not configs:
        raise _unsatisfiable(suite.config)
    return configs


def _commands(
    suite: Suite, config: Json, count: int, pool_seed: int, verdicts: dict[str, bool]
) -> list[Json]:
    hook = suite.hook("generators", "commands")
    strategy = hook(config) if hook else _strategy(suite, suite.command, config)
    # Hypothesis never repeats an example, so lists keep the weights that single commands would lose.
    lists = st.tuples(*[strategy] * _COMMANDS_AN_EXAMPLE)
    simplest, *others = examples(lists, count // _COMMANDS_AN_EXAMPLE + 1, pool_seed) or [()]
    drawn = [*simplest[:1], *(command for commands in others for command in commands)]
    for command in drawn:
        if repr(command) not in verdicts:
            verdicts[repr(command)] = _usable(suite.command, command, hook is not None)
    return [command for command in drawn if verdicts[repr(command)]]


def _even_commands(suite: Suite, pool_seed: int) -> list[Json]:
    sample, random = even_sampler(suite.command, fractions=suite.settings.fractions), Random(pool_seed)
    drawn = (sample(random) for _ in range(_EVEN_COMMANDS))
    return [one for one in drawn if _usable(suite.command, one, False) and suite.command.admits(one)]


def _seeds(suite: Suite, pool_seed: int) -> list[Json]:
    if suite.only_seed is not ABSENT:
        return [suite.only_seed]
    hook = suite.hook("generators", "seeds")
    chosen = [value for value in (hook() if hook else ()) if _usable(suite.seed, value, True)]
    drawn = examples(_strategy(suite, suite.seed), 200, pool_seed)
    seeds = chosen * 3 + [value for value in drawn if _usable(suite.seed, value, False)]
    if not seeds:
        raise _unsatisfiable(suite.seed)
    return seeds


def _strategy(suite: Suite, schema: Schema, config: Json = None) -> st.SearchStrategy[Json]:
    parts = list(walk(config))
    words = [part for _, part in parts if isinstance(part, str)]
    # A key that the schema does not name belongs to a map, so it is likely to be an id.
    named = {
        keys[-1] for keys, _ in walk(list(suite.config.documents.values())) if keys[-2:-1] == ("properties",)
    }
    words += [keys[-1] for keys, _ in parts if keys and isinstance(keys[-1], str) and keys[-1] not in named]
    numbers = [part for _, part in parts if type(part) is int]
    return from_builder(builder(schema, words=words, numbers=numbers, fractions=suite.settings.fractions))


def from_builder(build: Callable[[Random], Json]) -> st.SearchStrategy[Json]:
    """A builder's values as a strategy. Combining Hypothesis's own would favour small and short values."""
    return st.randoms(use_true_random=True).map(build)


def examples(strategy: st.SearchStrategy[Json], count: int, pool_seed: int) -> list[Json]:
    """Up to `count` values of a strategy, which one seed always repeats."""
    found = []

    @seed(pool_seed)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy)
    def collect(value: Json) -> None:
        found.append(value)

    with suppress(Unsatisfiable):
        collect()
    return found


def _usable(schema: Schema, value: Json, from_hook: bool) -> bool:
    """Whether a value may be sent. One from a hook must be: a hook that breaks its schema is at fault."""
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
        problem = number_problem(value, fractions=True) or schema.problem(value)
    except (TypeError, ValueError) as error:
        problem = "", f"not JSON: {error}"
    if problem and from_hook:
        message = f"generators.py made a value that breaks {shown(schema.path)} at {problem[0] or 'the top'}"
        raise InputError(f"{message}: {problem[1]}", "Mend the generator or the schema.")
    return problem is None


def _unsatisfiable(schema: Schema) -> InputError:
    hint = (
        "Look for bounds or keywords that contradict each other. If it is only intricate, add generators.py."
    )
    return InputError(f"{shown(schema.path)}: no value could be found that satisfies this schema", hint)


def main(folder: str, pool_seed: str, file: str) -> None:
    """Write the pool of the suite in `folder`, or the reason why there is none, to `file`."""
    suite = Suite(Path(folder), Path(), "")
    try:
        with blame_hooks(suite.folder):
            answer = draw_pool(suite, int(pool_seed))
    except InputError as error:
        answer = {"error": [error.message, error.hint]}
    Path(file).write_text(json.dumps(answer), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])

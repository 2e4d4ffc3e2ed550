"""The pool: values drawn once with Hypothesis, which is too slow to draw every case."""

import hashlib
import json
import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ..core.cases import Case
from ..core.errors import InputError
from ..core.files import write_atomically
from ..core.values import MAX_INTEGER, Json, fingerprint, walk
from ..corpus.memory import Memory, current_memory, rendered
from ..corpus.store import GENERATED, Vector
from ..project.implementation import Implementation
from ..project.suite import Suite
from ..session.session import Session
from .shapes import Shape

FIXED_SEED = 0
"""The seed of `certify` and of drawn vectors. Its pool is the one that is cached."""

_EXAMPLE_BYTES = 8 * 2**20  # A starting point's states are all studied, so their total size is bounded.
_LONGEST_EXAMPLE = 5000  # In commands. Every game that goes on from it would replay them.
_LARGEST_EXAMPLE_CONFIG = 10_000  # In characters. It is sent with every request.
_SHARE_OF_DRAWN_SEEDS = 0.2  # The drawn seeds have the edge cases, and the whole range has variety.
_RANGE_KEYWORDS = {
    *("type", "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("title", "description", "$comment", "default", "examples", "$ref", "$defs", "definitions", "allOf"),
}


@dataclass(frozen=True)
class Pool:
    """The configs, commands, seeds and stored cases that a search starts from."""

    configs: Sequence[Json]
    commands: Sequence[Sequence[Json]]
    """For each config, commands that suit it."""
    seeds: Sequence[Json]
    seed_range: range
    """All the valid seeds where they are a plain range of integers, otherwise none."""
    examples: Sequence[Case]
    """Stored cases, as starting points."""
    recordings: Sequence[Case] = ()
    """Matches that were really played, which may be too long to study."""
    even_commands: Sequence[Json] = ()
    """Commands for any config, which cover the schema evenly. A suite with its own strategy has none."""
    memory: Memory | None = None
    """What the search of `vectors` learnt."""

    @property
    def hash(self) -> str:
        """A fingerprint of the pool, by which shards and resumed runs check that they match."""
        cases = [case.to_json() for case in (*self.examples, *self.recordings)]
        memory = self.memory and rendered(self.memory)
        return fingerprint([self.configs, self.commands, self.even_commands, self.seeds, cases, memory])

    def seed(self, random: Random) -> Json:
        """A valid seed for a new game."""
        if self.seed_range and random.random() >= _SHARE_OF_DRAWN_SEEDS:
            return self.seed_range[int(random.random() * len(self.seed_range))]
        return random.choice(self.seeds)

    def commands_for(self, config: Json) -> Sequence[Json]:
        """Commands that suit a config. One that was not drawn gets its examples' and the nearest's."""
        if config in self.configs:
            return self.commands[self.configs.index(config)]
        parts = _parts(config)
        _, nearest = max((len(parts & other), index) for index, other in enumerate(self._config_parts))
        played = {repr(one): one for case in self.examples if case.config == config for one in case.commands}
        return [*played.values(), *self.commands[nearest]]

    @cached_property
    def _config_parts(self) -> list[set[Json]]:
        return [_parts(config) for config in self.configs]


def _parts(config: Json) -> set[Json]:
    return {part if isinstance(part, str) else keys for keys, part in walk(config)}


def load_pool(session: Session, suite: Suite, seed: int, examples: Sequence[Case] = ()) -> Pool:
    """Draw a suite's pool or, for `FIXED_SEED`, read it from the cache."""
    key = _key(suite)
    cache = session.project.scratch / "pools" / f"{suite.name}.json"
    drawn = None
    if seed == FIXED_SEED:
        with suppress(OSError, ValueError, LookupError, TypeError):
            drawn = json.loads(cache.read_bytes())[key]
    if drawn is None:
        drawn = _draw(session, suite, seed)
        if seed == FIXED_SEED:
            with suppress(InputError):
                write_atomically(cache, json.dumps({key: drawn}))
    seeds = drawn["seeds"], _seed_range(suite)
    return Pool(drawn["configs"], drawn["commands"], *seeds, examples, even_commands=drawn["even"])


def pool_beside(session: Session, suite: Suite, seed: int, vectors: Iterable[Vector]) -> Pool:
    """The pool for a search that goes on from a suite's vectors.

    Where the suite has a memory, its routes replace the generated vectors as starting points.
    """
    memory = current_memory(suite)
    known = f"{GENERATED}/" if memory and memory.routes else ()
    examples = starting_points(vector for vector in vectors if not vector.id.startswith(known))
    return replace(load_pool(session, suite, seed, examples), memory=memory)


def starting_points(vectors: Iterable[Vector]) -> list[Case]:
    """The vectors' cases to go on from, without those so large that they would slow the search."""
    return [
        vector.case
        for vector in vectors
        if not (vector.deep or vector.error)
        and len(vector.changes) <= min(_LONGEST_EXAMPLE, _EXAMPLE_BYTES // len(str(vector.states[-1])))
        and len(str(vector.case.config)) <= _LARGEST_EXAMPLE_CONFIG
    ]


def _seed_range(suite: Suite) -> range:
    nodes = suite.seed.root.with_conjuncts
    shape = Shape(nodes, suite.seed)
    if shape.types != ["integer"] or any(node.keywords.keys() - _RANGE_KEYWORDS for node in nodes):
        return range(0)
    low, high = shape.bounds
    low, high = -(2**31) if low == -math.inf else low, 2**32 if high == math.inf else high
    return range(max(math.ceil(low), -MAX_INTEGER), min(math.floor(high), MAX_INTEGER) + 1)


def _key(suite: Suite) -> str:
    """A hash of everything that the drawing depends on."""
    files = sorted([*suite.folder.glob("*.json"), *Path(__file__).parent.glob("*.py")])
    digest = hashlib.sha256(
        f"{suite.hash} {suite.hooks_hash} {suite.settings} {version('hypothesis')}".encode()
    )
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _draw(session: Session, suite: Suite, seed: int) -> Json:
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "pool.json")
        command = (sys.executable, "-m", f"{__package__}.drawing", str(suite.folder), str(seed), str(file))
        drawer = Implementation(f"the generator of {suite.name}", command, Path.cwd())
        session.launcher.run_to_end(
            command, drawer, {"HYPOTHESIS_STORAGE_DIRECTORY": scratch, "PYTHONHASHSEED": "0"}
        )
        drawn = json.loads(file.read_bytes())
    if "error" in drawn:
        raise InputError(*drawn["error"])
    return drawn

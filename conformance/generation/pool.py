"""The pool: values drawn once with Hypothesis, which is too slow to draw every case."""

import hashlib
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.cases import Case
from ..core.errors import InputError
from ..core.files import write_atomically
from ..core.values import Json, fingerprint
from ..corpus.store import Vector
from ..project.project import Implementation
from ..project.suite import Suite
from ..session.session import Session

FIXED_SEED = 0
"""The seed of `certify` and of drawn vectors. Its pool is the one that is cached."""

_LONGEST_EXAMPLE = 400
_LARGEST_EXAMPLE_CONFIG = 10_000


@dataclass(frozen=True)
class Pool:
    configs: Sequence[Json]
    commands: Sequence[Sequence[Json]]
    """For each config, commands that suit it."""
    seeds: Sequence[Json]
    examples: Sequence[Case]
    """The vectors' cases, as starting points."""

    @property
    def hash(self) -> str:
        return fingerprint(
            [self.configs, self.commands, self.seeds, [case.to_json() for case in self.examples]]
        )


def load_pool(session: Session, suite: Suite, seed: int, vectors: Sequence[Vector] = ()) -> Pool:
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
    usable = [vector.case for vector in vectors if _is_a_starting_point(vector)]
    return Pool(drawn["configs"], drawn["commands"], drawn["seeds"], usable)


def _is_a_starting_point(vector: Vector) -> bool:
    """Vectors that test a limit of size would take the time of thousands of ordinary cases."""
    short = 0 < len(vector.changes) <= _LONGEST_EXAMPLE
    return short and not vector.deep and len(str(vector.case.config)) <= _LARGEST_EXAMPLE_CONFIG


def _key(suite: Suite) -> str:
    """Changes with everything that the drawing depends on."""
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

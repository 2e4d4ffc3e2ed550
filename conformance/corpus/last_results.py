"""A cache of which vectors each implementation last passed, so that a board can say what changed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from ..core.errors import InputError
from ..core.files import write_atomically
from ..core.values import fingerprint
from .store import Vector

_Passes = dict[str, dict[str, bool]]
"""By implementation, and then by the fingerprint of a vector's case, since a new search reuses the ids."""


class LastResults:
    """One suite's last results. A file that is lost, damaged or read-only costs only that comparison."""

    def __init__(self, path: Path, vectors: Sequence[Vector]) -> None:
        self._path = path
        self._keys = {vector.id: fingerprint(vector.case.to_json())[:16] for vector in vectors}
        self._passes: _Passes = {}
        with suppress(OSError, msgspec.DecodeError, RecursionError, UnicodeDecodeError):
            self._passes = msgspec.json.decode(path.read_bytes(), type=_Passes)

    def update(self, name: str, passes: Mapping[str, bool]) -> tuple[list[str], list[str]]:
        """Enter results by vector id, and return the ids that were mended and those that were broken."""
        earlier = self._passes.get(name, {})
        changed = [one for one, passed in passes.items() if earlier.get(self._keys[one], passed) != passed]
        self._passes[name] = {key: earlier[key] for key in self._keys.values() if key in earlier}
        self._passes[name] |= {self._keys[one]: passed for one, passed in passes.items()}
        return [one for one in changed if passes[one]], [one for one in changed if not passes[one]]

    def save(self) -> None:
        """Write the file, if that is possible."""
        with suppress(InputError):
            write_atomically(self._path, msgspec.json.encode(self._passes).decode())

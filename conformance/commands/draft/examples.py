"""The examples to draft from: case files and recordings of a suite that has no schemas yet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown
from ...core.schemas import Schema
from ...core.values import Json, number_problem, walk
from ...corpus.recordings import Recording, find_recordings, open_recording
from ...corpus.recordings.opening import first_value
from ...project.suite import Suite

_FOLDER_NAME = re.compile(r"\w[\w.-]*")
_KEPT_WHOLE = 2000  # Enough commands to show what is usual. Of the rest, only those with news are kept.
_SMALL = 100  # Each value below this is noted, since it may belong to a small range such as a die's.


class _NewSuite(Suite):
    """A suite that has its settings but no schemas yet, and so admits any input."""

    @cached_property
    def config(self) -> Schema:
        return Schema.anything(self.folder)

    command = seed = property(lambda self: self.config)


def open_examples(paths: Sequence[Path], spec: Path, name: str | None) -> list[Recording]:
    """Open examples of one suite, which they name or is `name`, and whose folder is in `spec`."""
    files, _ = find_recordings(paths)
    for file in files:
        header = first_value(file)
        own = header.get("suite") if isinstance(header, dict) else None
        if isinstance(own, str) and name not in (None, own):
            raise InputError(f"the examples are of both {name} and {own}", "Draft one suite at a time.")
        name = own if isinstance(own, str) else name
    if name is None:
        raise InputError(f"{shown(files[0])}: does not name its suite", "Give --suite NAME.")
    if not _FOLDER_NAME.fullmatch(name):
        raise InputError(f"the suite {name!r} cannot name a folder", "Use letters, digits, -, _ and .")
    suite = _NewSuite(spec / name, vector_folder=spec / name, reference="")
    return [open_recording(file, [suite]) for file in files]


def telling_commands(recordings: Sequence[Recording]) -> list[Json]:
    """The commands to draft from: the first ones, and each later one with a new form or number."""
    kept: list[Json] = []
    seen: Counter[object] = Counter()
    bounds: dict[object, tuple[float, float]] = {}

    def news(command: Json) -> Iterator[bool]:
        parts = list(walk(command))
        numbers = [(keys, part) for keys, part in parts if type(part) in (int, float)]
        shape = tuple((keys, part if isinstance(part, str) else type(part)) for keys, part in parts)
        for mark in (shape, *((shape, *number) for number in numbers if number[1] in range(-_SMALL, _SMALL))):
            seen[mark] += 1
            yield seen[mark] <= 2  # A small range is kept if its ends recur.
        for keys, number in numbers:
            least, most = bounds.get((shape, keys), (number, number))
            bounds[shape, keys] = min(least, number), max(most, number)
            yield not least <= number <= most

    for recording in recordings:
        _require_comparable(recording.start.to_json(), recording, "")
        for tick, commands, _, _ in recording.ticks():
            for command in commands:
                if any([*news(command), len(kept) < _KEPT_WHOLE]):
                    _require_comparable(command, recording, f"tick {tick}, ")
                    kept.append(command)
    return kept


def _require_comparable(value: Json, recording: Recording, where: str) -> None:
    if problem := number_problem(value, fractions=True):
        raise InputError(f"{shown(recording.path)}: {where}at {problem[0] or 'the top'}: {problem[1]}")

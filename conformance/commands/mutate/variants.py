"""Variants of the reference, measured or mutated, as implementations that the harness can start."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import InputError
from ...core.values import Json
from ...coverage.counter import COVERAGE_VARIABLE, PYTHON_COUNTER, wanted_files
from ...project.implementation import Implementation
from . import mutant_main


@dataclass(frozen=True)
class ReferenceVariants:
    """Makes counted and mutated copies of the reference, writing only under `scratch`."""

    reference: Implementation
    scratch: Path

    def measured(self, record: Path) -> Implementation:
        """The reference with its code counted. It writes the `record` of that at end of input."""
        variant = self._variant(record.with_suffix(".json"), record=[record, PYTHON_COUNTER])
        return replace(variant, env={**variant.env, COVERAGE_VARIABLE: wanted_files(self.reference)})

    @contextmanager
    def mutated(self, path: Path, source: bytes) -> Iterator[Implementation]:
        """The reference with `source` in place of the file at `path`."""
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as folder:
            copy = Path(folder, path.name)
            copy.write_bytes(source)
            yield self._variant(Path(folder, "plan.json"), substitute=[path, copy])

    def _variant(self, plan_file: Path, **job: Json) -> Implementation:
        plan = {"project": self.reference.folder.resolve(), "scratch": self.scratch, **job}
        plan_file.write_text(json.dumps(plan, default=str), encoding="utf-8")
        command = self.reference.command
        start = program_start(self.reference)
        return replace(
            self.reference, command=(*command[:start], mutant_main.__file__, str(plan_file), *command[start:])
        )


def program_start(reference: Implementation) -> int:
    """Where the reference's command stops naming an interpreter and starts naming a Python program."""
    if reference.connect or reference.browser:
        hint = "Only a reference on standard input and output can be mutated."
        raise InputError(f"the reference, {reference.name}, is not a child process", hint)
    for index, word in enumerate(reference.command):
        if index and (word == "-m" or word.endswith(".py")):
            return index
    raise InputError(
        f"the reference, {reference.name}, is not started as a Python program: {' '.join(reference.command)}",
        'Only a Python reference can be mutated, with a command such as ["{python}", "adapter.py"] or '
        '["{python}", "-m", "adapter"].',
    )

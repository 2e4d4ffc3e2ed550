"""An implementation: one copy of the rules, and how to build and start its adapter."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Self

from ..core.errors import InputError
from .addresses import Address

UNREGISTERED = "adapter"
"""The name of the implementation that `--adapter` gives."""


class Role(Enum):
    """How an implementation came to be in a run."""

    REGISTERED = auto()
    """One of the project's own, in conformance.toml."""
    UNREGISTERED = auto()
    """An adapter that was named with `--adapter`."""
    INCLUDED = auto()
    """The reference that came with the included suites."""
    REVISION = auto()
    """The old reference of `--against`."""


@dataclass(frozen=True)
class Implementation:
    """How to build and start one adapter, and what is expected of it."""

    name: str
    command: tuple[str, ...]
    """Empty for an adapter that the harness does not start."""
    folder: Path
    build: tuple[str, ...] = ()
    cwd: str = "."
    env: Mapping[str, str] = field(default_factory=dict)
    connect: Address | None = None
    browser: str = ""
    module: str = ""
    """The ES module that the `browser` loads."""
    suites: tuple[str, ...] | None = None
    """The suites that it must offer; `None` is all of them."""
    optional: bool = False
    requires: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    known_failures: Mapping[str, str] = field(default_factory=dict)
    replays_chance: bool = False
    """Whether it is given the reference's draws, in place of making its own."""
    role: Role = Role.REGISTERED
    commit: str = ""
    """For an old revision, the commit that it was built from."""
    read_only: bool = False
    """Python must write no bytecode into its folder."""
    in_memory: Callable[[], Callable[[bytes], bytes]] | None = None
    """In place of a `command`: starts an adapter in this process, as `adapter.conversation` does."""

    @property
    def working_folder(self) -> Path:
        """Where it is built and started."""
        return self.folder / self.cwd

    def rewritten(self, change: Callable[[str], str]) -> Self:
        """A copy with `change` applied to every word that says how it is built and started."""
        return replace(
            self,
            command=tuple(map(change, self.command)),
            build=tuple(map(change, self.build)),
            cwd=change(self.cwd),
            module=change(self.module),
            env={name: change(value) for name, value in self.env.items()},
        )

    def starts_as(self, other: Self) -> bool:
        """Whether both start one program in one way, however their paths are spelt."""
        return self._launch == other._launch

    @property
    def _launch(self) -> tuple[object, ...]:
        def located(word: str) -> str:
            path = self.working_folder / word
            return os.path.realpath(path) if os.access(path, os.F_OK) else word

        # A link to a program is not followed, since the pythons of two environments lead to one file.
        programs = [
            os.path.normpath(self.working_folder / (self.on_the_path(word) or word))
            for word in self.command[:1]
        ]
        words = [located(word) for word in (*self.command[1:], self.module)]
        return programs, words, located("."), self.env, self.connect, self.browser, self.in_memory

    def on_the_path(self, program: str) -> str | None:
        """The full path of a program that is named without a folder, on this implementation's PATH."""
        if program == "{python}":
            return sys.executable
        return shutil.which(program, path=self.env.get("PATH")) if Path(program).name == program else None

    def require_fit_for_reference(self) -> None:
        """Refuse this as a run's reference if it replays chance or has known failures."""
        if self.replays_chance:
            hint = 'chance = "replay" is for ports, which are given the draws of the reference.'
            raise InputError(f"{self.name} replays chance, so it cannot be the reference", hint)
        if self.known_failures:
            hint = (
                "Nothing could be fuzzed against it. Mend it, run `conformance vectors`, or choose another."
            )
            raise InputError(f"{self.name} has known failures, so it cannot be the reference", hint)

    def lists(self, suite: str) -> bool:
        """Whether it must offer a suite."""
        return self.suites is None or suite in self.suites


def unregistered_adapter(command: str) -> Implementation:
    """The implementation that `--adapter` names."""
    try:
        # On Windows a backslash separates folders and escapes nothing.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"--adapter {command!r} cannot be split into words: {error}") from None
    if not words:
        raise InputError("--adapter is empty", 'Give the command that starts it, such as "node adapter.mjs".')
    return Implementation(UNREGISTERED, tuple(words), Path.cwd(), role=Role.UNREGISTERED)

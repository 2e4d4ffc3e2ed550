"""Builds implementations, starts their processes, and sees that none outlives the run."""

import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar, cast

from ..core.errors import InputError, RunAborted
from ..project.addresses import Address
from ..project.implementation import Implementation
from .environment import LISTEN_VARIABLE, environment_of
from .executables import locate
from .process import Process, Watchdog

T = TypeVar("T")

_BUILD_SECONDS = 900  # Enough for a first build that has to fetch its dependencies.
_LISTENER_SECONDS = 2  # An adapter that the user starts by hand is either listening already or forgotten.
_EXIT_SECONDS = (
    0.5  # Lets a profiler or a coverage tool write its files, and is not felt at the end of a run.
)


@dataclass(frozen=True)
class Timeouts:
    """Seconds for one reply, and for an adapter to start and answer `hello`. Either may be infinite."""

    reply: float = 10
    startup: float = 30

    @property
    def listener(self) -> float:
        """Seconds to wait for an adapter that the user starts by hand: few, unless `startup` is set."""
        return _LISTENER_SECONDS if self.startup == Timeouts.startup else self.startup


class Launcher:
    """Starts a run's child processes, and ends them all when it is closed.

    Threads that still use it after that get `RunAborted`.
    """

    def __init__(self, timeouts: Timeouts) -> None:
        self.timeouts = timeouts
        self._running: set[Process] = set()
        self._built: set[str] = set()
        self._kept: dict[str, Any] = {}
        self.at_close = ExitStack()
        """For what must be cleared away once every process has ended."""
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process, and then release what is in `at_close`."""
        with self._lock:
            self._closed = True
            running = list(self._running)
        for process in running:
            process.end()
        self.at_close.close()

    def kept(self, name: str, make: Callable[[], T]) -> T:
        """An object that all threads of the run share under `name`. The first call makes it."""
        with self._lock:
            if name not in self._kept:
                self._kept[name] = make()
            return cast(T, self._kept[name])

    def check_open(self) -> None:
        """Raise `RunAborted` if the launcher is closed."""
        if self._closed:
            raise RunAborted

    def build(self, implementation: Implementation, *, skip: bool = False) -> None:
        """Check that an implementation's programs are there, and run its build command, or `skip` that."""
        if not implementation.working_folder.is_dir():
            hint = "`cwd` is relative to the folder of conformance.toml, and must be there before the build."
            raise InputError(
                f"{implementation.name} needs the folder {implementation.cwd}, which does not exist", hint
            )
        for program in implementation.requires:
            locate(program, implementation)
        if implementation.build and skip and implementation.optional:
            locate(implementation.build[0], implementation)  # Without its toolchain it was never built.
        if implementation.build and not skip:
            # One build may serve both Node and a browser, and run twice at once it would spoil its files.
            recipe = repr((implementation.build, implementation.working_folder, implementation.env))
            with self.kept(recipe, threading.Lock):
                if recipe not in self._built:
                    self.run_to_end(implementation.build, implementation, {}, task="the build of ")
                    self._built.add(recipe)
        if implementation.command and not implementation.browser:
            locate(implementation.command[0], implementation)

    def run_to_end(
        self, command: Sequence[str], owner: Implementation, variables: dict[str, str], task: str = ""
    ) -> None:
        """Run a command in its owner's folder, and raise with the end of its output if it fails."""
        process = self._spawn(command, owner, environment_of(owner, variables), all_to_tail=True)
        status = process.wait(_BUILD_SECONDS)
        self.check_open()
        self.stop(process)
        if status != 0:
            outcome = f"ran past {_BUILD_SECONDS} s" if status is None else f"failed with status {status}"
            raise InputError(f"{task}{owner.name} {outcome}: {' '.join(command)}", process.tail)

    def start(
        self,
        implementation: Implementation,
        locale: str | None = None,
        *,
        listen: Address | None = None,
        piped: bool = True,
    ) -> Process:
        """Start an adapter's process. If it is to `listen`, or is not `piped`, its output is only a log."""
        variables = {}
        if listen:
            variables[LISTEN_VARIABLE] = str(listen)
            implementation = implementation.rewritten(lambda word: word.replace("{port}", str(listen.port)))
        environment = environment_of(implementation, variables, locale)
        return self._spawn(
            implementation.command, implementation, environment, all_to_tail=bool(listen) or not piped
        )

    def stop(self, *processes: Process, politely: bool = False) -> None:
        """End processes; `politely` first gives them a moment to exit at end of input."""
        if politely:
            deadline = time.monotonic() + _EXIT_SECONDS
            for process in processes:
                process.close_input()
            for process in processes:
                process.wait(max(deadline - time.monotonic(), 0))
        for process in processes:
            process.end()
            with self._lock:
                self._running.discard(process)

    @cached_property
    def _watchdog(self) -> Watchdog:
        self.at_close.callback((watchdog := Watchdog()).close)
        return watchdog

    def _spawn(
        self,
        command: Sequence[str],
        implementation: Implementation,
        environment: dict[str, str],
        *,
        all_to_tail: bool = False,
    ) -> Process:
        words = [word.replace("{python}", sys.executable) for word in command]
        words[0] = locate(words[0], implementation)
        with self._lock:
            self.check_open()
            try:
                process = Process(
                    words, implementation.working_folder, environment, self._watchdog, all_to_tail=all_to_tail
                )
            except (OSError, ValueError) as error:
                raise InputError(f"{implementation.name} cannot be started: {error}") from None
            self._running.add(process)
        return process

"""Decides who runs which suite, from the project, the options and each adapter's answer to `hello`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from ..core.errors import MissingProgram
from ..project.implementation import Implementation, Role
from ..project.suite import Suite
from ..transport.protocol import AdapterFault, Hello

Greeting: TypeAlias = Hello | AdapterFault | MissingProgram


class Assignment(Enum):
    """What one implementation does about one suite."""

    RUNS = auto()
    EXCUSED = auto()
    """It does not offer the suite, and need not."""
    UNLISTED = auto()
    """It offers the suite, but its `suites` leave it out."""
    SKIPPED = auto()
    """It is optional, and lacks its toolchain."""
    BROKEN = auto()
    """It should run the suite, but did not answer hello."""
    MISSING = auto()
    """It should run the suite, but does not offer it."""


@dataclass(frozen=True)
class Assigner:
    """Assigns implementations to suites. The named ones are those that the user asked for."""

    implementations: Mapping[str, Implementation]
    greetings: Mapping[str, Greeting]
    named_suites: Collection[str]
    named_implementations: Collection[str]

    def assignments(self, suite: Suite, subjects: Sequence[str]) -> dict[str, Assignment]:
        """What each of the subjects does about one suite."""
        return {name: self._assignment(name, suite, subjects) for name in subjects}

    def _assignment(self, name: str, suite: Suite, subjects: Sequence[str]) -> Assignment:
        greeting, offered = self.greetings[name], self._offers(name, suite)
        if not self._is_expected(name, suite, subjects):
            return Assignment.UNLISTED if offered else Assignment.EXCUSED
        if isinstance(greeting, AdapterFault):
            return Assignment.BROKEN
        if isinstance(greeting, MissingProgram):
            return Assignment.SKIPPED
        return Assignment.RUNS if offered else Assignment.MISSING

    def _is_expected(self, name: str, suite: Suite, subjects: Sequence[str]) -> bool:
        implementation, named = self.implementations[name], suite.name in self.named_suites
        if implementation.role is Role.UNREGISTERED:
            return named or self._offers(name, suite) or isinstance(self.greetings[name], AdapterFault)
        if name == suite.reference or implementation.lists(suite.name):
            return True
        if not named:
            return False
        if name in self.named_implementations or self._offers(name, suite):
            return True
        # Naming one of the project's suites must not come to checking its reference alone.
        return not suite.included and not any(
            self.implementations[other].lists(suite.name) or self._offers(other, suite)
            for other in subjects
            if other != suite.reference
        )

    def _offers(self, name: str, suite: Suite) -> bool:
        greeting = self.greetings[name]
        return isinstance(greeting, Hello) and suite.name in greeting.suites

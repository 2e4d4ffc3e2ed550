"""Known failures: the vectors that a port in progress is allowed to fail, for as long as it does."""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from ..core.failure import Failure
from .implementation import Implementation


def excuses(implementation: Implementation, suite: str, vector_id: str) -> bool:
    """Whether an implementation's known failures name a vector."""
    return any(_matches(pattern, suite, vector_id) for pattern in implementation.known_failures)


def stale_entries(
    implementation: Implementation, suite: str, ids: Collection[str], failed: Collection[str]
) -> Iterator[Failure]:
    """A failure for each entry about this suite that matches no vector, or only ones that pass."""
    for pattern in implementation.known_failures:
        if pattern.partition("/")[0] != suite:
            continue
        if not any(_matches(pattern, suite, name) for name in ids):
            yield _stale(implementation, pattern, "matches no vector")
        elif not any(_matches(pattern, suite, name) for name in failed):
            yield _stale(implementation, pattern, "now passes")


def stray_entries(implementation: Implementation, suites: Collection[str]) -> Iterator[Failure]:
    """A failure for each entry about none of the suites that the implementation is checked on."""
    for pattern in implementation.known_failures:
        if pattern.partition("/")[0] not in suites:
            yield _stale(implementation, pattern, "matches no suite of this implementation")


def _matches(pattern: str, suite: str, vector_id: str) -> bool:
    name, _, rest = pattern.partition("/")
    return name == suite and (fnmatchcase(vector_id, rest or "*") or fnmatchcase(vector_id, f"{rest}/*"))


def _stale(implementation: Implementation, pattern: str, problem: str) -> Failure:
    return Failure(
        implementation.name,
        pattern.partition("/")[0],
        "protocol",
        f"has a known failure, {pattern!r}, that {problem}",
        hint=f"Remove or mend it in conformance.toml. Its reason: {implementation.known_failures[pattern]}",
        origin="known-failures",
    )

"""Remembers what an adapter's process has played, in case a later case fails only because of that."""

from collections import deque
from dataclasses import replace

from ..core.cases import Case
from ..core.values import encoded
from .protocol import Request

_LATEST_REQUESTS = 8  # The limits here bound the memory, and the cases that a failure must replay.
_MOST_LATEST_CASES = 300
_MOST_CONFIGS = 200
_COMMANDS_A_CONFIG = 100


class PlayedCases:
    """The last few requests, and the first case of each config.

    An engine's leaked variable comes from a recent case, and a stale cache from the first with its config.
    """

    def __init__(self) -> None:
        self._firsts: dict[tuple[str, bytes], Case] = {}
        self._latest: deque[Request] = deque(maxlen=_LATEST_REQUESTS)

    def note(self, request: Request) -> None:
        """Record a request that has been answered."""
        if len(self._latest) == _LATEST_REQUESTS and len(self._firsts) < _MOST_CONFIGS:
            self._keep_first_case(self._latest[0])
        self._latest.append(request)

    def before(self, case: Case, request: Request | None = None, index: int = 0) -> tuple[Case, ...]:
        """What was played before a case: up to its `index` in a `request`, or else up to now."""
        latest = [
            earlier.case(position)
            for earlier in self._latest
            if earlier.id <= (request or earlier).id
            for position in range(index if request and earlier.id == request.id else len(earlier.cases))
        ]
        # The seed of a resumed case is not known, so all that can be shown again is its config.
        return tuple(
            replace(one, seed=case.seed, commands=()) if one.seed is None else one
            for one in (*self._firsts.values(), *latest[-_MOST_LATEST_CASES:])
            if one.suite == case.suite
        )

    def _keep_first_case(self, request: Request) -> None:
        if request.cases and (key := (request.suite, encoded(request.config))) not in self._firsts:
            first = request.case(0)
            self._firsts[key] = replace(first, commands=first.commands[:_COMMANDS_A_CONFIG])

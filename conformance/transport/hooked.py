"""A reference whose legal moves come from its suite's `moves.py`, and not from its adapter."""

from collections.abc import Mapping
from dataclasses import replace

from ..project.implementation import Implementation
from ..project.suite import Suite
from .connection import Connection
from .launcher import Launcher
from .protocol import Hello, Reply, Request


class HookedConnection(Connection):
    """A connection that offers `moves` for the suites with that hook, and calls it to answer."""

    def __init__(
        self,
        launcher: Launcher,
        implementation: Implementation,
        suites: Mapping[str, Suite],
        locale: str | None = None,
    ) -> None:
        super().__init__(launcher, implementation, locale)
        self._suites = suites

    def hello(self) -> Hello:
        hello = super().hello()
        offered = {
            suite: names - {"picks"} | {"moves"} if self._is_hooked(suite) else names
            for suite, names in hello.capabilities.items()
        }
        return replace(hello, capabilities=offered)

    def send(self, request: Request) -> None:
        super().send(replace(request, moves=False) if self._needs_the_hook(request) else request)

    def receive(self, request: Request, known: Reply | None = None) -> Reply:
        if not self._needs_the_hook(request):
            return super().receive(request, known)
        reply, suite = super().receive(replace(request, moves=False)), self._suites[request.suite]
        outcomes = [
            replace(one, moves=suite.moves(request.config, one.states[-1])) if one.states else one
            for one in reply.outcomes
        ]
        return replace(reply, outcomes=outcomes)

    def _needs_the_hook(self, request: Request) -> bool:
        return request.moves and self._is_hooked(request.suite)

    def _is_hooked(self, suite: str) -> bool:
        """An adapter's own list comes first."""
        return suite in self._suites and not super().hello().can(suite, "moves")

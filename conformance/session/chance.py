"""Checks that ports with `chance = "replay"` can be given draws, and warns of what that leaves out."""

from collections.abc import Collection, Iterator, Mapping

from ..core.errors import InputError
from ..corpus.store import read_vector_file, vector_files
from ..project.implementation import Implementation
from ..project.project import Project
from ..transport.protocol import Hello
from .roster import Assignment, Greeting

_HOW_TO = "docs/how-to/replay-chance.md shows how."


def chance_warnings(
    project: Project, roster: Mapping[str, Mapping[str, Assignment]], greetings: Mapping[str, Greeting]
) -> Iterator[str]:
    """A sentence for each replaying port that runs. One that could not replay anything is an error."""
    for port in project.implementations.values():
        suites = [
            suite for suite, assignments in roster.items() if assignments.get(port.name) is Assignment.RUNS
        ]
        if port.replays_chance and suites:
            _require_capability(port, greetings[port.name], suites)
            _require_a_draw(port, project)
            yield f"{port.name} replayed chance, so the generators themselves were not compared."


def _require_capability(port: Implementation, greeting: Greeting, suites: Collection[str]) -> None:
    for suite in suites:
        if not (isinstance(greeting, Hello) and greeting.can(suite, "draws")):
            raise InputError(
                f'{port.name} has chance = "replay", but its adapter does not offer `draws` for {suite}',
                f"Give it today's copy of the adapter library, or add the capability. {_HOW_TO}",
            )


def _require_a_draw(port: Implementation, project: Project) -> None:
    """Refuse a replaying port if no vector of any of its suites holds a draw."""
    files = [path for one in project.suites.values() if port.lists(one.name) for path in vector_files(one)]
    if files and not any(vector.draws for path in files for vector in read_vector_file(path)[1]):
        raise InputError(
            f'{port.name} has chance = "replay", but no vector of its suites holds a draw',
            f"Have the reference make its draws through `draw`, and run `conformance vectors`. {_HOW_TO}",
        )

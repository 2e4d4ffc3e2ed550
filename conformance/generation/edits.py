"""Small edits to a case, and why one may change nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hypothesis import strategies as st

from ..core.cases import Case
from ..core.values import Json, same

COMMAND_EDITS = ("replace", "insert", "delete", "swap", "truncate")
SEED_EDIT = "seed"


@dataclass(frozen=True)
class Edit:
    """A case, and the same case with one small change."""

    kind: str
    original: Case
    mutant: Case
    position: int = 0
    """How many commands the two still begin with alike."""


def edits(kind: str, case: Case, commands: Sequence[Json], seeds: Sequence[Json]) -> st.SearchStrategy[Edit]:
    """One edit of a case that has commands, using these other commands and seeds. It may change nothing."""
    own = list(case.commands)

    def edited(at: int, other: int, command_index: int, seed_index: int) -> Edit:
        if kind == SEED_EDIT:
            return Edit(kind, case, replace(case, seed=seeds[seed_index]))
        command = commands[command_index]
        low, high = sorted((at, other))
        swapped = own.copy()
        swapped[low], swapped[high] = own[high], own[low]
        changed = {
            "replace": [*own[:at], command, *own[at + 1 :]],
            "insert": [*own[:at], command, *own[at:]],
            "delete": [*own[:at], *own[at + 1 :]],
            "swap": swapped,
            "truncate": own[:at],
        }[kind]
        return Edit(kind, case, replace(case, commands=changed), low if kind == "swap" else at)

    indices = (st.sampled_from(range(len(items))) for items in (own, own, commands, seeds))
    return st.builds(edited, *indices)


def why_unchanged(
    edit: Edit, original: Sequence[Json], mutant: Sequence[Json], finished: Callable[[], bool]
) -> str:
    """Why an edit left the ending alone, from every state of both runs.

    `finished` says whether no command at all changes the state where the edit was made.
    """
    if not same(original[-1], mutant[-1]):
        return "not in the digest"
    courses = _course(edit.original, original), _course(edit.mutant, mutant)
    if not same(*([state for _, state in course] for course in courses)):
        return "reconverged"
    if edit.kind == SEED_EDIT or not same(*([command for command, _ in course] for course in courses)):
        return "same effect"
    return "game over" if same(original[edit.position], original[-1]) and finished() else "rejected"


def _course(case: Case, states: Sequence[Json]) -> list[tuple[Json, Json]]:
    """Step 0, and each command that changed the state with the state that it made."""
    steps = zip(case.commands, states, states[1:], strict=False)
    return [
        (None, states[0]),
        *((command, after) for command, before, after in steps if not same(before, after)),
    ]

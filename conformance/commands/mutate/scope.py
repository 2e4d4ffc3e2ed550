"""Decides which of the reference's files are mutated, and whose vectors must catch each file's mutants."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown
from ...coverage.measuring import unknown_sources
from ...project.implementation import Implementation
from .covering import VectorCoverage
from .operators import parsed

SHARED = "(shared)"
_EMPTY = re.compile(rb'\s*("""((?!""").)*""")?\s*', re.DOTALL)
"""A module that holds a docstring at most. It has nothing to count, so it cannot be seen to load."""


@dataclass(frozen=True)
class Target:
    """A file to mutate."""

    path: Path
    owner: str
    """The suite whose score it counts in, or `SHARED`."""
    suites: tuple[str, ...]
    unreached_lines: tuple[int, ...]
    unreached_branches: tuple[tuple[int, int], ...]
    """Pairs of lines. A second one of 0 leaves the function."""
    spared_lines: frozenset[int]
    """The lines that only list the legal moves, which no vector holds a port to."""


@dataclass(frozen=True)
class MutationScope:
    """The reference's files that are mutated, and those that are not."""

    targets: tuple[Target, ...]
    left_out: Mapping[Path, str]
    """The other source files, each with the reason."""


def find_scope(
    reference: Implementation,
    covered: VectorCoverage,
    chosen: Collection[str],
    excluded: Collection[Path],
) -> MutationScope:
    """Choose the files to mutate for the `chosen` suites. Other suites' files are not listed."""
    targets, left_out = [], {}
    for path in _source_files(reference, covered):
        if any(path.is_relative_to(one) for one in excluded):
            left_out[path] = "named by --exclude"
        elif not covered.loading(path):
            left_out[path] = "never loaded by the adapter"
        elif path.name == "__main__.py" and not covered.running(path):
            left_out[path] = "only starts the adapter"
        elif set(suites := _responsible(path, reference.folder, covered)) <= set(chosen):
            owner = suites[0] if len(suites) == 1 else SHARED
            tree = parsed(path)
            lines, branches = covered.unreached(path, suites)
            spared = frozenset(_listing_moves(tree, lines))
            lines = tuple(line for line in lines if line not in spared)
            targets.append(Target(path, owner, suites, lines, branches, spared))
        elif set(suites) & set(chosen):
            left_out[path] = "shared with a suite that is not selected"
    return MutationScope(tuple(targets), left_out)


def _source_files(reference: Implementation, covered: VectorCoverage) -> list[Path]:
    """The files that the adapter loaded, and any others under `sources` that have code in them."""
    loaded = {path for files in covered.suites.values() for path in files}
    for name in unknown_sources(reference, loaded):
        message = f"{shown(reference.folder / name)} does not exist, and the adapter loads no such package"
        raise InputError(message, f"Mend `sources` of {reference.name} in conformance.toml.")
    sources = [reference.folder / name for name in reference.sources]
    named = (path for one in sources for path in (one, *one.rglob("*.py")) if path.suffix == ".py")
    others = {path.resolve() for path in named if path.is_file() and not _EMPTY.fullmatch(path.read_bytes())}
    return sorted(loaded | others)


def _responsible(path: Path, folder: Path, covered: VectorCoverage) -> tuple[str, ...]:
    """The suites whose vectors must catch a file's mutants.

    A file named for a suite answers to that suite alone, as a port may offer no other.
    """
    users = covered.running(path) or covered.loading(path)
    inside = path.relative_to(folder) if path.is_relative_to(folder) else Path(path.name)
    for part in reversed(inside.with_suffix("").parts):
        if named := tuple(name for name in users if name.replace("-", "_") == part):
            return named
    return users


def _listing_moves(tree: ast.Module, unreached: Collection[int]) -> Iterator[int]:
    """The lines of each `moves` that no vector enters. One that `step` calls is a rule like any other."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == "moves":
            statements = node.body[ast.get_docstring(node) is not None :]
            if all(statement.lineno in unreached for statement in statements):
                yield from range(node.lineno, (node.end_lineno or node.lineno) + 1)

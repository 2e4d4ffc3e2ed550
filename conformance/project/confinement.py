"""Makes an old revision's adapter run that revision's files. With today's, it would always agree."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from .identity import named_by_its_sources
from .implementation import Implementation
from .revisions import Revision

_PROJECT_TOOLS = {
    *("bun", "cabal", "cargo", "dart", "deno", "dotnet", "go", "gradle", "make", "mix", "mvn", "npm", "pnpm"),
    *("stack", "swift", "yarn", "zig"),
}
"""These run the project in the folder where they are started, as `cargo run` does."""
_SEARCH_PATHS = ("PATH", "CLASSPATH", "DYLD_LIBRARY_PATH", "LD_LIBRARY_PATH", "NODE_PATH")
_HOMES = ("HOME", "USERPROFILE")
"""A repository may be its user's home, where tools keep what is never committed."""


def confined(implementation: Implementation, revision: Revision) -> Implementation:
    """The implementation with its command, variables and Python's import path pointed at the copy."""

    def in_the_copy(word: str) -> str:
        path = Path(os.path.realpath(word)) if Path(word).is_absolute() else None
        if path is None or not path.is_relative_to(revision.repository):
            return word
        return str(revision.tree / path.relative_to(revision.repository))

    def committed(places: Iterable[str]) -> dict[str, str]:
        copies = {place: in_the_copy(place) for place in places}
        return {place: copy for place, copy in copies.items() if copy != place and os.access(copy, os.F_OK)}

    old = _with_todays_interpreter(implementation.rewritten(in_the_copy), revision)
    moved = committed(os.environ.values())
    inherited = {
        name: moved[value] for name, value in os.environ.items() if value in moved and name not in _HOMES
    }
    given = {**os.environ, **implementation.env}
    # Today's folders stay on these, after the copy's, since they may hold tools that are not committed.
    searched = {
        name: [place for entry in given[name].split(os.pathsep) for place in (in_the_copy(entry), entry)]
        for name in _SEARCH_PATHS
        if name in given
    }
    searched["PYTHONPATH"] = [
        *(in_the_copy(entry) for entry in given.get("PYTHONPATH", "").split(os.pathsep) if entry),
        *committed(_importable_places(old)).values(),
    ]
    variables = {name: os.pathsep.join(dict.fromkeys(places)) for name, places in searched.items()}
    revision.fill_large_files(named_by_its_sources(old))
    return replace(old, env={**inherited, **old.env, **variables})


def _with_todays_interpreter(old: Implementation, revision: Revision) -> Implementation:
    """Use today's virtual environment, since none is committed, unless a `build` may make another."""
    for word in old.command[:1]:
        program = Path(os.path.normpath(old.working_folder / word))
        if not old.build and program.is_relative_to(revision.tree) and not program.parent.exists():
            todays = revision.repository / program.relative_to(revision.tree)
            if (todays.parents[1] / "pyvenv.cfg").exists():
                return replace(old, command=(str(todays), *old.command[1:]))
    return old


def may_run_todays_program(old: Implementation, revision: Revision) -> bool:
    """Whether a confined command names nothing of the copy, and is no tool like `cargo run` that finds it."""
    paths = (Path(os.path.normpath(old.working_folder / name)) for name in _named_files(old))
    if any(path.is_relative_to(revision.tree) and os.access(path, os.F_OK) for path in paths):
        return False
    is_a_tool = any(Path(program).stem in _PROJECT_TOOLS for program in old.command[:1])
    return not is_a_tool or any(map(os.path.isabs, old.command[1:]))


def _named_files(old: Implementation) -> Iterator[str]:
    """All that a command's words may stand for: a program, files, a class path or a Python module."""
    yield from filter(None, [old.module, *map(old.on_the_path, old.command[:1])])
    for before, word in zip(("", *old.command), old.command, strict=False):
        yield from filter(None, [word, *re.split(rf"[\s={os.pathsep}]", word)])
        if before == "-m":
            for folder in (".", *old.env["PYTHONPATH"].split(os.pathsep)):
                module = Path(folder, *word.split("."))
                yield from (str(module), f"{module}.py")


def _importable_places(old: Implementation) -> Iterator[str]:
    """`sys.path`, and the folders of editable installs, which may leave no trace in it."""
    yield from sys.path
    programs = [old.working_folder / (old.on_the_path(word) or word) for word in old.command[:1]]
    own = [
        str(folder)
        for program in programs
        for pattern in ("lib/python*/site-packages", "Lib/site-packages")
        for folder in program.parent.parent.glob(pattern)
    ]
    for distribution in distributions(path=[*own, *sys.path]):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            folder = Path(url2pathname(urlsplit(origin["url"]).path))
            yield from (str(folder / "src"), str(folder))

"""Finds an implementation's source files, and hashes them so that two runs can tell that they match."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..core.values import fingerprint
from .implementation import Implementation, Role
from .suite import Suite

_CODE = {
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".cs", ".fs", ".go", ".rs", ".zig", ".swift", ".m"),
    *(".java", ".kt", ".scala", ".clj", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".py"),
    *(".lua", ".luau", ".gd", ".gml", ".hx", ".rb", ".php", ".pl", ".dart", ".ex", ".exs", ".erl", ".hs"),
    *(".ml", ".nim", ".odin", ".d", ".jl", ".r", ".sh"),
}
_DATA_NAME = re.compile(rb"(?<![\w.-])[\w.-]+\.(?:json|toml|ya?ml|csv|tsv|xml|ini)\b")
_ANY_NAME = re.compile(rb"(?<![\w.-])[\w.-]*\.\w+")
_BUILD_FOLDERS = {"target", "dist", "build", "bin", "obj"}
"""Only code counts in these, which may hold either sources or what a compiler made of them."""
_PACKAGE_FOLDERS = {"__pycache__", "node_modules"}
_TOOL_MARKS = {"CACHEDIR.TAG", "CMakeCache.txt", "project.assets.json", "pyvenv.cfg"}
"""Cargo, CMake, .NET and venv each leave one of these in a folder that they fill."""


def implementation_hashes(implementations: Mapping[str, Implementation]) -> dict[str, str]:
    """For each implementation, a hash of its settings and sources, or else its commit."""
    return {name: one.commit or _hash(one) for name, one in implementations.items()}


def rule_hashes(suites: Iterable[Suite]) -> dict[str, str]:
    """For each suite that has any, a hash of its tolerances, unordered lists and known differences."""
    hashes = {}
    for suite in suites:
        rules = suite.settings.rules
        known = {name: sorted(paths) for name, paths in suite.known_differences.items()}
        if rules.tolerance or rules.unordered or known:
            hashes[suite.name] = fingerprint([dict(rules.tolerance), sorted(rules.unordered), known])
    return hashes


def _hash(implementation: Implementation) -> str:
    settings: list[object] = [
        implementation.command,
        implementation.build,
        *sorted(implementation.env.items()),
    ]
    settings += filter(None, [implementation.browser, implementation.module])
    digest = hashlib.sha256(repr(tuple(settings)).encode())
    for path in source_files(implementation):
        digest.update(path.name.encode(errors="replace") + hashlib.sha256(_contents(path)).digest())
    return digest.hexdigest()


def source_files(implementation: Implementation) -> list[Path]:
    """The files in an implementation's `sources` or, without those, the ones that it is likely to use."""
    if implementation.sources:
        return [
            path for source in implementation.sources for path in files_under(implementation.folder / source)
        ]
    return _likely_sources(implementation)


def named_by_its_sources(implementation: Implementation) -> Callable[[Path], bool]:
    """A test of whether a file is one of an implementation's sources, or has a name that their code holds."""

    @cache
    def sources() -> set[Path]:
        return {Path(os.path.normpath(path)) for path in source_files(implementation)}

    @cache
    def names() -> set[bytes]:
        code = (path for path in sources() if path.suffix.lower() in _CODE)
        return {name for path in code for name in _ANY_NAME.findall(_contents(path))}

    # Of a name with spaces, the last word will do.
    return lambda path: path in sources() or not names().isdisjoint(_ANY_NAME.findall(os.fsencode(path.name)))


def neighbouring_files(implementation: Implementation) -> list[Path]:
    """Every file in an implementation's `sources` or else its folders, since an engine may read any."""
    if implementation.sources:
        places = [implementation.folder / source for source in implementation.sources]
    else:
        named, folders = _named_and_folders(implementation)
        program = [implementation.working_folder / word for word in implementation.command[:1]]
        places = [
            *named,
            *folders,
            *(path.parent for path in named if path.is_file() and path not in program),
        ]
    distinct = dict.fromkeys(Path(os.path.normpath(place)) for place in places)
    return [path for place in distinct for path in files_under(place, built_data=True)]


def _named_and_folders(implementation: Implementation) -> tuple[list[Path], list[Path]]:
    """What the command names, and the folders that it may import from."""
    root, words = (
        implementation.working_folder,
        (*implementation.command, *filter(None, [implementation.module])),
    )
    modules = [words[index + 1].replace(".", "/") for index, word in enumerate(words[:-1]) if word == "-m"]
    paths = (root / word for word in (*words, *modules, *(f"{module}.py" for module in modules)))
    named = [path for path in paths if len(str(path)) < 255 and path.exists()]
    if implementation.role is Role.UNREGISTERED:
        # Its folder is wherever the user stands, which may be their whole home.
        return named, sorted(
            {path if path.is_dir() else path.parent for path in named if path != root / words[0]}
        )
    # What runs in a `cwd` may import from anywhere in the project.
    tops = [implementation.folder, *([root] if ".." in Path(implementation.cwd).parts else [])]
    return named, [*tops, *(path for path in named if path.is_dir())]


def _likely_sources(implementation: Implementation) -> list[Path]:
    """The files that the command names, all the code that they might import, and the data that it names."""
    named, folders = _named_and_folders(implementation)
    nearby = [path for folder in folders for path in files_under(folder)]
    code = [path for path in nearby if path.suffix.lower() in _CODE]
    mentioned = {name.decode() for path in code for name in _DATA_NAME.findall(_contents(path))}
    return [*filter(Path.is_file, named), *code, *(path for path in nearby if path.name in mentioned)]


def files_under(source: Path, *, built_data: bool = False) -> Iterator[Path]:
    """The files in a folder, but not hidden ones, tools' or, without `built_data`, a build's data."""
    if source.is_file():
        yield source
    for folder, folders, files in os.walk(source):
        inside = Path(folder).relative_to(source).parts
        if inside and not _TOOL_MARKS.isdisjoint(files):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name not in _PACKAGE_FOLDERS and name[0] != ".")
        paths = (Path(folder, name) for name in sorted(files) if name[0] != ".")
        anything = built_data or _BUILD_FOLDERS.isdisjoint(inside)
        yield from (path for path in paths if anything or path.suffix.lower() in _CODE)


def _contents(path: Path) -> bytes:
    with suppress(OSError):  # A broken link, or a file that the engine could not read either.
        return path.read_bytes().replace(b"\r\n", b"\n")
    return b""

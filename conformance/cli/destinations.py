"""Chooses and checks the files that reports go to, so that no user's file or stale verdict is at risk."""

import json
import os
import stat
import sys
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import combinations
from pathlib import Path
from typing import Literal, Self, TextIO

from ..core.errors import InputError
from ..core.files import read_json, write_together
from ..core.report import Report
from ..core.values import Json
from ..corpus.reports import holds_a_report, opening_of

RENDERINGS = {
    "json": "the report as JSON",
    "junit": "JUnit XML",
    "html": "a self-contained page",
    "markdown": "a summary for a CI page",
    "badge": "an SVG badge",
    "lcov": "the lines of code that ran, for editors and CI",
}

_REPLAYED = (b'{"states": [', b'{"error": "')
"""How the JSON of `replay` begins, which is one case's outcome and not a report."""


def rendered(name: str, report: Report, as_json: Json = None) -> str:
    """The text of a report in one of `RENDERINGS`. `as_json` replaces the JSON report, as for `replay`."""
    if name == "json":
        return json.dumps(report.to_json() if as_json is None else as_json, ensure_ascii=False) + "\n"
    text: str = import_module(f"..render.{name}", __package__).render(report)
    return text


def stream_of(file: str) -> TextIO | None:
    """The standard stream that a name stands for, as `-` and /dev/stdout do."""
    if file == "-":
        return sys.stdout
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            if Path(file).is_symlink() and os.path.samestat(Path(file).stat(), os.fstat(stream.fileno())):
                return stream
    return None


def is_a_file(name: str) -> bool:
    """Whether what is written there stays, as it does not in a stream or a device."""
    return not stream_of(name) and _kind(name) != "device"


@dataclass(frozen=True)
class Destinations:
    """The files that a run writes its reports to, and those that it reads."""

    command: str
    files: Mapping[str, Path]
    """By rendering. Streams and devices are left out, since nothing in them is replaced."""
    inputs: Sequence[Path]
    """Every other word that names a file or folder."""
    resumed: Path | None

    @classmethod
    def of(cls, argv: Sequence[str]) -> Self:
        """Read the files from the bare words of a command line, which need not be a valid one."""
        parser = ArgumentParser(add_help=False, allow_abbrev=False)
        for option in (*RENDERINGS, "resume"):
            parser.add_argument(f"--{option}", nargs="?")
        given, others = parser.parse_known_args(argv[1:])
        files = {
            name: Path(file) for name in RENDERINGS if (file := getattr(given, name)) and is_a_file(file)
        }
        words = [ending for word in others for ending in _endings(word)]
        inputs = [Path(word) for word in words if word and _kind(word)]
        return cls(argv[0], files, inputs, given.resume and Path(given.resume))

    def check(self) -> None:
        """Refuse a file that cannot or must not be written, before a long run is spent."""
        for (first, one), (second, other) in combinations(self.files.items(), 2):
            if os.path.realpath(one) == os.path.realpath(other):
                raise InputError(f"--{first} and --{second} cannot both be written to {one}")
        for name, path in self.files.items():
            if self._is_an_input(path) or (name != "json" and self._is_resumed(path)):
                raise InputError(f"--{name} {path} would replace an input of this run", "Name another file.")
            if self._is_a_shard(path):
                hint = f"--{name} takes the name of the file to write, and the shards follow it."
                raise InputError(f"--{name} {path} would replace the report of a shard", hint)
            if not self._is_replaceable(name, path):
                hint = f"--{name} takes the name of the file to write. Name another, or delete that one."
                raise InputError(f"--{name} {path} would replace a file that is not an earlier report", hint)
            folder = next(filter(_kind, Path(os.path.realpath(path)).parents))
            if _kind(path) == "folder" or _kind(folder) != "folder" or not os.access(folder, os.W_OK):
                raise InputError(
                    f"--{name} {path}: cannot be written", "Name a file in a folder that you can write to."
                )

    def withdraw(self, reason: str) -> None:
        """Replace any earlier report, which CI would take for this run's, by one that says why there is none.

        Other files are left alone: in `replay --json case.json`, the user has only misplaced a word.
        """
        report = Report(self.command, complete=False, notes=(f"The run gave no verdict: {reason}",))
        for name, path in self.files.items():
            with suppress(InputError, OSError):
                needed = self._is_an_input(path) or self._is_resumed(path) or self._is_a_shard(path)
                if holds_a_report(path) and not needed:
                    write_together({path: rendered(name, report)})

    def _is_resumed(self, path: Path) -> bool:
        return self.resumed is not None and os.path.realpath(self.resumed) == os.path.realpath(path)

    def _is_a_shard(self, path: Path) -> bool:
        """Whether a file is a shard's report, as `merge --json s*.json` would take for its destination."""
        if self.command != "merge" or not opening_of(path).startswith(b"{") or not holds_a_report(path):
            return False
        campaign = read_json(path).get("campaign", {})
        return bool(len(campaign.get("indices", ())) == 1 < campaign["shards"])

    def _is_an_input(self, path: Path) -> bool:
        return _kind(path) == "file" and any(map(path.samefile, self.inputs))

    def _is_replaceable(self, name: str, path: Path) -> bool:
        """Whether a path holds nothing, an earlier report, or an empty file such as CI provides."""
        if _kind(path) != "file" or not path.stat().st_size or holds_a_report(path):
            return True
        return (self.command, name) == ("replay", "json") and opening_of(path).startswith(_REPLAYED)


def _endings(word: str) -> list[str]:
    """A word, and what follows each `=` in it, as in `--client=guest=guest.jsonl`."""
    parts = word.split("=")
    return ["=".join(parts[start:]) for start in range(len(parts))]


def _kind(name: str | Path) -> Literal["file", "folder", "device"] | None:
    """What is at a path, or `None` for a word that names nothing or is too long to be a path."""
    with suppress(OSError, ValueError):
        mode = Path(name).stat().st_mode
        return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "device"
    return None

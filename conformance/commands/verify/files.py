"""Sorting the files that were named: by suite, into recordings and case files, and among shards."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...core.account import Account, Omission
from ...core.errors import InputError
from ...core.files import shown
from ...core.values import fingerprint
from ...corpus.recordings import find_recordings, open_recording
from ...corpus.recordings.finding import not_a_recording
from ...corpus.recordings.opening import first_value
from ...project.project import Project
from ...render.wording import counted
from ...session.loop import RunLoop
from ...session.workers import Shard


@dataclass(frozen=True)
class File:
    """A recording or a case file, of which only the first line has been read."""

    path: Path
    suite: str
    is_case: bool
    saver: str | None = None
    """For a case that resumes, the implementation whose saved state it needs."""


@dataclass
class Files:
    """The files of a run. Every shard sorts all of them, and keeps its own share."""

    own: list[File] = field(default_factory=list)
    damaged: dict[Path, InputError] = field(default_factory=dict)
    every: list[File] = field(default_factory=list)
    """Those of every shard, in the order in which they are dealt out."""
    omissions: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counter[str]:
        """How many files each suite has, in all the shards together."""
        return Counter(file.suite for file in self.every)

    def fingerprint(self, suite: str) -> str:
        """The same on every machine that deals out the same files alike, wherever it keeps them."""
        own = ((place, file.path) for place, file in enumerate(self.every) if file.suite == suite)
        return fingerprint([[place, path.name, path.stat().st_size] for place, path in own])


def sort_files(
    project: Project, paths: Sequence[Path], names: Sequence[str], shard: Shard, loop: RunLoop
) -> Files:
    """Find the files under some paths, and sort them. `names` are the suites asked for, or none for all."""
    suites = [project.suite(name) for name in dict.fromkeys(names or sorted(project.suites))]
    unwanted = project.suites.keys() - {suite.name for suite in suites}
    found, others = find_recordings(paths)
    files, unreadable, of_other_suites = Files(), {}, 0
    account = Account(project.excuses)
    excused = {path for path in found if account.excuse("files", project.name_of(path))}
    if len(excused) == len(found):
        raise InputError("every recording is excused, so nothing was checked", "See [excused.files].")
    files.omissions += (left_out(project, path, f"{shown(path)} was not read.") for path in sorted(excused))
    files.omissions += (left_out(project, path, f"{not_a_recording(path)}.") for path in others)
    found = [path for path in found if path not in excused]
    for index, path in enumerate(found):
        loop.progress(f"opening {index + 1:,} of {counted(len(found), 'file')}")
        try:
            recording = open_recording(path, suites)
        except InputError as error:
            if _suite_named_by(path) in unwanted:
                of_other_suites += 1
            else:
                unreadable[path] = error
            continue
        saver = recording.start.resume.saved_by if recording.start.resume else None
        files.every.append(File(path, recording.suite.name, recording.layout is None, saver))
    files.own = files.every[shard.index - 1 :: shard.count]
    if not files.every:
        raise nothing_readable(list(unreadable.values()))
    if not files.own:
        count = counted(len(files.every), "recording")
        raise InputError(f"shard {shard.index}/{shard.count} has none of the {count}", "Use fewer shards.")
    files.damaged = dict(list(unreadable.items())[shard.index - 1 :: shard.count])
    if of_other_suites:
        files.notes.append(
            f"Left out {counted(of_other_suites, 'file')} of suites that --suite does not name."
        )
    return files


def left_out(project: Project, path: Path, problem: str, remedy: str = "", suite: str = "") -> Omission:
    """The omission for a file that was not checked, or not all of it."""
    return Omission("files", project.name_of(path), problem, remedy, suite)


def nothing_readable(errors: Sequence[InputError]) -> InputError:
    """The error for a run in which no file could be checked."""
    if not errors:
        return InputError("none of these files is of a suite that was named", "Leave out --suite.")
    more = f"Nor can {counted(len(errors) - 1, 'other file')} be read. " if errors[1:] else ""
    return InputError(errors[0].message, more + errors[0].hint)


def _suite_named_by(path: Path) -> str | None:
    with suppress(InputError):
        if isinstance(header := first_value(path), dict) and isinstance(name := header.get("suite"), str):
            return name
    return None

"""Waits for the user to edit a project, for `certify --watch`."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from .identity import files_under, neighbouring_files, source_files
from .implementation import Implementation
from .project import PROJECT_FILE

_POLL_SECONDS = 0.2  # Too short to feel as a delay after saving.
_IDLE_SHARE = 5
"""In a large repository, looking takes at most one part in this many of the time."""


class Edits:
    """Polls the project file, the suites, their vectors and all the files in the implementations' folders.

    What a build writes among the sources must not start the next round, or there would be no end to them. So
    a file that only ever changes during builds counts as edited the first time alone. The same goes for a
    file that is no source and changes during a round, such as an adapter's log.
    """

    def __init__(self, root: Path, outputs: Iterable[Path] = ()) -> None:
        """`outputs` are the files that the harness itself writes."""
        self._root = root
        self._outputs = {Path(os.path.realpath(path)) for path in outputs}
        self._implementations: list[Implementation] = []
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._edited: set[Path] = set()
        self._built: set[Path] = set()
        self._written_by_hand: set[Path] = set()
        self._changed()

    def follow(self, implementations: Iterable[Implementation]) -> None:
        """Begin a round, on the files as they are now."""
        self._implementations = list(implementations)
        self._changed()

    def after_build(self) -> None:
        """Note that the files which have just changed were probably written by a build."""
        self._maybe_generated(self._changed())

    def _maybe_generated(self, changed: set[Path]) -> None:
        self._edited |= changed - (self._built - self._written_by_hand)
        self._built |= changed

    def wait(self) -> list[Path]:
        """The files edited since the round began, once there are some and the editor has finished saving."""
        time.sleep(_POLL_SECONDS)  # What the round printed may still be on its way to a log.
        existing, changed = set(self._stamps), self._changed()
        sources = changed.intersection(self._files(source_files))
        self._written_by_hand |= sources
        self._built |= changed - sources - existing
        self._maybe_generated(changed)
        while True:
            began = time.monotonic()
            changed = self._changed()
            self._written_by_hand |= changed
            self._edited |= changed
            if self._edited and not changed:
                edited, self._edited = self._edited, set()
                return sorted(edited)
            time.sleep(max(_POLL_SECONDS, _IDLE_SHARE * (time.monotonic() - began)))

    def _files(self, files_of: Callable[[Implementation], list[Path]]) -> set[Path]:
        own = (path for name in (PROJECT_FILE, "spec", "vectors") for path in files_under(self._root / name))
        return set(own).union(*map(files_of, self._implementations))

    def _changed(self) -> set[Path]:
        paths = self._files(neighbouring_files) - self._outputs
        before, self._stamps = self._stamps, {}
        for path in paths:
            with suppress(OSError):  # It was there a moment ago.
                status = path.stat()
                self._stamps[path] = status.st_mtime_ns, status.st_size
        return {path for path, _ in before.items() ^ self._stamps.items()}

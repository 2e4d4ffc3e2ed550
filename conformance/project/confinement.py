"""Keeping an old revision's adapter to its own copy. One that ran today's files would agree with them."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from .project import Implementation
from .revisions import Revision


def confined(implementation: Implementation, revision: Revision) -> Implementation:
    """Absolute paths into the repository, and the places that Python imports from, lead to the copy."""

    def in_the_copy(word: str) -> str:
        path = Path(word).resolve()
        if not Path(word).is_absolute() or not path.is_relative_to(revision.repository):
            return word
        return str(revision.tree / path.relative_to(revision.repository))

    given = implementation.env.get("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
    entries = [in_the_copy(entry) for entry in given.split(os.pathsep) if entry]
    copies = (copy for place in _importable_places() if (copy := in_the_copy(place)) != place)
    entries += [copy for copy in copies if Path(copy).is_dir()]
    old = implementation.rewritten(in_the_copy)
    return replace(old, env={**old.env, "PYTHONPATH": os.pathsep.join(dict.fromkeys(entries))})


def may_run_todays_program(old: Implementation, revision: Revision) -> bool:
    """Whether a confined command names nothing of the copy, and is no tool like `cargo run` that finds it."""
    paths = (Path(os.path.normpath(old.working_folder / word)) for word in old.command)
    if any(path.is_relative_to(revision.tree) and os.access(path, os.F_OK) for path in paths):
        return False
    return len(old.command) == 1 or any(map(os.path.isabs, old.command))


def _importable_places() -> Iterator[str]:
    """`pip install -e` may leave no trace in `sys.path`, so each such project's usual places are added."""
    yield from sys.path
    for distribution in distributions():
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            folder = Path(url2pathname(urlsplit(origin["url"]).path))
            yield from (str(folder / "src"), str(folder))

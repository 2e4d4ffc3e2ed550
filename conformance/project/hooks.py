"""A suite's optional Python hooks."""

import hashlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ..core.errors import InputError
from ..core.files import shown

_IMPORTING = threading.Lock()


def find_hook(folder: Path, file: str, function: str) -> Callable[..., Any] | None:
    """A function from one of a suite's hook files, if it is there."""
    if not (folder / f"{file}.py").is_file():
        return None
    # Each spec/ is a package of its own, so hooks can import their own and other suites' without clashing.
    name = f"_conformance_hooks_{hashlib.sha256(bytes(folder.parent)).hexdigest()[:12]}"
    with _IMPORTING, blame_hooks(folder):
        package = sys.modules.setdefault(name, ModuleType(name))
        package.__path__ = [str(folder.parent)]
        setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            return getattr(import_module(f"{name}.{folder.name}.{file}"), function, None)
        finally:
            sys.dont_write_bytecode = setting


@contextmanager
def blame_hooks(folder: Path) -> Iterator[None]:
    """Report an exception from a suite's hooks as bad input, with the line that raised it."""
    try:
        yield
    except SyntaxError as error:
        raise InputError(f"{error.filename}: line {error.lineno}: {error.msg}", "Mend the hook.") from None
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if folder in Path(f.filename).parents]
        if not frames:
            raise
        place = f"{shown(Path(frames[-1].filename))}: line {frames[-1].lineno}"
        raise InputError(f"{place}: {type(error).__name__}: {error}", "Mend the hook.") from None

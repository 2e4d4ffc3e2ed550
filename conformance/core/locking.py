"""File locks, which keep two runs of the harness from writing the same files at once."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from .errors import InputError
from .files import shown


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for the lock of this name and hold it. The system frees it if its holder dies."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path))
        except OSError as error:
            raise InputError(f"{shown(path)}: cannot be written: {error.strerror}") from None
        yield

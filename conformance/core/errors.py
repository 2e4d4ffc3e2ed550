"""The harness's exceptions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class ConformanceError(Exception):
    """The root of every error that the harness raises on purpose."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}" if self.hint else self.message


class InputError(ConformanceError):
    """Bad usage, input or set-up: exit status 2. It says nothing about whether an implementation conforms."""


class MissingProgram(InputError):
    """A program that an implementation needs is not installed."""


class RunAborted(BaseException):
    """The run cannot go on, through nobody's fault. Like Ctrl-C, it must pass through `except Exception`."""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Begin the message of any `InputError` that a block raises with the place that it concerns."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error.message}", error.hint) from None


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, suggesting the nearest one."""
    names = sorted(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    suggestion = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return InputError(
        f"there is no {kind} {name!r}", f"{suggestion}Choose from: {', '.join(names) or 'none'}."
    )

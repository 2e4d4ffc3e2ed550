"""Causes that the evidence narrows down only to a few faults, which look alike from outside."""

from collections.abc import Callable

from ...core.failure import Cause


def family(name: str, title: str, *, others: str, fix: str) -> Callable[[str], Cause]:
    """A function from evidence to a cause that names only a kind of fault, with the `others` of that kind."""
    return lambda seen: Cause(name, title, f"{seen} This could also be {others}.", fix, family=True)

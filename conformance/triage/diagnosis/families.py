"""Causes that the evidence narrows down only to a few faults, which look alike from outside."""

from collections.abc import Callable

from ...core.report import Cause


def family(name: str, title: str, *, others: str, fix: str) -> Callable[[str], Cause]:
    """Makes causes from their evidence, to which it adds the `others` that the title does not cover."""
    return lambda seen: Cause(name, title, f"{seen} This could also be {others}.", fix, family=True)

"""Repeats a check in fresh processes under another locale, as far as this machine allows."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache

from ..core.forgiveness import ForgivenCounts
from ..core.report import Detail
from ..execution.comparator import Comparator
from ..transport.environment import LOCALE_VARIABLE
from .session import Session

# Slovak sorts "ch" after "d" and writes decimals with a comma, so it exposes both uses of a locale.
OTHER_LOCALE = "sk_SK.UTF-8"
_UNKNOWN_LOCALE = "zz_ZZ.UTF-8"
_WINDOWS = sys.platform == "win32"


def in_another_locale(
    session: Session, comparator: Comparator, check: Callable[[Comparator], None]
) -> list[str]:
    """Run `check` on fresh processes, and add what it finds to `comparator`. Returns notes for the report.

    Node, .NET and Java carry their own locales, so the locale is tried even where the system lacks it. A
    program that then gives up, as one that calls `setlocale` does, is not at fault, and is run again without.
    It is told from one that crashes on a decimal comma by also giving up in a locale that nobody has.
    """

    def run(names: Sequence[str], locale: str | None) -> Comparator:
        with ExitStack() as stack:
            connections = {
                name: stack.enter_context(
                    session.connect(name, locale if session.channel(name).restartable else None)
                )
                for name in names
            }
            check(fresh := Comparator(comparator.suite, connections))
            return fresh

    def keep(fresh: Comparator, names: Sequence[str]) -> None:
        comparator.mismatches.extend(found for found in fresh.mismatches if found.implementation in names)
        comparator.tally.forgiven.take(
            ForgivenCounts(one for one in fresh.tally.forgiven.entries if one.implementation in names)
        )
        comparator.faults.update({name: fresh.faults[name] for name in names})

    names = comparator.active
    abroad = run(names, OTHER_LOCALE)
    if _WINDOWS:
        keep(abroad, names)
        return [
            Detail(
                "Windows gives no process a locale of its own, so the check under another reached only "
                f"Java, browsers and adapters that read {LOCALE_VARIABLE}."
            )
        ]
    if is_installed(OTHER_LOCALE):
        keep(abroad, names)
        return []
    if gave_up := _stopped(abroad):
        gave_up = _stopped(run(gave_up, _UNKNOWN_LOCALE))
    keep(abroad, [name for name in names if name not in gave_up])
    keep(run(gave_up, None), gave_up)
    return [
        Detail(
            f"The locale {OTHER_LOCALE} is not installed, so the check under it was skipped for programs "
            "that take their locales from the system."
        )
    ]


def _stopped(comparator: Comparator) -> list[str]:
    """The implementations that failed otherwise than by giving another state or digest."""
    stops = (found for found in comparator.mismatches if found.symptom.aspect not in ("state", "digest"))
    return sorted({found.implementation for found in stops})


@cache
def is_installed(locale: str) -> bool:
    """Whether the C library has a locale. Another process asks, since `setlocale` affects all threads."""
    probe = "import locale, sys; locale.setlocale(locale.LC_ALL, sys.argv[1])"
    command = [sys.executable, "-I", "-S", "-c", probe, locale]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0

"""Certify that two copies of deterministic game logic agree.

The names in `__all__` and the module `conformance.adapter` are the whole public surface: see docs/api.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import certify, fuzz
    from .core.cases import Case, Outcome
    from .core.errors import InputError
    from .core.failure import Cause, Failure
    from .core.report import Report, Result
    from .triage.diagnosis import Evidence

__all__ = [
    "Case",
    "Cause",
    "Evidence",
    "Failure",
    "InputError",
    "Outcome",
    "Report",
    "Result",
    "certify",
    "fuzz",
]

# Imported on first use, so that an adapter or `--help` does not wait for the whole harness.
_MODULES = {
    **dict.fromkeys(("certify", "fuzz"), "api"),
    **dict.fromkeys(("Case", "Outcome"), "core.cases"),
    **dict.fromkeys(("Cause", "Failure"), "core.failure"),
    **dict.fromkeys(("Report", "Result"), "core.report"),
    "Evidence": "triage.diagnosis",
    "InputError": "core.errors",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)

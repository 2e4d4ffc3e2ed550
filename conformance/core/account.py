"""Records what a run was given and did not compare, and the settings that excuse it.

>>> notes = Omission("files", "r/notes.txt", "r/notes.txt is not a recording.")
>>> Account({"files": {"*.txt": "Notes"}}, (notes,)).unexcused
[]
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from fnmatch import fnmatchcase
from typing import Literal, Self, TypeAlias

from .values import Json

ProjectKind: TypeAlias = Literal[
    "files",
    "ticks",
    "clients",
    "forgiven-digests",
    "sampled-digests",
    "fields",
    "commands",
    "implementations",
    "suites",
    "locales",
]
"""The tables under `[excused]` in conformance.toml."""

OmissionKind: TypeAlias = (
    ProjectKind | Literal["configs", "checks", "gaps", "headers", "commas", "logs", "shards", "failures"]
)
"""Every kind, including those that only an option excuses, or nothing does. See docs/omissions.md."""

Excuses: TypeAlias = Mapping[str, Mapping[str, str]]
"""For each kind, the names or patterns that are excused, each with its reason."""


@dataclass(frozen=True)
class Omission:
    """Something that a run was given and did not compare."""

    kind: OmissionKind
    name: str
    """What an excuse has to match."""
    problem: str
    """A sentence that says what was left out."""
    remedy: str = ""
    """How to have it compared or, for a command without a project, the option that excuses it."""
    suite: str = ""
    implementation: str = ""
    """This and `suite` name the results that may not pass. An empty name stands for all."""

    def bears_on(self, implementation: str, suite: str) -> bool:
        """Whether it keeps this implementation from passing this suite."""
        return self.implementation in ("", implementation) and self.suite in ("", suite)


@dataclass(frozen=True)
class Account:
    """A run's omissions and excuses. A report with an omission that has no excuse is not a pass."""

    excuses: Excuses = field(default_factory=dict)
    omissions: tuple[Omission, ...] = ()

    def entering(self, *omissions: Omission) -> Self:
        """The account with these omissions added."""
        return replace(self, omissions=tuple(dict.fromkeys((*self.omissions, *omissions))))

    def excuse(self, kind: OmissionKind, name: str) -> str | None:
        """The reason that the user gave for leaving this out, if there is one."""
        entries = self.excuses.get(kind, {})
        matching = (reason for pattern, reason in entries.items() if fnmatchcase(name, pattern))
        return entries.get(name) or next(matching, None)

    @property
    def unexcused(self) -> list[Omission]:
        """The omissions that no excuse matches."""
        return [one for one in self.omissions if not self.excuse(one.kind, one.name)]

    @property
    def has_bad_input(self) -> bool:
        """Whether the user's files or set-up are at fault, which has an exit status of its own."""
        return any(one.kind in ("files", "ticks", "implementations") for one in self.unexcused)

    def to_json(self) -> dict[str, Json]:
        return {
            "omissions": [
                asdict(one) | {"excuse": self.excuse(one.kind, one.name)} for one in self.omissions
            ],
            "excuses": {kind: dict(entries) for kind, entries in self.excuses.items()},
        }

    @classmethod
    def from_json(cls, report: Json) -> Self:
        omissions = (
            Omission(**{part.name: one[part.name] for part in fields(Omission)})
            for one in report.get("omissions", ())
        )
        return cls(report.get("excuses", {}), tuple(omissions))

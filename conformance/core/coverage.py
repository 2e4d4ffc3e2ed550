"""What a report says of the engines' code: which lines ran, and where to look for a fault."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeAlias

from .values import Json


class Share(NamedTuple):
    """How many of some lines of code ran."""

    ran: int
    lines: int

    @property
    def percent(self) -> int:
        """The share as a percentage, rounded down so that 100 means every line."""
        return 100 * self.ran // max(self.lines, 1)


@dataclass(frozen=True)
class UnreachedFunction:
    """A function that no counted game called."""

    name: str
    line: int
    lines: int
    """How many of its lines hold code."""
    port_only: bool = False
    """Whether it is a port's, and the reference has no function of that name."""

    def to_json(self) -> dict[str, Json]:
        return {"name": self.name, "line": self.line, "lines": self.lines, "portOnly": self.port_only}

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(fields["name"], fields["line"], fields["lines"], fields["portOnly"])


@dataclass(frozen=True)
class FileCoverage:
    """The numbers of the lines of code in one source file that ran, and of those that did not."""

    ran: Sequence[int]
    missed: Sequence[int]
    unreached: Sequence[UnreachedFunction] = ()
    text: str = field(default="", compare=False)
    """The source, for a page. It is not in the JSON."""

    @property
    def share(self) -> Share:
        """How many of the file's lines ran."""
        return Share(len(self.ran), len(self.ran) + len(self.missed))

    def to_json(self) -> dict[str, Json]:
        return {
            "lines": self.share.lines,
            "missed": list(self.missed),
            "ran": list(self.ran),
            "unreached": [function.to_json() for function in self.unreached],
        }

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        unreached = tuple(map(UnreachedFunction.from_json, fields["unreached"]))
        return cls(tuple(fields["ran"]), tuple(fields["missed"]), unreached)


Coverage: TypeAlias = Mapping[str, FileCoverage]
"""One implementation's files, by their paths from the project's folder."""


def folded_name(name: str) -> str:
    """A name in code, spelt so that `take_hit` and `Unit.#takeHit` are the same in any language."""
    return re.sub(r"[_#$]", "", name.rpartition(".")[2]).lower()


def share_of(coverage: Coverage) -> Share:
    """The share of all an implementation's lines that ran."""
    shares = [file.share for file in coverage.values()]
    return Share(sum(share.ran for share in shares), sum(share.lines for share in shares))


@dataclass(frozen=True)
class SuspectLine:
    """A line of code that failing steps run, and passing steps seldom do."""

    implementation: str
    file: str
    line: int
    text: str


@dataclass(frozen=True)
class SuspectValue:
    """A name, such as that of a card, which failing steps involve and passing steps seldom do."""

    value: str


Suspect: TypeAlias = SuspectLine | SuspectValue


def suspect_from_json(fields: Json) -> Suspect:
    """The suspect in one item of a failure's `suspects`."""
    return SuspectValue(**fields) if "value" in fields else SuspectLine(**fields)

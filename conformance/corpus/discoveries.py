"""A cache of the games in which `fuzz` reached something new, which its next run starts from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ..core.cases import Case
from ..core.files import write_atomically
from ..project.project import Project
from ..project.suite import Suite

MAX_CASES = 200  # Every run plays these again before it finds anything new.
_REMEMBERED_CAMPAIGNS = 100  # Each run adds a seed, and only recent ones are ever repeated.


@dataclass
class Discoveries:
    """One suite's cache. Cases are only added, so a seed can be repeated from as many as it began with."""

    path: Path
    schemas: str
    cases: list[Case] = field(default_factory=list)
    campaigns: dict[str, int] = field(default_factory=dict)
    """For each seed that began from these cases, how many there were."""

    @classmethod
    def of(cls, project: Project, suite: Suite) -> Self:
        """Read a suite's cache. It counts as empty if it is damaged or was made from other schemas."""
        path = project.scratch / "discoveries" / f"{suite.name}.json"
        try:
            fields = json.loads(path.read_bytes())[suite.hash]
            return cls(path, suite.hash, [*map(Case.from_json, fields["cases"])], {**fields["campaigns"]})
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return cls(path, suite.hash)

    def starting_points(self, seed: int, *, new: bool) -> list[Case]:
        """The cases to start from: all for a `new` seed, and otherwise as many as that seed first had."""
        if new:
            self.campaigns[str(seed)] = len(self.cases)
        return self.cases[: self.campaigns.get(str(seed), 0)]

    def add(self, cases: Sequence[Case]) -> int:
        """Write the file, and return how many of the cases were new and found room."""
        new = [case for case in cases if case not in self.cases][: MAX_CASES - len(self.cases)]
        self.cases += new
        campaigns = dict(list(self.campaigns.items())[-_REMEMBERED_CAMPAIGNS:])
        fields = {"cases": [case.to_json() for case in self.cases], "campaigns": campaigns}
        write_atomically(self.path, json.dumps({self.schemas: fields}))
        return len(new)

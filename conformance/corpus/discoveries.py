"""What `fuzz` has discovered on this machine, kept so that its next run goes on from there."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ..core.cases import Case
from ..core.files import write_atomically
from ..project.project import Project
from ..project.suite import Suite

MAX_CASES = 200
_REMEMBERED_CAMPAIGNS = 100


@dataclass
class Discoveries:
    """Cases are only ever added, so a campaign can be repeated from as many as there were when it began."""

    path: Path
    schemas: str
    cases: list[Case] = field(default_factory=list)
    campaigns: dict[str, int] = field(default_factory=dict)
    """For each seed that began from these cases, how many there were."""

    @classmethod
    def of(cls, project: Project, suite: Suite) -> Self:
        """Like any cache, the file counts as empty if it is damaged or was made from other schemas."""
        path = project.scratch / "discoveries" / f"{suite.name}.json"
        try:
            fields = json.loads(path.read_bytes())[suite.hash]
            return cls(path, suite.hash, [*map(Case.from_json, fields["cases"])], {**fields["campaigns"]})
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return cls(path, suite.hash)

    def starting_points(self, seed: int, *, new: bool) -> list[Case]:
        """All of them for a `new` seed, which the harness chose. Any other seed means the same everywhere."""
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

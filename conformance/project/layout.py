"""Where the lines of a recording keep each thing: the table `[recordings]` of `suite.toml`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ..core.values import Json


@dataclass(frozen=True)
class Layout:
    """JSON Pointers into a recording's lines, as in docs/verify.md. The defaults are our own format."""

    config: str = "/config"
    seed: str = "/seed"
    tick: str = "/tick"
    commands: str = "/commands"
    command: str | None = None
    digest: str = "/digest"
    state: str = "/state"
    start_of_tick: Sequence[Json] = ()
    end_of_tick: Sequence[Json] = ()
    fill_from: int | None = None
    named: Sequence[str] = ()
    """The settings that were given. One that finds nothing in a file is a mistake, not an option left out."""

    @property
    def pointers(self) -> dict[str, str]:
        """By setting, each place that is read."""
        names = "config", "seed", "tick", "commands" if self.command is None else "command", "digest", "state"
        return {name: getattr(self, name) for name in names}

    @classmethod
    def from_settings(cls, table: dict[str, Json]) -> Self:
        """The layout in the table `[recordings]`."""
        return cls(**{name.replace("-", "_"): value for name, value in table.items()}, named=tuple(table))

"""A suite: the schemas, settings and hooks in one folder under `spec/`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.cases import Case
from ..core.equality import EXACT, Rules
from ..core.errors import InputError
from ..core.files import read_text, read_toml, shown
from ..core.goals import Goal
from ..core.schemas import Schema, format_schema, load_schema
from ..core.values import ABSENT, Json, fingerprint, keys_of, normalised, number_problem, same
from .hooks import find_hook
from .layout import Layout

SCHEMA_FILES = ("config.schema.json", "command.schema.json", "state.schema.json")

DEFAULT_CASES = 2000
"""The games that `certify` plays where neither the suite nor `vectors` has chosen a number."""


@dataclass(frozen=True)
class Settings:
    """The contents of `suite.toml`; docs/suites.md says what each means."""

    fractions: bool = False
    rules: Rules = EXACT
    cases: int | None = None
    commands: int = 40
    checksum: tuple[str, ...] = ()
    log: str = ""
    layout: Layout | None = None
    generated: int = 64
    search: int | None = None
    setup_only: bool = False
    whole_moves: bool = True
    """Whether a list of moves has every legal one, so that two lists can be compared."""
    goals: tuple[Goal, ...] = ()


@dataclass(frozen=True, eq=False)
class Suite:
    """One deterministic state machine, as its folder describes it. Each file is read when first needed."""

    folder: Path
    vector_folder: Path
    reference: str
    """The name of the implementation that the others are compared with in this run."""
    read_only: bool = False
    included: bool = False
    """Whether it came from the built-in project, by `include`."""
    known_differences: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each implementation, the paths at which it is known to differ, and why."""
    replayers: frozenset[str] = frozenset()
    """The implementations that replay the reference's chance."""

    @property
    def name(self) -> str:
        """The name of its folder."""
        return self.folder.name

    @cached_property
    def config(self) -> Schema:
        """The schema of its configs."""
        return load_schema(self.folder / "config.schema.json")

    @cached_property
    def command(self) -> Schema:
        """The schema of its commands."""
        return load_schema(self.folder / "command.schema.json")

    @cached_property
    def state(self) -> Schema:
        """The schema of its states."""
        return load_schema(self.folder / "state.schema.json")

    @cached_property
    def seed(self) -> Schema:
        """The schema of its seeds."""
        path = self.folder / "seed.schema.json"
        return load_schema(path) if path.exists() else format_schema("seed")

    @cached_property
    def only_seed(self) -> Json:
        """The one seed of a suite that does not use it, otherwise `ABSENT`."""
        for schema in (node.keywords for node in self.seed.root.with_conjuncts):
            if "const" in schema:
                return schema["const"]
            if len(schema.get("enum", ())) == 1:
                return schema["enum"][0]
            if "minimum" in schema and schema["minimum"] == schema.get("maximum"):
                return normalised(schema["minimum"])
        return ABSENT

    @cached_property
    def settings(self) -> Settings:
        """The settings in `suite.toml`, or the defaults."""
        path = self.folder / "suite.toml"
        if not path.exists():
            return Settings()
        fields = read_toml(path)
        format_schema("suite").require(fields, shown(path), "docs/suites.md lists the settings.")
        fractions = fields.get("numbers") == "binary64"
        log = fields.get("log", "")
        return Settings(
            log=log,
            checksum=keys_of(fields.get("checksum", "")),
            layout=Layout.from_settings(fields["recordings"]) if "recordings" in fields else None,
            fractions=fractions,
            rules=Rules(
                ignore=(*fields.get("ignore", ()), *filter(None, [log])),
                tolerance=fields.get("tolerance", {}),
                unordered=tuple(fields.get("unordered", ())),
                doubles=fractions,
            ),
            whole_moves=fields.get("moves") != "sample",
            setup_only=fields.get("setup-only", False),
            goals=tuple(Goal.from_table(*pair) for pair in fields.get("goals", {}).items()),
            **{
                name: value for name, value in fields.get("fuzz", {}).items() if name in ("cases", "commands")
            },
            **fields.get("vectors", {}),
        )

    @cached_property
    def hash(self) -> str:
        """A hash of the schemas, and of the settings that change what a state means."""
        schemas = [schema.hash for schema in (self.config, self.command, self.state, self.seed)]
        ignored = [list(keys_of(path)) for path in self.settings.rules.ignore]
        return f"sha256:{fingerprint([schemas, self.settings.fractions, ignored])}"

    @cached_property
    def hooks_hash(self) -> str:
        """A hash of the Python files in the suite's folder."""
        return fingerprint([read_text(path) for path in sorted(self.folder.rglob("*.py"))])

    @cached_property
    def invariants(self) -> Callable[..., Any] | None:
        """The `check` of its `invariants.py`, if it has one."""
        return self.hook("invariants", "check")

    @cached_property
    def _moves_hook(self) -> Callable[..., Any] | None:
        return self.hook("moves", "moves")

    def moves(self, config: Json, state: Json) -> list[Json] | None:
        """What `moves.py` lists in a state, or `None` for a suite without one."""
        return self._moves_hook(config, state) if self._moves_hook else None

    def require_valid_move(self, command: Json) -> None:
        """Refuse a listed move that breaks the command schema."""
        hint = f"Mend the engine's `moves`, the suite's moves.py, or {shown(self.command.path)}."
        self.command.require(
            command, f"{self.name} has an invalid command among its moves, {command!r:.100}", hint
        )

    def hook(self, file: str, function: str) -> Callable[..., Any] | None:
        """A function of one of its hook files, if it has that."""
        return find_hook(self.folder, file, function)

    def comparable(self, state: Json) -> Json:
        """A state without the paths that this suite ignores."""
        return self.settings.rules.comparable(state)

    def led_by(self, name: str) -> "Suite":
        """The suite with another implementation as its reference."""
        return self if name == self.reference else replace(self, reference=name)

    def rules_for(self, name: str) -> Rules:
        """What counts as equal when the implementation of this name is compared with the reference."""
        return self._rules.get(name) or self._rules[self.reference]

    @cached_property
    def _rules(self) -> dict[str, Rules]:
        names = (self.reference, *self.known_differences)
        return {name: replace(self.settings.rules, known=tuple(self.known_paths(name))) for name in names}

    def known_paths(self, name: str) -> dict[str, str]:
        """Where an implementation is known to differ, and why. A run's reference may have its own."""
        return {**self.known_differences.get(self.reference, {}), **self.known_differences.get(name, {})}

    def may_restore(self, name: str, saver: str) -> bool:
        """Whether the implementation `name` is asked to restore the states of `saver`.

        It is not if either has a known difference, or if the saver replays chance and so keeps no generator.
        """
        differ = self.known_differences.get(name) or self.known_differences.get(saver)
        return name == saver or not (differ or saver in self.replayers)

    def require_valid(self, case: Case, source: str, allowed: Sequence[Case] = ()) -> None:
        """Refuse a case that breaks the schemas, naming `source`. Any part of an `allowed` case may."""
        if not any(same(case.config, other.config) for other in allowed):
            self.config.require(case.config, source, at="/config")
        if not any(same(case.seed, other.seed) for other in allowed):
            self.seed.require(case.seed, source, at="/seed")
        checked = {repr(command) for other in allowed for command in other.commands}
        for index, command in enumerate(case.commands):
            if (text := repr(command)) not in checked:
                self.command.require(command, source, at=f"/commands/{index}")
                checked.add(text)
        problem = number_problem(case.to_json(), fractions=True, doubles=self.settings.fractions)
        if problem and not allowed:  # A suite may list a number that is too large, to see it refused.
            raise InputError(f"{source}: at {problem[0]}: {problem[1]}")

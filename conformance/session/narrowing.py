"""Narrows a run with `--where` or `--vectors-only`, and records what that leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

from ..core.account import Excuses, Omission
from ..core.errors import InputError
from ..core.schemas import Schema
from ..core.values import ABSENT, Json, compact, lookup, pointer, walk
from ..core.where import Where
from ..corpus.store import read_vectors
from ..project.suite import Suite
from ..render.wording import first_few

_SHOWN_VALUES, _SHOWN_FIELDS = 8, 20  # Enough for a hint of one or two lines.
_OPTIONS = {"configs": "--where", "checks": "--vectors-only"}


@dataclass(frozen=True, eq=False)
class _NarrowedSchema(Schema):
    """A config schema that admits only the configs that meet `where`."""

    where: Where

    def admits(self, value: Json) -> bool:
        return self.where.holds(value) and super().admits(value)


@dataclass(frozen=True, eq=False)
class _NarrowedSuite(Suite):
    """A suite whose config schema is narrowed, which keeps the search and the shrinker within `where`."""

    where: Where = field(default_factory=Where)

    @cached_property
    def config(self) -> Schema:
        whole = super().config
        return _NarrowedSchema(whole.path, whole.documents, whole.root, self.where)


def narrowed(suites: Sequence[Suite], where: Where) -> list[Suite]:
    """The suites that have a vector with such a config, each admitting no other config. There must be one."""
    if not where:
        return list(suites)
    configs = {suite.name: [vector.case.config for vector in read_vectors(suite)] for suite in suites}
    kept = [suite for suite in suites if any(map(where.holds, configs[suite.name]))]
    if not kept:
        every = [config for some in configs.values() for config in some]
        hint = " ".join(_values_at(path, every) for path in where.wanted)
        raise InputError(f"no vector has a config with {where}, so nothing would be checked", hint)
    return [
        _NarrowedSuite(**{part.name: getattr(suite, part.name) for part in fields(suite)}, where=where)
        for suite in kept
    ]


def _values_at(path: str, configs: Sequence[Json]) -> str:
    values = sorted({compact(value)[:40] for one in configs if (value := lookup(one, path)) is not ABSENT})
    return f"At {path} the vectors have {first_few(values, _SHOWN_VALUES) or 'nothing'}."


def require_config_fields(suites: Sequence[Suite], paths: Sequence[str]) -> None:
    """Refuse a JSON Pointer of `--by` that leads nowhere in any vector's config."""
    configs = [vector.case.config for suite in suites for vector in read_vectors(suite)] if paths else []
    for path in paths if configs else ():
        if not path.startswith("/") or all(lookup(config, path) is ABSENT for config in configs):
            known = {keys for config in configs for keys, _ in walk(config) if keys}
            names = [pointer(keys) for keys in sorted(known, key=lambda keys: (len(keys), pointer(keys)))]
            hint = f"They have {first_few(names, _SHOWN_FIELDS) or 'no fields'}."
            raise InputError(f"--by {path}: no vector's config has this field", hint)


def left_out(where: Where, dropped: Sequence[str], *, vectors_only: bool) -> Iterator[Omission]:
    """The omissions of a narrowed run. `dropped` are the suites that have no such config."""
    if where:
        none = f" No vector of {', '.join(dropped)} has one." if dropped else ""
        yield Omission("configs", str(where), f"Only configs with {where} were checked.{none}")
    if vectors_only:
        problem = "Only the stored vectors were run, and no failure is shrunk or explained."
        yield Omission("checks", "all but the vectors", problem)


def by_option(omissions: Sequence[Omission]) -> Excuses:
    """Excuses for the omissions of a narrowed run, whose reason is the option that caused each."""
    return {one.kind: {one.name: _OPTIONS[one.kind]} for one in omissions if one.kind in _OPTIONS}

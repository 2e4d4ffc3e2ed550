"""JSON Schemas: loading them without the network, and saying plainly where a value breaks one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from .errors import InputError
from .files import read_json, shown
from .values import Json, fingerprint, pointer

if TYPE_CHECKING:
    from referencing._core import Resolver

_PATTERN_HINT = r"Python's `re` must be able to read it: spell out a class such as \p{L} as ranges."
_PATTERN_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\$", re.DOTALL)


@cache
def compiled_pattern(pattern: str) -> re.Pattern[str]:
    """A pattern as JSON Schema means it: Python's `$` also matches before a last line feed."""
    strict = _PATTERN_TOKEN.sub(lambda token: r"\Z" if token[0] == "$" else token[0], pattern)
    return re.compile(strict, re.ASCII)


def _pattern(validator: Validator, pattern: str, instance: Json, schema: Json) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not compiled_pattern(pattern).search(instance):
        yield ValidationError(f"{instance!r} does not match {pattern!r}")


_Validator: Any = validators.extend(Draft202012Validator, {"pattern": _pattern})  # type: ignore[no-untyped-call]


@dataclass(frozen=True, eq=False)
class Schema:
    """A schema file, with every file that it refers to."""

    path: Path
    documents: dict[str, Json]

    @property
    def contents(self) -> Json:
        return self.documents[self.path.as_uri()]

    @property
    def resolver(self) -> "Resolver[Json]":
        return self._registry.resolver(self.path.as_uri())

    @cached_property
    def _registry(self) -> Registry[Json]:
        resources = ((uri, DRAFT202012.create_resource(schema)) for uri, schema in self.documents.items())
        return Registry().with_resources(resources).crawl()

    @cached_property
    def _validator(self) -> Validator:
        validator: Validator = _Validator({"$ref": self.path.as_uri()}, registry=self._registry)
        return validator

    @cached_property
    def hash(self) -> str:
        return fingerprint(list(self.documents.values()))

    def admits(self, value: Json) -> bool:
        return self._validator.is_valid(value)

    def problem(self, value: Json) -> tuple[str, str] | None:
        """Where a value breaks this schema, as a JSON Pointer, and how."""
        try:
            error = best_match(self._validator.iter_errors(value))
        except RecursionError:
            raise InputError(f"{shown(self.path)}: a $ref leads back to itself without end") from None
        return None if error is None else (pointer(error.absolute_path), _explained(error))

    def require(self, value: Json, source: str, hint: str = "", at: str = "") -> None:
        """Raise an error that names `source` unless the value, found there `at` a JSON Pointer, is valid."""
        if problem := self.problem(value):
            place = at + problem[0]
            where = f"{source}: at {place}" if place else source
            raise InputError(f"{where}: {problem[1]}", hint or f"The schema is {shown(self.path)}.")


def _explained(error: ValidationError) -> str:
    schema: Json = error.schema
    if error.validator == "additionalProperties" and isinstance(error.instance, dict):
        known = schema.get("properties", {})
        for key in sorted(error.instance.keys() - known.keys()):
            if nearest := get_close_matches(key, known, n=1):
                return f"unknown key {key!r}; did you mean {nearest[0]!r}?"
    message = error.message
    return message if len(message) <= 240 else f"{message[:100]} ... {message[-130:]}"


def load_schema(path: Path, *, trusted: bool = False) -> Schema:
    """Read a schema and the files that it refers to. One that is not `trusted` is checked as a schema."""
    path = path.resolve()
    documents: dict[str, Json] = {}

    def retrieve(uri: str) -> Resource[Json]:
        if not uri.startswith("file:///"):
            raise InputError("it is not a file on this machine, and nothing is ever fetched")
        if uri not in documents:
            documents[uri] = _read_schema(Path(url2pathname(urlsplit(uri).path)), trusted)
        return DRAFT202012.create_resource(documents[uri])

    registry: Registry[Json] = Registry(retrieve=retrieve)  # type: ignore[call-arg]
    root = retrieve(path.as_uri())
    resolver = registry.with_resource(path.as_uri(), root).resolver(path.as_uri())
    _resolve_references(root, resolver, path, seen=set())
    return Schema(path, documents)


def _read_schema(path: Path, trusted: bool) -> Json:
    schema = read_json(path)
    if not trusted:
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            place = pointer(error.absolute_path) or "the top"
            pattern = error.validator_value == "regex"
            hint = _PATTERN_HINT if pattern else "Use JSON Schema 2020-12."
            raise InputError(f"{shown(path)}: at {place}: {error.message}", hint) from None
    if isinstance(schema, dict):
        # With `$schema`, jsonschema would swap in its own validator for ours; with `$id`, relative
        # references would leave the folder.
        schema = {key: value for key, value in schema.items() if key not in ("$schema", "$id")}
    return schema


def _resolve_references(
    resource: Resource[Json], resolver: "Resolver[Json]", path: Path, seen: set[int]
) -> None:
    """Follow every `$ref` now, so that a broken one is found before a value happens to reach it."""
    schema = resource.contents
    if not isinstance(schema, dict) or id(schema) in seen:
        return
    seen.add(id(schema))
    if "$ref" in schema:
        try:
            target = resolver.lookup(schema["$ref"])
        except Unresolvable as error:
            cause: BaseException | None = error
            while cause and not isinstance(cause, InputError):
                cause = cause.__cause__
            reason = cause.message if isinstance(cause, InputError) else "nothing is there"
            hint = "Point it within the file, or to another schema file by relative path."
            raise InputError(
                f"{shown(path)}: the $ref {schema['$ref']!r} does not resolve: {reason}", hint
            ) from None
        _resolve_references(DRAFT202012.create_resource(target.contents), target.resolver, path, seen)
    for part in resource.subresources():
        _resolve_references(part, resolver.in_subresource(part), path, seen)


def builtin_root() -> Path:
    """The installed copy of this repository's project or, in an editable install, the checkout itself."""
    package = Path(__file__).resolve().parents[1]
    return package / "builtin" if (package / "builtin").is_dir() else package.parent


@cache
def format_schema(name: str) -> Schema:
    """The schema of one of the harness's own formats, such as `case` or `report`."""
    return load_schema(builtin_root() / "spec" / f"{name}.schema.json", trusted=True)

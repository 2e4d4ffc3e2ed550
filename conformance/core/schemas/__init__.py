"""Loads JSON Schemas without the network, and checks values against them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

import jsonschema_rs
from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012
from regress import RegressError

from ..errors import InputError
from ..files import read_json, shown
from ..values import Json, fingerprint, pointer
from .checking import Checker
from .dialects import upgraded
from .explaining import Explainer
from .nodes import Node
from .regexes import matcher

_PATTERNS = FormatChecker(formats=())
_PATTERNS.checks("regex", raises=RegressError)(lambda text: not isinstance(text, str) or bool(matcher(text)))


@dataclass(frozen=True, eq=False)
class Schema:
    """A schema file, with every file that it refers to."""

    path: Path
    documents: dict[str, Json]
    """Each file as it was written, by its URI."""
    root: Node

    @classmethod
    def anything(cls, path: Path) -> Self:
        """A schema that admits every value, in place of a file that has not been written yet."""
        return cls(path, {}, Node(True, Registry().resolver(), {}))

    @property
    def contents(self) -> Json:
        """The root file, rewritten as JSON Schema 2020-12."""
        return self.root.contents

    @cached_property
    def hash(self) -> str:
        """A hash of the files as they were written, apart from their `$schema` and `$id`."""
        unnamed = [
            {key: each[key] for key in each.keys() - {"$schema", "$id"}} if isinstance(each, dict) else each
            for each in self.documents.values()
        ]
        return fingerprint(unnamed)

    @cached_property
    def strict(self) -> Checker:
        """The checker behind `admits`, for testing a value against a part of the schema."""
        return Checker(strict=True)

    @cached_property
    def _plain(self) -> Checker:
        return Checker()

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.root, self._plain)

    def admits(self, value: Json) -> bool:
        """Whether the harness may send a value that it made up: it is valid, and keeps to each `format`."""
        return self.strict.admits(self.root, value)

    def are_valid(self, values: Sequence[Json]) -> bool:
        """Whether none of many values has a `problem`. It is quicker than asking about each."""
        return self._plain.admits(self.root, *values)

    def problem(self, value: Json) -> tuple[str, str] | None:
        """Where a value breaks this schema, as a JSON Pointer, and how. A `format` is no part of this."""
        if self._plain.admits(self.root, value):
            return None
        try:
            return self._explainer.problem(value)
        except RecursionError:
            return "", "is not valid, and nests too deeply to say where"

    def require(self, value: Json, source: str, hint: str = "", at: str = "") -> None:
        """Raise an error that names `source` unless the value, found there `at` a JSON Pointer, is valid."""
        if problem := self.problem(value):
            place = at + problem[0]
            where = f"{source}: at {place}" if place else source
            raise InputError(f"{where}: {problem[1]}", hint or f"The schema is {shown(self.path)}.")


def file_at(uri: str, root_uri: str) -> str:
    """The path of a schema. Only one that is on a Windows share may refer to a host, and only to its own."""
    address = urlsplit(uri)
    if address.scheme != "file" or address.netloc not in ("", urlsplit(root_uri).netloc):
        raise InputError("it is not a file on this machine, and nothing is ever fetched")
    return (address.netloc and f"//{address.netloc}") + url2pathname(address.path)


def load_schema(path: Path, *, trusted: bool = False) -> Schema:
    """Read a schema and the files that it refers to. One that is not `trusted` is checked as a schema."""
    path = path.resolve()
    documents: dict[str, Json] = {}

    @cache
    def retrieve(uri: str) -> Resource[Json]:
        file = Path(file_at(uri, path.as_uri()))
        documents[uri] = read_json(file)
        contents = upgraded(documents[uri], uri)
        if not trusted:
            _require_a_schema(contents, file)
        return DRAFT202012.create_resource(contents)

    registry: Registry[Json] = Registry(retrieve=retrieve)  # type: ignore[call-arg]
    resource = retrieve(path.as_uri())
    resolver = registry.with_resource(path.as_uri(), resource).crawl().resolver(path.as_uri())
    root = Node(resource.contents, resolver, {})
    nodes: set[Node] = set()
    _follow_references(root, path, nodes)
    schema = Schema(path, documents, root)
    try:
        TopologicalSorter({node: node.in_place for node in nodes}).prepare()
        schema._plain.tests(root)
    except CycleError:
        raise InputError(f"{shown(path)}: a $ref leads back to itself without end") from None
    except jsonschema_rs.ValidationError as error:
        hint = "A key of patternProperties is read as JavaScript reads it, with the `u` flag."
        raise InputError(f"{shown(path)}: {error.message}", hint) from None
    return schema


def _require_a_schema(schema: Json, path: Path) -> None:
    try:
        Draft202012Validator.check_schema(schema, format_checker=_PATTERNS)
    except SchemaError as error:
        place = pointer(error.absolute_path) or "the top"
        if error.validator_value == "regex":
            hint = f"A pattern is read as JavaScript reads it, which finds: {error.cause}."
        else:
            hint = "Use JSON Schema 2020-12, or name draft-07 or 2019-09 in $schema."
        raise InputError(f"{shown(path)}: at {place}: {error.message}", hint) from None


def _follow_references(node: Node, path: Path, seen: set[Node]) -> None:
    """Follow every `$ref` now, so that a broken one is found before a value happens to reach it."""
    if node in seen:
        return
    seen.add(node)
    for keyword in ("$ref", "$dynamicRef"):
        if keyword in node.keywords:
            _follow_references(_target(node, keyword, path), path, seen)
    # In a fixed order, which referencing does not keep: the hash lists the files as they were reached.
    for keyword in sorted(node.keywords):
        for part in DRAFT202012.subresources_of({keyword: node.keywords[keyword]}):
            _follow_references(node.child(part), path, seen)


def _target(node: Node, keyword: str, path: Path) -> Node:
    try:
        target = node.target(keyword)
        if isinstance(target.contents, dict | bool):
            return target
        reason = "what is there is not a schema"
    except (Unresolvable, ValueError) as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, InputError):
            cause = cause.__cause__
        reason = cause.message if isinstance(cause, InputError) else "nothing is there"
    hint = "Point it within the file, or to another schema file by relative path."
    raise InputError(
        f"{shown(path)}: the {keyword} {node.keywords[keyword]!r} does not resolve: {reason}", hint
    )


def builtin_root() -> Path:
    """The installed copy of this repository's project or, in an editable install, the checkout itself."""
    package = Path(__file__).resolve().parents[2]
    return package / "builtin" if (package / "builtin").is_dir() else package.parent


@cache
def format_schema(name: str) -> Schema:
    """The schema of one of the harness's own formats, such as `case` or `report`."""
    return load_schema(builtin_root() / "spec" / f"{name}.schema.json", trusted=True)

"""A schema as a graph of subschemas, with its references followed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from referencing.jsonschema import DRAFT202012

from ..values import Json

if TYPE_CHECKING:
    from referencing._core import Resolver


class Node:
    """A subschema. Each has one node, so that nodes can key caches and a recursion is a finite graph."""

    def __init__(self, contents: Json, resolver: Resolver[Json], known: dict[int, Node]) -> None:
        self.contents = contents
        self.keywords: dict[str, Json] = contents if isinstance(contents, dict) else {}
        self.resolver = resolver
        self._known = known
        known[id(contents)] = self

    def child(self, contents: Json) -> Node:
        """The node of a subschema of this one."""
        return self._known.get(id(contents)) or Node(
            contents, self.resolver.in_subresource(DRAFT202012.create_resource(contents)), self._known
        )

    def children(self, keyword: str) -> list[Node]:
        """The subschemas under a keyword that holds either one or a list."""
        found = self.keywords.get(keyword, [])
        return [self.child(each) for each in (found if isinstance(found, list) else [found])]

    def named(self, keyword: str) -> dict[str, Node]:
        """The subschemas under a keyword that names them, such as `properties`."""
        return {name: self.child(each) for name, each in self.keywords.get(keyword, {}).items()}

    def target(self, keyword: str) -> Node:
        """Where a reference leads."""
        found = self.resolver.lookup(self.keywords[keyword])
        return self._known.get(id(found.contents)) or Node(found.contents, found.resolver, self._known)

    @cached_property
    def references(self) -> list[Node]:
        """The schemas that this one refers to."""
        return [self.target(key) for key in ("$ref", "$dynamicRef") if key in self.keywords]

    @cached_property
    def conjuncts(self) -> list[Node]:
        """The schemas that always apply along with this one."""
        return self.children("allOf") + self.references

    @property
    def in_place(self) -> list[Node]:
        """All the schemas that may apply to the same value as this one, and not to a part of it."""
        keys = ("anyOf", "oneOf", "not", "if", "then", "else")
        dependent = self.named("dependentSchemas").values()
        return [*self.conjuncts, *dependent, *(child for key in keys for child in self.children(key))]

    @cached_property
    def alternatives(self) -> dict[str, list[Node]]:
        """The branches of its `anyOf` and of its `oneOf`."""
        return {key: self.children(key) for key in ("anyOf", "oneOf") if key in self.keywords}

    @cached_property
    def with_conjuncts(self) -> list[Node]:
        """This schema and, at any remove, all that always apply along with it."""
        nodes = [self]
        for node in nodes:
            nodes += [each for each in node.conjuncts if each not in nodes]
        return nodes

    @property
    def format(self) -> str | None:
        """The format, unless a pattern or a list of values says more exactly what is meant."""
        return None if self.keywords.keys() & {"pattern", "enum", "const"} else self.keywords.get("format")

    @property
    def discriminator(self) -> str | None:
        """The property that OpenAPI's keyword names. pydantic needs it even where it has a default."""
        stated = self.keywords.get("discriminator")
        name = stated.get("propertyName") if isinstance(stated, dict) and self.alternatives else None
        return name if isinstance(name, str) else None

    @cached_property
    def tags(self) -> dict[str, list[Json]]:
        """The properties that may only have listed values, with those values."""
        return {name: values for name, values in self._listed_properties() if values}

    def _listed_properties(self) -> Iterator[tuple[str, list[Json] | None]]:
        for node in self.with_conjuncts:
            for name, member in node.named("properties").items():
                for each in (part.keywords for part in member.with_conjuncts):
                    yield name, [each["const"]] if "const" in each else each.get("enum")


class Union:
    """The branches of an `anyOf` or `oneOf`, indexed by the property that best tells them apart."""

    def __init__(self, branches: list[Node]) -> None:
        self.branches = branches
        names = dict.fromkeys(name for branch in branches for name in branch.tags)
        self.tag = max(names, key=lambda name: len(self._words(name)), default="")
        self._untagged = [branch for branch in branches if self.tag not in branch.tags]
        self.by_tag = {
            word: [branch for branch in branches if word in branch.tags.get(self.tag, [word])]
            for word in self._words(self.tag)
        }

    def _words(self, name: str) -> dict[str, None]:
        values = (value for branch in self.branches for value in branch.tags.get(name, ()))
        return dict.fromkeys(value for value in values if isinstance(value, str))

    def candidates(self, value: Json) -> list[Node]:
        """The branches that a value's tag does not rule out."""
        word = value.get(self.tag) if isinstance(value, dict) else None
        return self.by_tag.get(word, self._untagged) if isinstance(word, str) else self.branches

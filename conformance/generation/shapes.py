"""Reduce a schema, with its references and alternatives, to one plain shape that a value can be built for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from jsonschema import Draft202012Validator
from referencing.jsonschema import DRAFT202012

from .patterns import matches

if TYPE_CHECKING:
    from referencing._core import Resolver

MAX_HEIGHT = 24

_VALIDATOR = Draft202012Validator(True)
_ALL_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_TYPE_HINTS = {
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
    "string": {"minLength", "maxLength", "pattern"},
    "array": {"items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"},
    "object": {"properties", "required", "additionalProperties", "patternProperties", "propertyNames"},
}
_CHECKED_AFTERWARDS = {"maxContains", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"}


class Node:
    """A subschema. Each has one node, so that nodes can key caches and a recursion is a finite graph."""

    def __init__(self, contents: Any, resolver: Resolver[Any], known: dict[int, Node]) -> None:
        self.contents = contents
        self.keywords: dict[str, Any] = contents if isinstance(contents, dict) else {}
        self._resolver = resolver
        self._known = known
        self._fits: dict[int, bool] = {}
        known[id(contents)] = self

    def child(self, contents: Any) -> Node:
        return self._known.get(id(contents)) or Node(
            contents, self._resolver.in_subresource(DRAFT202012.create_resource(contents)), self._known
        )

    def children(self, keyword: str) -> list[Node]:
        """The subschemas under a keyword that holds either one or a list."""
        found = self.keywords.get(keyword, [])
        return [self.child(each) for each in (found if isinstance(found, list) else [found])]

    def admits(self, value: Any) -> bool:
        return next(iter(_VALIDATOR.descend(value, self.contents, resolver=self._resolver)), None) is None

    @cached_property
    def conjuncts(self) -> list[Node]:
        """The schemas that always apply along with this one."""
        references = [self.keywords[key] for key in ("$ref", "$dynamicRef") if key in self.keywords]
        return self.children("allOf") + [
            self._known.get(id(target.contents)) or Node(target.contents, target.resolver, self._known)
            for target in map(self._resolver.lookup, references)
        ]

    @cached_property
    def alternatives(self) -> dict[str, list[Node]]:
        return {key: self.children(key) for key in ("anyOf", "oneOf") if key in self.keywords}

    @cached_property
    def height(self) -> int:
        """How many schemas deep the smallest value goes: the lowest alternative leads out of a recursion."""
        return next((height for height in range(MAX_HEIGHT) if self._fits_in(height)), MAX_HEIGHT)

    def _fits_in(self, height: int) -> bool:
        if height < 0 or self.contents is False:
            return False
        if height not in self._fits:
            self._fits[height] = all(
                any(node._fits_in(height - 1) for node in choices) for choices in self._needs()
            )
        return self._fits[height]

    def _needs(self) -> Iterator[list[Node]]:
        yield from self.alternatives.values()
        yield from ([node] for node in self.conjuncts)
        for name, contents in self.keywords.get("properties", {}).items():
            if name in self.keywords.get("required", ()):
                yield [self.child(contents)]
        items = self.children("prefixItems") + self.children("items")
        yield from ([node] for node in items[: int(self.keywords.get("minItems", 0))])


@dataclass
class Choice:
    """One way through the alternatives: the schemas that a value must meet, and those that it must not."""

    met: list[Node] = field(default_factory=list)
    unmet: list[Node] = field(default_factory=list)


def choose(nodes: Sequence[Node], random: Random, *, lowest: bool, holds: Callable[[Node], bool]) -> Choice:
    """`lowest` keeps to the alternatives with the smallest values, and `holds` decides each `if`."""
    choice = Choice()
    pending = list(nodes)
    for node in pending:
        if node in choice.met:
            continue
        choice.met.append(node)
        pending += node.conjuncts
        choice.unmet += node.children("not")
        for keyword, branches in node.alternatives.items():
            limit = min(branch.height for branch in branches) if lowest else None
            taken = random.choice([each for each in branches if limit is None or each.height == limit])
            pending.append(taken)
            if keyword == "oneOf":
                choice.unmet += [branch for branch in branches if branch is not taken]
        for condition in node.children("if"):
            if holds(condition):
                pending += [condition, *node.children("then")]
            else:
                pending += node.children("else")
                choice.unmet.append(condition)
    return choice


class Shape:
    """What several schemas demand together, leaving aside their references and alternatives."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes

    def stated(self, keyword: str) -> list[Any]:
        return [node.keywords[keyword] for node in self._nodes if keyword in node.keywords]

    def schemas(self, keyword: str) -> list[Node]:
        return [child for node in self._nodes for child in node.children(keyword)]

    def size(self, of: str) -> tuple[int, float]:
        """The least and the greatest `Length`, or number of `Items` or `Properties`."""
        return int(max(self.stated(f"min{of}"), default=0)), min(self.stated(f"max{of}"), default=math.inf)

    @cached_property
    def listed(self) -> list[Any] | None:
        """Every admitted value, where `const` or `enum` lists them."""
        lists = [[value] for value in self.stated("const")] + self.stated("enum")
        if not lists:
            return None
        return [value for value in lists[0] if all(node.admits(value) for node in self._nodes)]

    @cached_property
    def typed(self) -> bool:
        return bool(self.stated("type"))

    @cached_property
    def types(self) -> list[str]:
        if any(node.contents is False for node in self._nodes):
            return []
        if not self.typed:
            used = {keyword for node in self._nodes for keyword in node.keywords}
            return [name for name, hints in _TYPE_HINTS.items() if hints & used] or list(_ALL_TYPES)
        types = list(_ALL_TYPES)
        for stated in self.stated("type"):
            names = [stated] if isinstance(stated, str) else stated
            types = [name for name in types if name in names or (name == "integer" and "number" in names)]
        return [name for name in types if name != "integer" or "number" not in types]

    @cached_property
    def doubtful(self) -> list[Node]:
        """The schemas that a value built for this shape may yet break."""
        return [
            node
            for node in self._nodes
            if _CHECKED_AFTERWARDS & node.keywords.keys() or node.keywords.get("multipleOf", 1) % 1
        ]

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest number, both admitted."""
        lows = [math.nextafter(bound, math.inf) for bound in self.stated("exclusiveMinimum")]
        highs = [math.nextafter(bound, -math.inf) for bound in self.stated("exclusiveMaximum")]
        return (
            max(lows + self.stated("minimum"), default=-math.inf),
            min(highs + self.stated("maximum"), default=math.inf),
        )

    def unit(self, *, whole: bool) -> int | Fraction | None:
        """What every number must be a multiple of."""
        units = [Fraction(str(unit)) for unit in self.stated("multipleOf")]
        if not units:
            return 1 if whole else None
        numerator = math.lcm(*(unit.numerator for unit in units))
        return numerator if whole else Fraction(numerator, math.gcd(*(unit.denominator for unit in units)))

    def item(self, index: int) -> list[Node]:
        return [
            child
            for node in self._nodes
            for child in node.children("prefixItems")[index : index + 1] or node.children("items")
        ]

    @cached_property
    def contained(self) -> list[Node]:
        """A schema for each item that `contains` demands."""
        return [
            child
            for node in self._nodes
            for child in node.children("contains") * int(node.keywords.get("minContains", 1))
        ]

    def member(self, name: str) -> list[Node]:
        found = []
        for node in self._nodes:
            patterns = node.keywords.get("patternProperties", {})
            described = [contents for pattern, contents in patterns.items() if matches(pattern, name)]
            if name in node.keywords.get("properties", ()):
                described.append(node.keywords["properties"][name])
            found += [node.child(each) for each in described] or node.children("additionalProperties")
        return found

    def names(self, keyword: str) -> list[str]:
        return list(dict.fromkeys(name for names in self.stated(keyword) for name in names))

    @cached_property
    def name_schemas(self) -> list[Node]:
        """A schema for each family of property names that is described without being listed."""
        families: list[dict[str, str]] = [{"pattern": each} for each in self.names("patternProperties")]
        additional = self.stated("additionalProperties")
        described = any(isinstance(each, dict) for each in additional) or self.stated("propertyNames")
        free = not families and not self.stated("properties")
        if False not in additional and (described or free or self.size("Properties")[0] > len(self.known)):
            families.append({})
        return [self._nodes[0].child({"type": "string", **family}) for family in families]

    @cached_property
    def known(self) -> list[str]:
        return list(dict.fromkeys(self.names("properties") + self.names("required")))

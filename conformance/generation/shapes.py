"""Reduce a schema, with its references and alternatives, to one plain shape that a value can be built for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from ..core.schemas import Schema
from ..core.schemas.formats import INTEGER_RANGES
from ..core.schemas.nodes import Node
from ..core.schemas.regexes import matches

MAX_HEIGHT = 24  # A schema that needs more levels is taken to recur without end.

_ALL_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_TYPE_HINTS = {
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
    "string": {"minLength", "maxLength", "pattern"},
    "array": {"items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"},
    "object": {"properties", "required", "additionalProperties", "patternProperties", "propertyNames"},
}
_CHECKED_AFTERWARDS = {"maxContains", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"}


@cache
def height(node: Node) -> int:
    """How many schemas deep the smallest value goes: the lowest alternative leads out of a recursion."""
    return next((room for room in range(MAX_HEIGHT) if _fits_in(node, room)), MAX_HEIGHT)


@cache
def _fits_in(node: Node, room: int) -> bool:
    if room < 0 or node.contents is False:
        return False
    return all(any(_fits_in(each, room - 1) for each in choices) for choices in _needs(node))


def _needs(node: Node) -> Iterator[list[Node]]:
    yield from node.alternatives.values()
    yield from ([each] for each in node.conjuncts)
    required = node.keywords.get("required", ())
    yield from ([member] for name, member in node.named("properties").items() if name in required)
    items = node.children("prefixItems") + node.children("items")
    yield from ([each] for each in items[: int(node.keywords.get("minItems", 0))])


@dataclass
class Choice:
    """One way through the alternatives: the schemas that a value must meet, and those that it must not."""

    met: list[Node] = field(default_factory=list)
    unmet: list[Node] = field(default_factory=list)


def choose(
    nodes: Sequence[Node], take: Callable[[list[Node]], Node], holds: Callable[[Node], bool]
) -> Choice:
    """Take one way through the alternatives. `take` picks a union's branch, and `holds` decides an `if`."""
    choice = Choice()
    pending = list(nodes)
    for node in pending:
        if node in choice.met:
            continue
        choice.met.append(node)
        pending += node.conjuncts
        choice.unmet += node.children("not")
        for keyword, branches in node.alternatives.items():
            taken = take(branches)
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


def every_choice(nodes: Sequence[Node]) -> Iterator[Choice]:
    """Each way through the alternatives, found by making the same decisions again up to the last open one."""
    pending: list[list[int]] = [[]]
    planned: list[int] = []
    made: list[int] = []

    def decide(options: int) -> int:
        if len(made) < len(planned):
            made.append(planned[len(made)])
        else:
            pending.extend([*made, other] for other in reversed(range(1, options)))
            made.append(0)
        return made[-1]

    while pending:
        planned, made = pending.pop(), []
        yield choose(nodes, lambda branches: branches[decide(len(branches))], lambda _: decide(2) == 0)


class Shape:
    """What several schemas demand together, leaving aside their references and alternatives."""

    def __init__(self, nodes: Sequence[Node], schema: Schema) -> None:
        self._nodes = nodes
        self._admits = schema.strict.admits

    def stated(self, keyword: str) -> list[Any]:
        """Each value that the schemas give a keyword."""
        return [node.keywords[keyword] for node in self._nodes if keyword in node.keywords]

    def schemas(self, keyword: str) -> list[Node]:
        """Each subschema that the schemas have under a keyword."""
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
        return self._admitted(lists[0])

    @cached_property
    def suggested(self) -> list[Any]:
        """The `examples` and `default` that are valid: the author's word on what the rules accept."""
        examples = [value for values in self.stated("examples") for value in values]
        return self._admitted(examples + self.stated("default"))

    def _admitted(self, values: list[Any]) -> list[Any]:
        return [value for value in values if all(self._admits(node, value) for node in self._nodes)]

    @cached_property
    def formats(self) -> list[str]:
        """Each `format` that the schemas name."""
        return [node.format for node in self._nodes if node.format]

    @cached_property
    def typed(self) -> bool:
        """Whether any of the schemas names a `type`."""
        return bool(self.stated("type"))

    @cached_property
    def types(self) -> list[str]:
        """The JSON types that all the schemas admit or, if none is named, that their keywords suggest."""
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
        widths = [INTEGER_RANGES[name] for name in self.formats if name in INTEGER_RANGES]
        lows += [least for least, _ in widths]
        highs += [most for _, most in widths]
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
        """The schemas that a list's item at this index must meet."""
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
        """The schemas that an object's property of this name must meet."""
        found = []
        for node in self._nodes:
            patterns = node.keywords.get("patternProperties", {})
            described = [contents for pattern, contents in patterns.items() if matches(pattern, name)]
            if name in node.keywords.get("properties", ()):
                described.append(node.keywords["properties"][name])
            found += [node.child(each) for each in described] or node.children("additionalProperties")
        return found

    def names(self, keyword: str) -> list[str]:
        """The names that are listed under a keyword such as `required`, each once."""
        return list(dict.fromkeys(name for names in self.stated(keyword) for name in names))

    @cached_property
    def name_schemas(self) -> list[Node]:
        """A schema for each family of property names that is described without being listed."""
        families: list[dict[str, str]] = [{"pattern": each} for each in self.names("patternProperties")]
        additional = self.stated("additionalProperties")
        described = any(isinstance(each, dict) for each in additional) or self.stated("propertyNames")
        free = not families and not self.stated("properties")
        closed = False in additional or False in self.stated("unevaluatedProperties")
        if not closed and (described or free or self.size("Properties")[0] > len(self.known)):
            families.append({})
        return [self._nodes[0].child({"type": "string", **family}) for family in families]

    @cached_property
    def known(self) -> list[str]:
        """The properties that are described or required."""
        return list(dict.fromkeys(self.names("properties") + self.required))

    @cached_property
    def required(self) -> list[str]:
        """The properties that an object must have."""
        tags = [node.discriminator for node in self._nodes if node.discriminator]
        return list(dict.fromkeys(self.names("required") + tags))

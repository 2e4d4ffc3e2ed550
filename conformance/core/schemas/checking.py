"""Decides whether a value is valid, with jsonschema-rs. The search asks this of nearly every command."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import jsonschema_rs

from ..values import MAX_INTEGER, Json, as_double, double_spellings
from .formats import INTEGER_RANGES, keeps_to
from .nodes import Node
from .regexes import matches, matches_in_either_dialect

Test = Callable[[Json], bool]

_WIDEST: dict[str, Callable[[Sequence[float]], float]] = {"minimum": min, "maximum": max}
_HOLD_VALUES = {
    *("type", "const", "enum", "required", "dependentRequired", "uniqueItems"),
    *("exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *(end + size for end in ("min", "max") for size in ("Length", "Items", "Properties", "Contains")),
}
_HOLD_A_SCHEMA = {
    *("not", "if", "then", "else", "items", "contains", "unevaluatedItems"),
    *("additionalProperties", "propertyNames", "unevaluatedProperties"),
}
_LIST_SCHEMAS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_NAME_SCHEMAS = {"properties", "patternProperties", "dependentSchemas"}


class Checker:
    """Tests values against any node of one schema.

    A `strict` one is for values that the harness makes up. It also holds them to `format` and
    `discriminator`, and reads a `pattern` in one dialect only.
    """

    def __init__(self, *, strict: bool = False) -> None:
        self._strict = strict
        self._tests: dict[Node, list[Test]] = {}

    def admits(self, node: Node, *values: Json) -> bool:
        """Whether each value is valid. One that is not JSON, such as a date from a TOML file, is not."""
        tests = self.tests(node)
        try:
            return all(all(map(test, values)) for test in tests)
        except ValueError:
            return False

    def tests(self, node: Node) -> list[Test]:
        """The compiled validators of a node. A stricter reading alone would let more through under `not`."""
        if node not in self._tests:
            self._tests[node] = [_compiled(node, strict) for strict in {False, self._strict}]
        return self._tests[node]


def _compiled(root: Node, strict: bool) -> Test:
    """A validator for a copy of the schema in which every reference is local, so none can be fetched.

    Each test of a text is registered as a `format`, because Ctrl-C would be lost in a custom keyword.
    """
    targets = [root]
    formats: dict[str, Test] = {}

    def reference(node: Node) -> Json:
        if node not in targets:
            targets.append(node)
        return {"$ref": f"#/$defs/{targets.index(node)}"}

    def text_test(test: Callable[[str, str], bool], argument: str) -> Json:
        formats[name := str(len(formats))] = partial(test, argument)
        return {"format": name}

    def further_demands(node: Node) -> Iterator[Json]:
        yield from map(reference, node.references)
        if "pattern" in node.keywords:
            yield text_test(matches if strict else matches_in_either_dialect, node.keywords["pattern"])
        if strict and node.format:
            yield text_test(keeps_to, node.format)
            yield dict(zip(("minimum", "maximum"), INTEGER_RANGES.get(node.format, ()), strict=False))
        if strict and node.discriminator:
            yield {"required": [node.discriminator]}

    def copy(node: Node) -> Json:
        if isinstance(node.contents, bool):
            return node.contents
        keywords, keys = node.keywords, node.keywords.keys()
        schema = {key: keywords[key] for key in keys & _HOLD_VALUES}
        schema |= {key: _WIDEST[key](_spellings(keywords[key])) for key in keys & _WIDEST.keys()}
        schema |= {key: copy(node.child(keywords[key])) for key in keys & _HOLD_A_SCHEMA}
        schema |= {key: list(map(copy, node.children(key))) for key in keys & _LIST_SCHEMAS}
        for key in keys & _NAME_SCHEMAS:
            schema[key] = {name: copy(member) for name, member in node.named(key).items()}
        for demand in further_demands(node):
            schema.setdefault("allOf", []).append(demand)
        return schema

    definitions = {str(index): copy(node) for index, node in enumerate(targets)}  # The list grows meanwhile.
    return jsonschema_rs.Draft202012Validator(
        {"$defs": definitions, **reference(root)}, formats=formats, validate_formats=True, offline=True
    ).is_valid


def _spellings(bound: float) -> Sequence[float]:
    """A bound and, past 2^53, the other integers that stand for the same double."""
    return (
        double_spellings(bound) if abs(bound) > MAX_INTEGER and type(as_double(bound)) is float else [bound]
    )

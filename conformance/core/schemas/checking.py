"""Whether a value keeps to a schema, quickly: the fuzzer asks this of nearly every command that it makes up.

Each subschema becomes a function the first time that a value reaches it. The keywords that exporters write
are tested here, and the rest go to jsonschema, which also explains every refusal.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.protocols import Validator

from ..values import Json, same
from .formats import keeps_to
from .nodes import Node, Union
from .regexes import matches, python_reading

Verdicts: TypeAlias = dict[tuple[Node, int], bool]
"""What each branch of a union has said of each part of a value, so that it is never asked twice."""
Test: TypeAlias = Callable[[Json, Verdicts], bool]

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
_BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_SIZED: dict[str, type[str | list[Json] | dict[str, Json]]] = {
    "Length": str,
    "Items": list,
    "Properties": dict,
}
_LEFT_TO_JSONSCHEMA = {
    *("if", "then", "else", "contains", "minContains", "maxContains", "uniqueItems"),
    *("dependentRequired", "dependentSchemas"),
}
_NEED_THE_WHOLE_SCHEMA = {"unevaluatedItems", "unevaluatedProperties"}


class Checker:
    """Tests values against the nodes of one schema.

    A `strict` one is for values that the harness makes up, and also holds them to `format` and
    `discriminator`. The other is for values that were written or stored earlier, and also lets a pattern
    match as Python reads it, in which `.` and `\\S` take a few more characters.
    """

    def __init__(self, root: Node, *, strict: bool) -> None:
        self._root = root
        self._strict = strict
        self._tests: dict[Node, Test] = {}

    def admits(self, node: Node, value: Json) -> bool:
        return self._test(node)(value, {})

    def errors(self, node: Node, value: Json) -> Iterator[ValidationError]:
        errors: Iterator[ValidationError] = self._validator.descend(
            value, node.contents, resolver=node.resolver
        )
        return errors

    def _test(self, node: Node) -> Test:
        if node not in self._tests:
            tests: list[Test] | None = None

            def test(value: Json, verdicts: Verdicts) -> bool:
                nonlocal tests
                if tests is None:
                    tests = list(self._keyword_tests(node))
                for each in tests:  # noqa: SIM110 (a generator would take as long as the tests)
                    if not each(value, verdicts):
                        return False
                return True

            self._tests[node] = test
        return self._tests[node]

    def _keyword_tests(self, node: Node) -> Iterator[Test]:
        """The cheap ones come first."""
        keywords = node.keywords
        if node.contents is False:
            yield lambda value, _: False
        yield from _plain_tests(keywords)
        if "pattern" in keywords:
            yield lambda value, _: not isinstance(value, str) or self._matches(keywords["pattern"], value)
        if self._strict and (form := node.format):
            yield lambda value, _: keeps_to(form, value)
        if self._strict and (tag := node.discriminator):
            yield lambda value, _: not isinstance(value, dict) or tag in value
        if keywords.keys() & {"properties", "patternProperties", "additionalProperties", "propertyNames"}:
            yield self._members_test(node)
        if keywords.keys() & {"prefixItems", "items"}:
            yield self._items_test(node)
        yield from map(self._test, node.conjuncts)
        yield from (self._union_test(node, keyword) for keyword in node.alternatives)
        if "not" in keywords:
            forbidden = self._test(node.child(keywords["not"]))
            yield lambda value, verdicts: not forbidden(value, verdicts)
        whole = keywords.keys() & _NEED_THE_WHOLE_SCHEMA
        if (
            rest := keywords
            if whole
            else {key: keywords[key] for key in keywords.keys() & _LEFT_TO_JSONSCHEMA}
        ):
            remainder = node if whole else Node(rest, node.resolver, {})
            yield lambda value, _: next(self.errors(remainder, value), None) is None

    def _matches(self, pattern: str, text: str) -> bool:
        if matches(pattern, text):
            return True
        python = None if self._strict else python_reading(pattern)
        return python is not None and python.search(text) is not None

    def _members_test(self, node: Node) -> Test:
        properties = {name: self._test(member) for name, member in node.named("properties").items()}
        families = [(key, self._test(member)) for key, member in node.named("patternProperties").items()]
        others = list(map(self._test, node.children("additionalProperties")))
        names = list(map(self._test, node.children("propertyNames")))

        def test(value: Json, verdicts: Verdicts) -> bool:
            for name, member in value.items() if isinstance(value, dict) else ():
                own = properties.get(name)
                if own and not own(member, verdicts):
                    return False
                if families or names or not own:
                    shared = [each for pattern, each in families if self._matches(pattern, name)]
                    if not all(each(member, verdicts) for each in (shared if shared or own else others)):
                        return False
                    if not all(each(name, verdicts) for each in names):
                        return False
            return True

        return test

    def _items_test(self, node: Node) -> Test:
        prefix = list(map(self._test, node.children("prefixItems")))
        rest = self._test(node.child(node.keywords.get("items", True)))
        return lambda value, verdicts: (
            not isinstance(value, list)
            or all((prefix[i] if i < len(prefix) else rest)(item, verdicts) for i, item in enumerate(value))
        )

    def _union_test(self, node: Node, keyword: str) -> Test:
        union = Union(node.alternatives[keyword])
        tests = {branch: self._test(branch) for branch in union.branches}

        def passes(branch: Node, value: Json, verdicts: Verdicts) -> bool:
            if (key := (branch, id(value))) not in verdicts:
                verdicts[key] = tests[branch](value, verdicts)
            return verdicts[key]

        def test(value: Json, verdicts: Verdicts) -> bool:
            candidates = union.candidates(value)
            if len(candidates) == 1:
                return passes(candidates[0], value, verdicts)
            passed = (passes(branch, value, verdicts) for branch in candidates)
            return any(passed) if keyword == "anyOf" else sum(passed) == 1

        return test

    @cached_property
    def _validator(self) -> Any:
        """jsonschema's validator, with the keywords that it reads otherwise, or too slowly, replaced."""
        replacements = {
            "pattern": self._pattern_errors,
            "patternProperties": self._family_errors,
            "additionalProperties": self._additional_errors,
            "multipleOf": _multiple_errors,
            "format": self._format_errors,
            "anyOf": self._union_errors("anyOf"),
            "oneOf": self._union_errors("oneOf"),
        }
        return validators.extend(Draft202012Validator, replacements)(True)  # type: ignore[no-untyped-call]

    def _pattern_errors(self, _: Validator, pattern: str, value: Json, __: Json) -> Iterator[ValidationError]:
        if isinstance(value, str) and not self._matches(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _format_errors(self, _: Validator, name: str, value: Json, schema: Json) -> Iterator[ValidationError]:
        if self._strict and self._root.child(schema).format and not keeps_to(name, value):
            yield ValidationError(f"{value!r} is not a {name}")

    def _family_errors(
        self, validator: Any, families: Json, value: Json, _: Json
    ) -> Iterator[ValidationError]:
        for name in value if isinstance(value, dict) else ():
            for pattern, schema in families.items():
                if self._matches(pattern, name):
                    yield from validator.descend(value[name], schema, path=name, schema_path=pattern)

    def _additional_errors(self, validator: Any, rule: Json, value: Json, schema: Json) -> Iterator[Any]:
        if isinstance(value, dict):
            patterns = schema.get("patternProperties", ())
            rest = {name: value[name] for name in value if not any(self._matches(p, name) for p in patterns)}
            plain = {"properties": schema.get("properties", {})}
            yield from Draft202012Validator.VALIDATORS["additionalProperties"](validator, rule, rest, plain)

    def _union_errors(self, keyword: str) -> Callable[..., Iterator[ValidationError]]:
        def errors(validator: Validator, _: Json, value: Json, schema: Json) -> Iterator[ValidationError]:
            """Only the likeliest branch is explained: trying them all would take exponential time."""
            union = Union(self._root.child(schema).alternatives[keyword])
            candidates = union.candidates(value)
            passed = sum(self.admits(branch, value) for branch in candidates)
            if passed > 1 and keyword == "oneOf":
                yield ValidationError(f"{value!r} is valid under more than one of the given schemas")
            elif not candidates:
                message = f"{value[union.tag]!r} is not one of {list(union.by_tag)!r}"
                yield ValidationError(message, path=[union.tag])
            elif not passed:
                likely = [each for each in candidates if len(candidates) == 1 or _has_the_form(each, value)]
                if len(likely) == 1:
                    yield from self.errors(likely[0], value)
                else:
                    yield ValidationError(f"{value!r} is not valid under any of the given schemas")

        return errors


def _has_the_form(node: Node, value: Json) -> bool:
    """Whether a value has a schema's type and required properties."""
    forms: Iterator[dict[str, Json]] = (
        {key: each.keywords[key] for key in ("type", "required", "const", "enum") if key in each.keywords}
        for each in node.with_conjuncts
    )
    return all(test(value, {}) for form in forms for test in _plain_tests(form))


def _plain_tests(keywords: dict[str, Json]) -> Iterator[Test]:
    """Tests for the keywords that hold no subschema."""
    if "type" in keywords:
        yield _type_test(keywords["type"])
    if "const" in keywords:
        yield _listed_test([keywords["const"]])
    if "enum" in keywords:
        yield _listed_test(keywords["enum"])
    if required := frozenset(keywords.get("required", ())):
        yield lambda value, _: not isinstance(value, dict) or value.keys() >= required
    yield from (_number_test(holds, keywords[key]) for key, holds in _BOUNDS.items() if key in keywords)
    if "multipleOf" in keywords:
        yield _number_test(_is_multiple, keywords["multipleOf"])
    for name, kind in _SIZED.items():
        if f"min{name}" in keywords or f"max{name}" in keywords:
            yield _size_test(kind, keywords.get(f"min{name}", 0), keywords.get(f"max{name}", float("inf")))


def _type_test(stated: str | list[str]) -> Test:
    names = [stated] if isinstance(stated, str) else stated
    kinds = {kind for name in names for kind in _TYPES[name]}
    subclassed = tuple(kinds - {int})  # A bool is an int to Python.
    whole = "integer" in names
    return lambda value, _: (
        type(value) in kinds
        or isinstance(value, subclassed)
        or (whole and isinstance(value, int | float) and type(value) is not bool and value % 1 == 0)
    )


def _listed_test(values: list[Json]) -> Test:
    words = {each for each in values if isinstance(each, str)}
    others = [each for each in values if not isinstance(each, str)]
    return lambda value, _: (
        value in words if isinstance(value, str) else any(same(value, each) for each in others)
    )


def _number_test(holds: Callable[[Json, Json], bool], stated: float) -> Test:
    return lambda value, _: type(value) not in (int, float) or holds(value, stated)


def _size_test(kind: type[str | list[Json] | dict[str, Json]], least: float, most: float) -> Test:
    return lambda value, _: not isinstance(value, kind) or least <= len(value) <= most


def _is_multiple(number: float, unit: float) -> bool:
    """In decimal, as 0.07 is of 0.01, or as an engine would find by dividing."""
    if type(number) is type(unit) is int:
        return number % unit == 0
    if Fraction(repr(number)) % Fraction(repr(unit)) == 0:
        return True
    return isinstance(unit, float) and abs(number) < 1e308 and (number / unit).is_integer()


def _multiple_errors(_: Validator, unit: float, value: Json, __: Json) -> Iterator[ValidationError]:
    if type(value) in (int, float) and not _is_multiple(value, unit):
        yield ValidationError(f"{value!r} is not a multiple of {unit}")

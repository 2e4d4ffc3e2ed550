"""Where and how a value breaks a schema, in jsonschema's words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.protocols import Validator

from ..values import Json
from .keywords import is_multiple, plain_tests
from .nodes import Node, Union

if TYPE_CHECKING:
    from .checking import Checker


class Explainer:
    """jsonschema's validator, with the keywords that it reads otherwise, or too slowly, replaced."""

    def __init__(self, root: Node, checker: Checker) -> None:
        self._root = root
        self._checker = checker

    def errors(self, node: Node, value: Json) -> Iterator[ValidationError]:
        errors: Iterator[ValidationError] = self._validator.descend(
            value, node.contents, resolver=node.resolver
        )
        return errors

    @cached_property
    def _validator(self) -> Any:
        replacements = {
            "pattern": self._pattern_errors,
            "patternProperties": self._family_errors,
            "additionalProperties": self._additional_errors,
            "unevaluatedProperties": self._unevaluated_errors,
            "if": self._conditional_errors,
            "multipleOf": _multiple_errors,
            "anyOf": self._union_errors("anyOf"),
            "oneOf": self._union_errors("oneOf"),
        }
        return validators.extend(Draft202012Validator, replacements)(True)  # type: ignore[no-untyped-call]

    def _pattern_errors(self, _: Validator, pattern: str, value: Json, __: Json) -> Iterator[ValidationError]:
        if isinstance(value, str) and not self._checker.matches(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _family_errors(
        self, validator: Any, families: Json, value: Json, _: Json
    ) -> Iterator[ValidationError]:
        for name in value if isinstance(value, dict) else ():
            for pattern, schema in families.items():
                if self._checker.matches(pattern, name):
                    yield from validator.descend(value[name], schema, path=name, schema_path=pattern)

    def _additional_errors(self, validator: Any, rule: Json, value: Json, schema: Json) -> Iterator[Any]:
        if isinstance(value, dict):
            patterns = schema.get("patternProperties", ())
            rest = {
                name: value[name]
                for name in value
                if not any(self._checker.matches(p, name) for p in patterns)
            }
            plain = {"properties": schema.get("properties", {})}
            yield from Draft202012Validator.VALIDATORS["additionalProperties"](validator, rule, rest, plain)

    def _unevaluated_errors(self, validator: Any, rule: Json, value: Json, schema: Json) -> Iterator[Any]:
        for name in self._checker.unevaluated(self._root.child(schema), value, {}):
            if rule is False:
                yield ValidationError(f"unknown key {name!r}")
            else:
                yield from validator.descend(value[name], rule, path=name)

    def _conditional_errors(self, _: Validator, __: Json, value: Json, schema: Json) -> Iterator[Any]:
        for node in self._checker.conditional(self._root.child(schema), value, {}):
            yield from self.errors(node, value)

    def _union_errors(self, keyword: str) -> Callable[..., Iterator[ValidationError]]:
        def errors(validator: Validator, _: Json, value: Json, schema: Json) -> Iterator[ValidationError]:
            """Only the likeliest branch is explained: trying them all would take exponential time."""
            union = Union(self._root.child(schema).alternatives[keyword])
            candidates = union.candidates(value)
            passed = sum(self._checker.admits(branch, value) for branch in candidates)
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
    return all(test(value, {}) for form in forms for test in plain_tests(form))


def _multiple_errors(_: Validator, unit: float, value: Json, __: Json) -> Iterator[ValidationError]:
    if type(value) in (int, float) and not is_multiple(value, unit):
        yield ValidationError(f"{value!r} is not a multiple of {unit}")

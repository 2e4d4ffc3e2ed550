"""Says where and how a value breaks a schema, with jsonschema."""

from collections.abc import Iterator
from difflib import get_close_matches
from fractions import Fraction
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match

from ..values import Json, pointer
from .checking import Checker
from .nodes import Node, Union
from .regexes import matches_in_either_dialect as matches

Errors = Iterator[ValidationError]


class Explainer:
    """jsonschema's validator, with our reading of patterns, and without its trial of every branch.

    That trial takes exponential time on a recursive schema, so the checker says which branches apply.
    """

    def __init__(self, root: Node, checker: Checker) -> None:
        self._root = root
        self._admits = checker.admits
        replacements = {
            "pattern": _pattern_errors,
            "patternProperties": _pattern_property_errors,
            "additionalProperties": _additional_errors,
            "multipleOf": _multiple_errors,
            "unevaluatedProperties": self._unevaluated_errors,
            "if": self._conditional_errors,
            "anyOf": partial(self._union_errors, "anyOf"),
            "oneOf": partial(self._union_errors, "oneOf"),
        }
        self._validator: Any = validators.extend(Draft202012Validator, replacements)(True)  # type: ignore[no-untyped-call]

    def problem(self, value: Json) -> tuple[str, str] | None:
        """The most telling error in a value, as a JSON Pointer and a message."""
        error = best_match(self._errors(self._root, value))
        return None if error is None else (pointer(error.absolute_path), _message(error))

    def _errors(self, node: Node, value: Json) -> Errors:
        yield from self._validator.descend(value, node.contents, resolver=node.resolver)

    def _conditional(self, node: Node, value: Json) -> list[Node]:
        """The `then` or the `else` that applies to a value."""
        for condition in node.children("if"):
            return node.children("then" if self._admits(condition, value) else "else")
        return []

    def _conditional_errors(self, _: Any, __: Json, value: Json, schema: Json) -> Errors:
        for node in self._conditional(self._root.child(schema), value):
            yield from self._errors(node, value)

    def _unevaluated_errors(self, validator: Any, rule: Json, value: Json, schema: Json) -> Errors:
        names = list(value) if isinstance(value, dict) else []
        applied = [self._root.child(schema)]
        for node in applied:
            nested = node is not applied[0] and "unevaluatedProperties" in node.keywords
            if not names or nested or "additionalProperties" in node.keywords:
                return
            names = _unlisted(names, node.keywords)
            optional = node.children("anyOf") + node.children("oneOf") + node.children("if")
            further = [
                *node.conjuncts,
                *(part for part in optional if self._admits(part, value)),
                *self._conditional(node, value),
                *(part for name, part in node.named("dependentSchemas").items() if name in value),
            ]
            applied += [part for part in further if part not in applied]
        for name in names:
            if rule is False:
                yield ValidationError(f"unknown key {name!r}")
            else:
                yield from validator.descend(value[name], rule, path=name)

    def _union_errors(self, keyword: str, _: Any, __: Json, value: Json, schema: Json) -> Errors:
        """Only the likeliest branch is explained: the one with the value's tag, or else with its form."""
        union = Union(self._root.child(schema).alternatives[keyword])
        candidates = union.candidates(value)
        passed = sum(self._admits(branch, value) for branch in candidates)
        if passed > 1 and keyword == "oneOf":
            yield ValidationError(f"{value!r} is valid under more than one of the given schemas")
        elif not candidates:
            message = f"{value[union.tag]!r} is not one of {list(union.by_tag)!r}"
            yield ValidationError(message, path=[union.tag])
        elif not passed:
            likely = [each for each in candidates if len(candidates) == 1 or _has_the_form(each, value)]
            if len(likely) == 1:
                yield from self._errors(likely[0], value)
            else:
                yield ValidationError(f"{value!r} is not valid under any of the given schemas")


def _has_the_form(node: Node, value: Json) -> bool:
    """Whether a value has a schema's type and required properties."""
    forms = (
        {key: each.keywords[key] for key in ("type", "required", "const", "enum") if key in each.keywords}
        for each in node.with_conjuncts
    )
    return all(Draft202012Validator(form).is_valid(value) for form in forms)


def _unlisted(names: list[str], schema: Json) -> list[str]:
    """Those names that neither `properties` nor `patternProperties` covers."""
    listed, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    return [name for name in names if name not in listed and not any(matches(one, name) for one in patterns)]


def _pattern_errors(_: Any, pattern: str, value: Json, __: Json) -> Errors:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_property_errors(validator: Any, patterns: Json, value: Json, _: Json) -> Errors:
    for name in value if isinstance(value, dict) else ():
        for pattern, schema in patterns.items():
            if matches(pattern, name):
                yield from validator.descend(value[name], schema, path=name, schema_path=pattern)


def _additional_errors(validator: Any, rule: Json, value: Json, schema: Json) -> Errors:
    if isinstance(value, dict):
        rest = {name: value[name] for name in _unlisted(list(value), schema)}
        yield from Draft202012Validator.VALIDATORS["additionalProperties"](validator, rule, rest, {})


def _multiple_errors(_: Any, unit: float, value: Json, __: Json) -> Errors:
    """A number is a multiple in decimal, as 0.07 is of 0.01, or else as an engine would find by dividing."""
    if type(value) not in (int, float) or Fraction(repr(value)) % Fraction(repr(unit)) == 0:
        return
    if not (isinstance(unit, float) and abs(value) < 1e308 and (value / unit).is_integer()):
        yield ValidationError(f"{value!r} is not a multiple of {unit}")


def _message(error: ValidationError) -> str:
    """jsonschema's message, shortened to a line or two, or else the key that a misspelt one is nearest to."""
    schema: Json = error.schema
    if error.validator == "additionalProperties" and isinstance(error.instance, dict):
        known = schema.get("properties", {})
        for key in sorted(error.instance.keys() - known.keys()):
            if nearest := get_close_matches(key, known, n=1):
                return f"unknown key {key!r}; did you mean {nearest[0]!r}?"
    message = error.message
    return message if len(message) <= 240 else f"{message[:100]} ... {message[-130:]}"

"""Make strings that match a schema's `pattern`."""

import re
from functools import cache
from random import Random

# The standard library has no public parser of regular expressions; Hypothesis leans on this one too.
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from ..core.schemas import compiled_pattern

_PRINTABLE = [chr(code) for code in range(0x20, 0x7F)]
_AWKWARD = list("\t\x1f\x7féßİıж中\u0301\ue000\uffff😀𐐀")
_CATEGORIES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}


def matches(pattern: str, text: str) -> bool:
    return compiled_pattern(pattern).search(text) is not None


@cache
def _parsed(pattern: str) -> Any:
    return _parser.parse(compiled_pattern(pattern).pattern, re.ASCII)


def draw_match(pattern: str, random: Random, *, stretch: int, awkward: bool) -> str:
    """A likely match, with up to `stretch` optional rounds of each repeat. Look-arounds are ignored."""
    groups: dict[int, str] = {}

    def spell(sequence: Any) -> str:
        return "".join(spell_one(operation.name, argument) for operation, argument in sequence)

    def spell_one(operation: str, argument: Any) -> str:
        match operation:
            case "LITERAL":
                return _character(argument)
            case "ANY" | "NOT_LITERAL":
                return random.choice(_AWKWARD if awkward and random.random() < 0.5 else _PRINTABLE)
            case "IN":
                return _draw_from_class(tuple(argument), random, awkward)
            case "BRANCH":
                return spell(random.choice(argument[1]))
            case "SUBPATTERN":
                groups[argument[0]] = spell(argument[-1])
                return groups[argument[0]]
            case "GROUPREF":
                return groups.get(argument, "")
            case "MAX_REPEAT" | "MIN_REPEAT":
                nonlocal stretch
                least, most, body = argument
                outer, rounds = stretch, random.randint(least, min(most, least + stretch))
                stretch = min(stretch, 3)  # Nested repeats multiply.
                text = "".join(spell(body) for _ in range(rounds))
                stretch = outer
                return text
        return ""

    return spell(_parsed(pattern))


def _draw_from_class(members: tuple[Any, ...], random: Random, awkward: bool) -> str:
    plain, unusual = _class_characters(members)
    return random.choice(unusual if unusual and (not plain or (awkward and random.random() < 0.5)) else plain)


@cache
def _class_characters(members: tuple[Any, ...]) -> tuple[list[str], list[str]]:
    """A character class's printable ASCII, and a sample of whatever else it holds."""
    spans = [(code, code) for operation, code in members if operation.name == "LITERAL"]
    spans += [span for operation, span in members if operation.name == "RANGE"]
    categories = [category.name for operation, category in members if operation.name == "CATEGORY"]
    negated: bool = members[0][0].name == "NEGATE"

    def holds(character: str) -> bool:
        return negated != (
            any(low <= ord(character) <= high for low, high in spans)
            or any(
                matches(_CATEGORIES[name.split("_")[-1]], character) != ("NOT" in name) for name in categories
            )
        )

    edges = [
        _character(code)
        for low, high in spans
        for code in (low, (low + high) // 2, high)
        if code > 0x7E or code < 0x20
    ]
    plain, unusual = list(filter(holds, _PRINTABLE)), list(filter(holds, _AWKWARD + edges))
    return plain, unusual if plain or unusual else [""]


def _character(code: int) -> str:
    return "" if 0xD800 <= code <= 0xDFFF else chr(code)

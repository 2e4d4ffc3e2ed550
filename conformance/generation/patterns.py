"""Make strings that match a schema's `pattern`."""

import re
import sys
from functools import cache
from random import Random

# The standard library has no public parser of regular expressions; Hypothesis leans on this one too.
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from ..core.schemas.regexes import matcher

_PRINTABLE = [chr(code) for code in range(0x20, 0x7F)]
_AWKWARD = list("\t\n\r\x1f\x7féßİıж中\u0301\ue000\uffff😀𐐀")
_BEYOND_ASCII = re.compile(r"\\[upxc]|[^ -~]")
_FIRST_STAND_IN = 0x10F000  # In a private-use plane, which no pattern is likely to name.
_TOKEN = re.compile(
    r"""(?P<atom> \[ (?:\\.|[^\]\\])* \] | \\[pPu]\{[^}]*\} | (?:\\u[dD][89abAB]\w\w)?\\u\w{4} | \\c\w
                | \\[dDwWsS] | \. )
      | \\k<(?P<reference>\w+)> | (?P<group>\(\?<(?![=!])) | \\.""",
    re.VERBOSE | re.DOTALL,
)


@cache
def _parsed(pattern: str) -> tuple[Any, list[str]]:
    """Python parses only the structure. Each class of characters is replaced by a stand-in, and listed."""
    atoms: list[str] = []

    def translated(token: re.Match[str]) -> str:
        if token["atom"]:
            atoms.append(token[0])
            return chr(_FIRST_STAND_IN + len(atoms) - 1)
        return f"(?P={token['reference']})" if token["reference"] else "(?P<" if token["group"] else token[0]

    try:
        return _parser.parse(_TOKEN.sub(translated, pattern), re.ASCII), atoms
    except (re.error, OverflowError):
        return (), []


def draw_match(pattern: str, random: Random, *, stretch: int, awkward: bool) -> str:
    """A likely match, with up to `stretch` optional rounds of each repeat. Look-arounds are ignored."""
    structure, atoms = _parsed(pattern)
    groups: dict[int, str] = {}

    def spell(sequence: Any) -> str:
        return "".join(spell_one(operation.name, argument) for operation, argument in sequence)

    def spell_one(operation: str, argument: Any) -> str:
        match operation:
            case "LITERAL" if 0 <= argument - _FIRST_STAND_IN < len(atoms):
                plain, unusual = _characters(atoms[argument - _FIRST_STAND_IN])
                odd = unusual and (not plain or (awkward and random.random() < 0.5))
                return random.choice(unusual if odd else plain or [""])
            case "LITERAL":
                return chr(argument)
            case "IN":  # What the parser makes of `a|b|c`.
                return spell([random.choice(argument)])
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

    return spell(structure)


@cache
def _characters(atom: str) -> tuple[list[str], list[str]]:
    """A class's printable ASCII, and a sample of whatever else it holds."""
    holds = matcher(f"^{atom}$")
    plain, unusual = list(filter(holds, _PRINTABLE)), list(filter(holds, _AWKWARD))
    if _BEYOND_ASCII.search(atom):
        last = 0xFFFF if plain or unusual else sys.maxunicode
        codes = (*range(0x20), *range(0x7F, 0xD800), *range(0xE000, last + 1))
        held = list(filter(holds, map(chr, codes)))
        unusual += held[:: len(held) // 8 + 1] + held[-1:]
    return plain, unusual

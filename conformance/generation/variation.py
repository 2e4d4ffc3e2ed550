"""Small random changes to valid values, which let a pool of hundreds stand for millions."""

import re
from collections.abc import Sequence
from random import Random

from ..core.schemas import Schema
from ..core.values import ABSENT, MAX_INTEGER, Json, lookup, pointer, replaced, walk

_NUMERAL = re.compile(r"[0-9]{1,15}")
# The limits of the integer types and of float32. 0 and 1 come twice, since most faults sit there.
_EDGES = (0, 0, 1, 1, -1, 2, 3, 127, 128, 255, 256, 32_767, 32_768, 65_536, 1_000_000, 2**24 + 1, 2**31 - 1)


def varied(value: Json, schema: Schema, relatives: Sequence[Json], random: Random) -> Json:
    """A valid value with a few parts changed or taken from `relatives`, or else the value itself."""
    parts = [(keys, part) for keys, part in walk(value) if not isinstance(part, str) or _NUMERAL.search(part)]
    numbers = [part for _, part in parts if type(part) is int]
    for changes in (random.randint(1, 4), 1) if parts else ():
        candidate = value
        for keys, part in random.choices(parts, k=changes):
            change = _changed(part, lookup(random.choice(relatives), pointer(keys)), numbers, random)
            if change is not ABSENT and lookup(candidate, pointer(keys)) is part:
                candidate = replaced(candidate, keys, change)
        if candidate is value or schema.admits(candidate):
            return candidate
    return value


def _changed(part: Json, counterpart: Json, numbers: Sequence[int], random: Random) -> Json:
    if random.random() < 0.3:
        return counterpart
    if isinstance(part, bool):
        return not part
    if isinstance(part, int):
        return _near(part, numbers, random)
    if isinstance(part, str):
        numeral = random.choice(list(_NUMERAL.finditer(part)))
        number = abs(_near(int(numeral[0]), _EDGES, random))
        return f"{part[: numeral.start()]}{number}{part[numeral.end() :]}"
    if isinstance(part, list) and part:
        index = random.randrange(len(part))
        dropped, doubled = part[:index] + part[index + 1 :], part[: index + 1] + part[index:]
        return random.choice((dropped, dropped, doubled, random.sample(part, len(part))))
    return counterpart


def _near(number: int, neighbours: Sequence[int], random: Random) -> int:
    """A number near this one, an edge or a neighbour's value, since faults sit where two quantities meet."""
    other = random.choice(neighbours)
    beside = other + random.choice((-1, 1))
    options = (number - 1, number + 1, number // 2, other, beside, random.choice(_EDGES))
    return max(-MAX_INTEGER, min(random.choice(options), MAX_INTEGER))

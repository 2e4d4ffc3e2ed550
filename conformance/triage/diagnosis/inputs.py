"""The numbers in a case, as variables that an experiment can change."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from ...core.cases import Case
from ...core.values import Json, Keys, lookup, pointer, replaced, walk

_NUMERAL = re.compile(r"-?(?:[0-9]{1,20}(?:\.[0-9]{1,6})?|\.[0-9]{1,6})")
_LAST_COMMANDS = 50
"""The operands of a fault are seldom earlier, and each input costs experiments."""


@dataclass(frozen=True)
class NumericInput:
    """A number, or a numeral within a string. `value` counts units of its last decimal place."""

    keys: Keys
    value: int
    places: int = 0
    span: tuple[int, int] | None = None

    @property
    def path(self) -> str:
        """The number's JSON Pointer in `inputs_of` a case."""
        return pointer(self.keys)

    def shown(self, value: int) -> str:
        """A value of this input as a decimal numeral."""
        return f"{Decimal(value).scaleb(-self.places):f}"

    def value_in(self, case: Case) -> int | None:
        """The input's value in a case like its own, if that is a plain integer."""
        part = lookup(inputs_of(case), self.path)
        return part if type(part) is int else None

    def with_value(self, case: Case, value: int) -> Case:
        """The case with this number changed."""
        if self.span is None:
            return with_part(case, self.keys, value / 10**self.places if self.places else value)
        text = lookup(inputs_of(case), self.path)
        return with_part(case, self.keys, text[: self.span[0]] + self.shown(value) + text[self.span[1] :])


def are_numbers(*values: Json) -> bool:
    """Whether all are numbers that a double can come near. In JSON a boolean is no number."""
    return all(type(value) in (int, float) and abs(value) <= sys.float_info.max for value in values)


def parts_of(case: Case) -> Iterator[tuple[Keys, Json]]:
    """The parts of the last commands, latest first, and then of the config."""
    for index in reversed(range(len(case.commands))[-_LAST_COMMANDS:]):
        yield from walk(case.commands[index], ("commands", index))
    yield from walk(case.config, ("config",))


def numeric_inputs(case: Case) -> Iterator[NumericInput]:
    """Each number in a case that an experiment can change, those of the last commands first."""
    for keys, part in parts_of(case):
        if type(part) is int:
            yield NumericInput(keys, part)
        elif type(part) is float and _NUMERAL.fullmatch(repr(part)):
            yield _from_numeral(keys, repr(part))
        elif isinstance(part, str):
            yield from (
                _from_numeral(keys, numeral[0], numeral.span()) for numeral in _NUMERAL.finditer(part)
            )


def with_part(case: Case, keys: Keys, part: Json) -> Case:
    """The case with another value at these keys."""
    return replace(case, **replaced(inputs_of(case), keys, part))


def inputs_of(case: Case) -> Json:
    """A case's config, seed and commands as one JSON value."""
    return {"config": case.config, "seed": case.seed, "commands": list(case.commands)}


def _from_numeral(keys: Keys, numeral: str, span: tuple[int, int] | None = None) -> NumericInput:
    whole, _, fraction = numeral.partition(".")
    return NumericInput(keys, int(whole + fraction), len(fraction), span)

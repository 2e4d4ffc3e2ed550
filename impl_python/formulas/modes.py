"""The three kinds of arithmetic (RULES.md, "Numbers")."""

import math
import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, Literal, TypeVar

from ..errors import InvalidInput

N = TypeVar("N", int, float)
ErrorValue = Literal["div0", "overflow"]

NUMBER = r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+"
MAX_NUMBER_LENGTH = 1100  # Room for the exact decimal of any binary64.
DECIMALS = 4
SCALE = 10_000
_DECIMAL = re.compile(f"-?(?:{NUMBER})")


class Mode(ABC, Generic[N]):
    """Arithmetic on one type of number. A result is a number or an error value, which is a string."""

    def __init__(self, name: str, zero: N, one: N) -> None:
        self.name = name
        self.zero: N = zero
        self.one: N = one
        self.operators: dict[str, Callable[[N, N], N | ErrorValue]] = {
            "+": self.add,
            "-": self.subtract,
            "*": self.multiply,
            "/": self.divide,
        }

    def parse(self, text: str) -> N:
        """Read a decimal string, or refuse it with `invalid_value`."""
        if len(text) > MAX_NUMBER_LENGTH:
            raise InvalidInput("invalid_value", f"a number has at most {MAX_NUMBER_LENGTH} characters")
        if not _DECIMAL.fullmatch(text):
            raise InvalidInput("invalid_value", f"{text!r} is not a decimal number such as -12.5")
        value = self.fit(self._read(text))
        if isinstance(value, str):
            raise InvalidInput("invalid_value", f"{text} is out of range in {self.name} mode")
        return value

    def format(self, value: N | ErrorValue) -> str:
        """Give the exact decimal of a number, or the name of an error value."""
        if isinstance(value, str):
            return value
        digits, places = self._decimal(abs(value))
        whole, fraction = divmod(digits, 10**places)
        sign = "-" if value < 0 else ""
        return f"{sign}{whole}.{fraction:0{places}}".rstrip("0").rstrip(".")

    def add(self, left: N, right: N) -> N | ErrorValue:
        return self.fit(left + right)

    def subtract(self, left: N, right: N) -> N | ErrorValue:
        return self.fit(left - right)

    @abstractmethod
    def multiply(self, left: N, right: N) -> N | ErrorValue: ...

    @abstractmethod
    def divide(self, left: N, right: N) -> N | ErrorValue: ...

    @abstractmethod
    def fit(self, number: N) -> N | ErrorValue:
        """Round a number to this mode, or give `overflow`."""

    @abstractmethod
    def encode(self, number: N) -> int | str:
        """Give the form that a number has in a state."""

    @abstractmethod
    def decode(self, saved: int | str) -> N:
        """Invert `encode`."""

    @abstractmethod
    def _read(self, text: str) -> N: ...

    @abstractmethod
    def _decimal(self, magnitude: N) -> tuple[int, int]:
        """Give `digits` and `places` such that the magnitude is exactly `digits / 10**places`."""


class _Fixed(Mode[int]):
    def multiply(self, left: int, right: int) -> int | ErrorValue:
        return self.fit(_truncated(left * right, SCALE))

    def divide(self, left: int, right: int) -> int | ErrorValue:
        return self.fit(_truncated(left * SCALE, right)) if right else "div0"

    def fit(self, number: int) -> int | ErrorValue:
        return number if abs(number) < 2**53 else "overflow"

    def encode(self, number: int) -> int:
        return number

    def decode(self, saved: int | str) -> int:
        return int(saved)

    def _read(self, text: str) -> int:
        whole, _, fraction = text.partition(".")
        if len(fraction) > DECIMALS:
            raise InvalidInput("invalid_value", f"{text} has more than the {DECIMALS} decimals of fixed mode")
        return int(whole + fraction.ljust(DECIMALS, "0"))

    def _decimal(self, magnitude: int) -> tuple[int, int]:
        return magnitude, DECIMALS


def _truncated(dividend: int, divisor: int) -> int:
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


class _Binary(Mode[float]):
    def __init__(self, name: str, layout: str) -> None:
        super().__init__(name, 0.0, 1.0)
        self._bits = struct.Struct(layout)

    def multiply(self, left: float, right: float) -> float | ErrorValue:
        return self.fit(left * right)

    def divide(self, left: float, right: float) -> float | ErrorValue:
        return self.fit(left / right) if right else "div0"

    def fit(self, number: float) -> float | ErrorValue:
        # Adding zero turns a negative zero into zero.
        return number + 0.0 if math.isfinite(number) else "overflow"

    def encode(self, number: float) -> str:
        return self._bits.pack(number).hex()

    def decode(self, saved: int | str) -> float:
        number: float = self._bits.unpack(bytes.fromhex(str(saved)))[0]
        return number

    def _read(self, text: str) -> float:
        return float(text)

    def _decimal(self, magnitude: float) -> tuple[int, int]:
        numerator, denominator = magnitude.as_integer_ratio()
        places = denominator.bit_length() - 1
        return numerator * 5**places, places


class _Single(_Binary):
    def fit(self, number: float) -> float | ErrorValue:
        try:
            return super().fit(self._bits.unpack(self._bits.pack(number))[0])
        except OverflowError:
            return "overflow"


FIXED: Mode[int] = _Fixed("fixed", 0, SCALE)
BINARY64: Mode[float] = _Binary("binary64", ">d")
BINARY32: Mode[float] = _Single("binary32", ">f")
MODES: Mapping[str, Mode[Any]] = {"fixed": FIXED, "binary64": BINARY64, "binary32": BINARY32}

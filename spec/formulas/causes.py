"""Causes that only `formulas` can recognise, since its states hold binary numbers as text."""

import math
import re
import struct
from typing import Any

from conformance import Cause, Evidence

_LAST_PLACES = 4


def diagnose(evidence: Evidence) -> Cause | None:
    failure = evidence.failure
    if failure.case is None or failure.aspect != "state":
        return None
    mode, place = failure.case.config.get("mode", "fixed"), failure.differences[0]
    expected, actual = (_number(value, place.path) for value in (place.expected, place.actual))
    if mode == "fixed" or expected is None or actual is None or expected == actual:
        return None
    seen = f"{place.path} is {actual!r} for {expected!r}"
    bits = 24 if mode == "binary32" else 53
    single = math.isclose(expected, actual, rel_tol=2**-22)
    if (
        single
        and _is_binary32(actual) != _is_binary32(expected)
        and abs(expected - actual) > 4 * math.ulp(actual)
    ):
        fix = "Round to binary32 after every operation in that mode, and never in binary64 mode."
        return Cause("float32", "One side computes in float32", f"{seen}, and only one is a float32.", fix)
    if math.isclose(expected, actual, rel_tol=_LAST_PLACES * 2.0 ** (1 - bits)):
        fix = "Round after every operation, in the order written: no fused multiply-add, and no reciprocals."
        title = "Floating-point results differ in their last bits"
        return Cause("last-bits", title, f"{seen}, within {_LAST_PLACES} in the last place.", fix)
    return None


def _number(value: Any, path: str) -> float | None:
    if not isinstance(value, str):
        return None
    if path == "/output":
        return float(value) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", value) else None
    if re.fullmatch("(?:[0-9a-f]{8}){1,2}", value):
        return float(struct.unpack(">f" if len(value) == 8 else ">d", bytes.fromhex(value))[0])
    return None


def _is_binary32(number: float) -> bool:
    return (math.frexp(number)[0] * 2**24).is_integer()

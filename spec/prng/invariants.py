"""What holds in every state of `prng`."""

from collections.abc import Iterator
from typing import Any


def check(config: dict[str, Any], state: dict[str, Any]) -> Iterator[str]:
    words = [int(word) for word in state["words"]]
    if any(word >= 2**64 for word in words):
        yield "no word has more than 64 bits"
    if config["algorithm"] == "pcg32" and words[1:] != [(2 * int(config["initSequence"]) + 1) % 2**64]:
        yield "PCG32 keeps the increment that it was seeded with"
    if config["algorithm"] == "xoshiro128starstar" and not any(words):
        yield "xoshiro128** never reaches four zeros"

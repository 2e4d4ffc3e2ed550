"""What holds in every state of `rng`."""

from collections.abc import Iterator
from typing import Any


def check(config: object, state: dict[str, Any]) -> Iterator[str]:
    output = state["output"]
    if not 1 <= state["rng"] <= 2_147_483_646:
        yield "the generator state stays in 1..2147483646"
    if isinstance(output, list) and sorted(output) != list(range(len(output))):
        yield "a shuffle holds each item once"
    if isinstance(output, int) and not 0 <= output <= state["rng"]:
        yield "a drawn number is in 0..the generator state"

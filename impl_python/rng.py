"""MINSTD, the generator that the games draw from, and the suite `rng` (spec/rng/RULES.md)."""

from dataclasses import dataclass
from typing import Any, TypedDict

from .errors import InvalidInput

MODULUS = 2_147_483_647
MULTIPLIER = 48_271


def check_seed(seed: object) -> None:
    if type(seed) is not int or not 1 <= seed < MODULUS:
        raise InvalidInput("invalid_seed", f"the seed must be an integer in 1..{MODULUS - 1}, not {seed!r}")


@dataclass(slots=True)
class Minstd:
    state: int

    def next(self) -> int:
        self.state = self.state * MULTIPLIER % MODULUS
        return self.state

    def below(self, bound: int) -> int:
        return self.next() % bound

    def shuffle(self, items: list[Any]) -> None:
        state = self.state  # Drawing from a local is quicker, and every game starts with a shuffle.
        for i in range(len(items) - 1, 0, -1):
            state = state * MULTIPLIER % MODULUS
            j = state % (i + 1)
            items[i], items[j] = items[j], items[i]
        self.state = state


class State(TypedDict):
    rng: int
    output: int | list[int] | None


def start(config: object, seed: int) -> State:
    return {"rng": seed, "output": None}


def step(config: object, state: State, command: object) -> State:
    generator = Minstd(state["rng"])
    output = _output(generator, command)
    return {"rng": generator.state, "output": output}


def _output(generator: Minstd, command: object) -> int | list[int]:
    if command == "next":
        return generator.next()
    if isinstance(command, dict) and len(command) == 1:
        [(name, n)] = command.items()
        if type(n) is int:
            if name == "below" and 1 <= n < MODULUS:
                return generator.below(n)
            if name == "shuffle" and 0 <= n <= 1000:
                items = list(range(n))
                generator.shuffle(items)
                return items
            if name == "skip" and 1 <= n <= 10_000:
                for _ in range(n - 1):
                    generator.next()
                return generator.next()
    raise InvalidInput("invalid_command", f"not a command: {command!r}")

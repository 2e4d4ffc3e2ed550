"""Four generators that games commonly use, and the suite `prng` (spec/prng/RULES.md)."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .errors import InvalidInput

MASK_32 = 2**32 - 1
MASK_64 = 2**64 - 1


class Generator(ABC):
    @abstractmethod
    def next(self) -> int: ...

    def discard(self, draws: int) -> None:
        for _ in range(draws):
            self.next()


@dataclass
class Mulberry32(Generator):
    state: int

    def next(self) -> int:
        self.discard(1)
        z = self.state
        z = (z ^ z >> 15) * (z | 1) & MASK_32
        z ^= (z + (z ^ z >> 7) * (z | 61)) & MASK_32
        return z ^ z >> 14

    def discard(self, draws: int) -> None:
        # The state is a counter, so millions of draws need not take Python seconds.
        self.state = (self.state + draws * 0x6D2B79F5) & MASK_32


@dataclass
class SplitMix64(Generator):
    state: int

    def next(self) -> int:
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & MASK_64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK_64
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK_64
        return z ^ z >> 31


@dataclass
class Pcg32(Generator):
    state: int
    increment: int

    @classmethod
    def seeded(cls, init_state: int, init_sequence: int) -> "Pcg32":
        increment = (init_sequence << 1 | 1) & MASK_64
        generator = cls((init_state + increment) & MASK_64, increment)
        generator.next()
        return generator

    def next(self) -> int:
        old = self.state
        self.state = (old * 6364136223846793005 + self.increment) & MASK_64
        return _rotate_left((old ^ old >> 18) >> 27 & MASK_32, 32 - (old >> 59))


@dataclass
class Xoshiro128StarStar(Generator):
    s0: int
    s1: int
    s2: int
    s3: int

    def next(self) -> int:
        output = _rotate_left(self.s1 * 5 & MASK_32, 7) * 9 & MASK_32
        shifted = self.s1 << 9 & MASK_32
        self.s2 ^= self.s0
        self.s3 ^= self.s1
        self.s1 ^= self.s2
        self.s0 ^= self.s3
        self.s2 ^= shifted
        self.s3 = _rotate_left(self.s3, 11)
        return output


def _rotate_left(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & MASK_32


@dataclass
class Run:
    generator: Generator
    output: int | None


def start(config: Mapping[str, Any], seed: object) -> Run:
    return Run(_seeded(config), None)


def step(config: object, run: Run, command: object) -> Run:
    run.generator.discard(_draws(command) - 1)
    run.output = run.generator.next()
    return run


def _seeded(config: Mapping[str, Any]) -> Generator:
    match config["algorithm"]:
        case "mulberry32":
            return Mulberry32(config["state"])
        case "splitmix64":
            return SplitMix64(_uint64(config["state"]))
        case "pcg32":
            return Pcg32.seeded(_uint64(config["initState"]), _uint64(config["initSequence"]))
        case _:
            if not any(config["state"]):
                raise InvalidInput("invalid_config", "xoshiro128** never leaves a state of four zeros")
            return Xoshiro128StarStar(*config["state"])


def _uint64(digits: str) -> int:
    if int(digits) > MASK_64:
        raise InvalidInput("invalid_config", f"{digits} does not fit in 64 bits")
    return int(digits)


def _draws(command: object) -> int:
    if command == "next":
        return 1
    if isinstance(command, dict) and command.keys() == {"skip"}:
        draws = command["skip"]
        if type(draws) is int and 1 <= draws <= 10_000:
            return draws
    raise InvalidInput("invalid_command", f"not a command: {command!r}")


def save(run: Run) -> dict[str, object]:
    """64-bit values are written as strings, since many JSON readers round them."""
    wide_words = isinstance(run.generator, SplitMix64 | Pcg32)
    wide_output = isinstance(run.generator, SplitMix64) and run.output is not None
    return {
        "words": [str(word) if wide_words else word for word in vars(run.generator).values()],
        "output": str(run.output) if wide_output else run.output,
    }


def restore(config: Mapping[str, Any], saved: Mapping[str, Any]) -> Run:
    kind = type(_seeded(config))
    output = saved["output"]
    return Run(kind(*map(int, saved["words"])), None if output is None else int(output))

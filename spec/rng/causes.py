"""Causes that only `rng` can recognise: the variants of its generator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from conformance import Cause, Evidence

from .variants import Generator, Variant, known_variant, mishandled_seed

# A shrunk case is so small that many variants fit it. These tell them apart.
_PROBES: list[list[Any]] = [["next"] * 4, [{"below": 1000}, {"below": 6}], [{"shuffle": 12}]]
_PROBE_SEED = 20_261_014


def diagnose(evidence: Evidence) -> Cause | None:
    failure = evidence.failure
    if failure.aspect != "state" or failure.case is None:
        return mishandled_seed(evidence)
    probes = [replace(failure.case, seed=_PROBE_SEED, commands=commands) for commands in _PROBES]
    trials = [
        partial(_predicts, case.seed, case.commands, outcomes[1].states)
        for case in (failure.case, *probes)
        if (outcomes := evidence.run(case))
    ]
    return known_variant(trials) if trials else None


def _predicts(seed: int, commands: Sequence[Any], states: Sequence[Any], variant: Variant) -> bool:
    generator = Generator(variant, seed)
    predicted: list[Any] = [{"rng": generator.state, "output": None}]
    for command in commands:
        output = _output(generator, command)
        predicted.append({"rng": generator.state, "output": output})
    return predicted == list(states)


def _output(generator: Generator, command: Any) -> int | list[int]:
    if command == "next":
        return generator.next()
    if "below" in command:
        return generator.below(command["below"])
    if "shuffle" in command:
        return generator.shuffled(range(command["shuffle"]))
    return [generator.next() for _ in range(command["skip"])][-1]

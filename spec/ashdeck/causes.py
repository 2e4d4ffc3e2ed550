"""Causes that only `ashdeck` can recognise: a deal that comes from a variant of the generator."""

from dataclasses import replace
from functools import partial
from typing import Any

from conformance import Cause, Evidence

from ..rng.variants import Generator, Variant, known_variant, mishandled_seed

# A shrunk deck is so small that many variants fit it. A dozen different cards tell them apart.
_PROBE_CARDS = [{"id": name, "cost": 1, "damage": 1, "block": 1, "count": 1} for name in "abcdefghijkl"]
_PROBE_SEEDS = (20_261_014, 1_234_567_891)


def diagnose(evidence: Evidence) -> Cause | None:
    failure = evidence.failure
    if failure.aspect != "state" or failure.case is None:
        return mishandled_seed(evidence)
    frame = failure.frames[-1]
    if frame.step or not _is_dealt(frame.actual):
        return None
    config = {**failure.case.config, "cards": _PROBE_CARDS}
    trials = [partial(_predicts, failure.case.config, failure.case.seed, frame.actual)]
    for seed in _PROBE_SEEDS:
        outcomes = evidence.run(replace(failure.case, config=config, seed=seed, commands=[]))
        if outcomes and outcomes[1].states and _is_dealt(outcomes[1].states[0]):
            trials.append(partial(_predicts, config, seed, outcomes[1].states[0]))
    return known_variant(trials)


def _is_dealt(state: Any) -> bool:
    piles = isinstance(state, dict) and all(isinstance(state.get(pile), list) for pile in ("hand", "draw"))
    return piles and "rng" in state


def _deck(state: dict[str, Any]) -> list[Any]:
    return [*state["hand"], *state["draw"]]


def _predicts(config: dict[str, Any], seed: int, state: dict[str, Any], variant: Variant) -> bool:
    generator = Generator(variant, seed)
    deck = generator.shuffled([card["id"] for card in config["cards"] for _ in range(card["count"])])
    return (deck, generator.state) == (_deck(state), state["rng"])

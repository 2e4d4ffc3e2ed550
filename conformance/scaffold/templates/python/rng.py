"""The suite `rng`, and MINSTD for other engines to draw from. Drawing advances a state's field `rng`."""

from typing import Any

from conformance.adapter import Refusal

MODULUS = 2_147_483_647
MULTIPLIER = 48_271

State = dict[str, Any]


def is_integer_in(value: Any, lowest: int, highest: int) -> bool:
    """Numbers count by value, so 3.0 is an integer. True is not."""
    return type(value) in (int, float) and value % 1 == 0 and lowest <= value <= highest


def check_seed(seed: object) -> None:
    if not is_integer_in(seed, 1, MODULUS - 1):
        raise Refusal("invalid_seed", f"the seed must be an integer in 1..{MODULUS - 1}, not {seed!r}")


def draw(state: State) -> int:
    output: int = state["rng"] * MULTIPLIER % MODULUS
    state["rng"] = output
    return output


def shuffle(state: State, items: list[Any]) -> None:
    for i in reversed(range(1, len(items))):
        j = draw(state) % (i + 1)
        items[i], items[j] = items[j], items[i]


def start(config: object, seed: int) -> State:
    return {"rng": int(seed), "output": None}


def step(config: object, state: State, command: object) -> State:
    match command:
        case "next":
            state["output"] = draw(state)
        case {"below": n, **others} if not others and is_integer_in(n, 1, MODULUS - 1):
            state["output"] = draw(state) % int(n)
        case {"shuffle": n, **others} if not others and is_integer_in(n, 0, 1000):
            state["output"] = list(range(int(n)))
            shuffle(state, state["output"])
        case {"skip": n, **others} if not others and is_integer_in(n, 1, 10_000):
            for _ in range(int(n)):
                state["output"] = draw(state)
        case _:
            raise Refusal("invalid_command", f"not a command: {command!r}")
    return state

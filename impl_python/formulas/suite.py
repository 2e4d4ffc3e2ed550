"""The calculator as a state machine (RULES.md, "The suite")."""

from dataclasses import dataclass
from typing import Any, Generic

from ..errors import InvalidInput
from .expression import compile_expression
from .instance import Instance
from .modes import MODES, N
from .sheet import Sheet, compile_sheet


@dataclass(slots=True)
class State(Generic[N]):
    instance: Instance[N]
    output: str | list[str] | None


def load(config: dict[str, Any]) -> Sheet[Any]:
    return compile_sheet(MODES[config.get("mode", "fixed")], config["formulas"], config.get("layered", ()))


def start(sheet: Sheet[N], seed: object) -> State[N]:
    return State(Instance(sheet), None)


def step(sheet: Sheet[N], state: State[N], command: Any) -> State[N]:
    instance, mode = state.instance, sheet.mode
    try:
        match command:
            case {"set": name, "value": value}:
                instance.set(name, mode.parse(value))
            case {"add": name, "value": value}:
                instance.add(name, mode.parse(value))
            case {"override": name, "value": value}:
                instance.override(name, None if value is None else mode.parse(value))
            case {"get": name}:
                state.output = mode.format(instance.get(name))
            case {"evaluate": text}:
                state.output = mode.format(compile_expression(mode, text).evaluate(instance.get))
            case "listing":
                state.output = sheet.listing()
    except InvalidInput:
        pass  # A rejected command changes nothing.
    return state


def save(state: State[N]) -> dict[str, Any]:
    encode = state.instance.sheet.mode.encode
    # Reading a copy leaves stale formulas stale, so that a traced case exercises them as a game would.
    values = state.instance.copy().values()
    return {
        "values": {
            name: value if isinstance(value, str) else encode(value) for name, value in values.items()
        },
        "output": state.output,
    }


def restore(sheet: Sheet[N], saved: dict[str, Any]) -> State[N]:
    instance = Instance(sheet)
    for name in sheet.inputs:
        instance.set(name, sheet.mode.decode(saved["values"][name]))
    return State(instance, saved["output"])

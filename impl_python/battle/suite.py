"""The battle as a state machine (RULES.md, "Set-up" and "Commands")."""

from ..canonical import canonical_text
from ..errors import InvalidInput
from .areas import create_area
from .battle import Battle, Rejected
from .boards import new_board
from .callbacks import broadcast
from .clock import run_until
from .commands import read_command
from .rules import Rules
from .state import State, empty_state
from .units import spawn


def start(rules: Rules[Battle], seed: object = 0) -> State:
    """Give the state after set-up. A battle draws no random numbers, so the seed is unused."""
    battle = Battle(rules, empty_state())
    try:
        spawn(battle, rules.roster)
        for terrain in rules.terrain:
            create_area(battle, terrain.name, terrain.at, new_board(None, terrain.at))
        broadcast(battle, "battleStart")
    except Rejected as failure:
        raise InvalidInput("invalid_config", f"set-up fails ({failure})", {"path": ""}) from None
    return battle.state()


def execute(rules: Rules[Battle], state: State, command: object) -> State:
    """Give the state after a command, or raise `Rejected`. The state that is passed in never changes."""
    battle = Battle(rules, state)
    read_command(command)(battle)
    run_until(battle, battle.time)
    return battle.state()


def step(rules: Rules[Battle], state: State, command: object) -> State:
    """Like `execute`, but a rejected command gives the same state back."""
    try:
        return execute(rules, state, command)
    except Rejected:
        return state


def digest(rules: Rules[Battle], state: State) -> str:
    return canonical_text({name: value for name, value in state.items() if name != "events"})

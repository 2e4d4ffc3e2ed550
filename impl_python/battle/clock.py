"""Milliseconds and rounds (RULES.md, "Time")."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .areas import remove_area
from .battle import Battle, Signal
from .callbacks import behaviour_of, broadcast, dispatch
from .containers import remove_container
from .orders import end_phase, step_unit
from .projectiles import step_projectile
from .state import Host, Periodic, Table
from .units import die


class _Timer(NamedTuple):
    """A field that holds a time or a round, and what happens when that comes."""

    stage: int
    table: Table
    field: str
    fire: Callable[[Battle, Any], None]


def _pulse_host(battle: Battle, host: Host) -> None:
    interval = behaviour_of(battle, host).interval
    assert interval
    battle.update("pulse", host, {"nextPulse": battle.time + interval})
    dispatch(battle, [host], Signal("pulse"))


def _pulse_periodic(battle: Battle, periodic: Periodic) -> None:
    left = None if periodic["left"] is None else periodic["left"] - 1
    battle.update("pulse", periodic, {"nextPulse": battle.time + periodic["interval"], "left": left})
    if left == 0:
        battle.delete("end", "periodics", periodic)
    battle.run(battle.rules.scripts[periodic["script"]].effects, periodic["board"])


_PULSES, _EXPIRIES, _MOVEMENT, _PHASES = range(4)
_MILLISECONDS = (
    _Timer(_PULSES, "containers", "nextPulse", _pulse_host),
    _Timer(_PULSES, "areas", "nextPulse", _pulse_host),
    _Timer(_PULSES, "periodics", "nextPulse", _pulse_periodic),
    _Timer(_EXPIRIES, "containers", "expires", remove_container),
    _Timer(_EXPIRIES, "areas", "expires", remove_area),
    _Timer(_EXPIRIES, "units", "expires", die),
    _Timer(_MOVEMENT, "units", "nextStep", step_unit),
    _Timer(_MOVEMENT, "projectiles", "nextStep", step_projectile),
    _Timer(_PHASES, "units", "phaseEnds", end_phase),
)
_ROUNDS = (
    _Timer(_EXPIRIES, "containers", "lastRound", remove_container),
    _Timer(_EXPIRIES, "areas", "lastRound", remove_area),
)


def run_until(battle: Battle, end: int) -> None:
    while due := _due(battle, _MILLISECONDS, end):
        battle.time, first_stage, _, _ = due[0]
        for time, stage, key, timer in due:
            if (time, stage) != (battle.time, first_stage):
                break
            _fire(battle, timer, key, time)
    battle.time = end


def next_timer(battle: Battle, end: int) -> int | None:
    """Give the time at which the next timer fires, if that is `end` or earlier."""
    due = _due(battle, _MILLISECONDS, end)
    return due[0][0] if due else None


def next_round(battle: Battle) -> None:
    if battle.round:
        broadcast(battle, "roundEnd")
        for last_round, _, key, timer in _due(battle, _ROUNDS, battle.round):
            _fire(battle, timer, key, last_round)
    battle.round += 1
    battle.log("round")["set"] = {"round": battle.round}
    broadcast(battle, "roundStart")


def _due(battle: Battle, timers: tuple[_Timer, ...], end: int) -> list[tuple[int, int, int, _Timer]]:
    """List the timers set for `end` or earlier, by time, stage and id."""
    return sorted(
        (time, timer.stage, key, timer)
        for timer in timers
        for key, entity in battle.tables[timer.table].items()
        if (time := entity[timer.field]) is not None and time <= end
    )


def _fire(battle: Battle, timer: _Timer, key: int, now: int) -> None:
    battle.cause = key
    # An earlier one may have removed or renewed it, and a phase of no length is due again at once.
    while (entity := battle.tables[timer.table].get(key)) and entity[timer.field] == now:
        timer.fire(battle, entity)
    battle.cause = 0

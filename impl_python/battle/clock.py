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


_PULSES = (
    _Timer("containers", "nextPulse", _pulse_host),
    _Timer("areas", "nextPulse", _pulse_host),
    _Timer("periodics", "nextPulse", _pulse_periodic),
)
_EXPIRIES = (
    _Timer("containers", "expires", remove_container),
    _Timer("areas", "expires", remove_area),
    _Timer("units", "expires", die),
)
_MOVEMENT = (_Timer("units", "nextStep", step_unit), _Timer("projectiles", "nextStep", step_projectile))
_PHASES = (_Timer("units", "phaseEnds", end_phase),)
_STAGES = (_PULSES, _EXPIRIES, _MOVEMENT, _PHASES)
_ROUND_EXPIRIES = (
    _Timer("containers", "lastRound", remove_container),
    _Timer("areas", "lastRound", remove_area),
)


def run_until(battle: Battle, end: int) -> None:
    while (instant := _next_instant(battle)) is not None and instant <= end:
        battle.time = instant
        for stage in _STAGES:
            _fire(battle, stage, instant)
    battle.time = end


def next_round(battle: Battle) -> None:
    if battle.round:
        broadcast(battle, "roundEnd")
        _fire(battle, _ROUND_EXPIRIES, battle.round)
    battle.round += 1
    battle.log("round")["set"] = {"round": battle.round}
    broadcast(battle, "roundStart")


def _next_instant(battle: Battle) -> int | None:
    times = (
        entity[field]
        for stage in _STAGES
        for table, field, _ in stage
        for entity in battle.table(table).values()
    )
    return min((time for time in times if time is not None), default=None)


def _fire(battle: Battle, timers: tuple[_Timer, ...], now: int) -> None:
    def due(key: int, timer: _Timer) -> bool:
        entity = battle.table(timer.table).get(key)
        return entity is not None and entity[timer.field] is not None and entity[timer.field] <= now

    collected = {key: timer for timer in timers for key in battle.table(timer.table) if due(key, timer)}
    for key, timer in sorted(collected.items()):
        battle.cause = key
        # An earlier one may have removed or renewed it, and a phase of no length is due again at once.
        while due(key, timer):
            timer.fire(battle, battle.table(timer.table)[key])
    battle.cause = 0

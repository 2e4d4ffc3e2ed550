"""Who hears a signal, and in what order (RULES.md, "Callbacks")."""

from collections.abc import Iterable

from .battle import Battle, Signal
from .rules import Behaviour, Listener
from .state import Area, Board, Container, Host, Lease, Unit

MAX_DEPTH = 8
POINTS = (
    *("battleStart", "roundStart", "roundEnd", "applied", "removed", "pulse", "enter", "leave", "cast"),
    *("beforeDamage", "afterDamage", "afterHeal", "beforeDeath", "death", "kill"),
)
TWO_SIDED = ("beforeDamage", "afterDamage", "afterHeal")


def behaviour_of(battle: Battle, host: Host) -> Behaviour[Battle]:
    types = battle.rules.areas if host["id"] in battle.areas else battle.rules.containers
    return types[host["name"]].behaviour


def lease(battle: Battle, behaviour: Behaviour[Battle], board: Board) -> Lease:
    duration, in_rounds = behaviour.duration, behaviour.clock == "rounds"
    return {
        "caster": board["caster"],
        "stored": board["stored"],
        "expires": battle.time + duration if duration and not in_rounds else None,
        "lastRound": max(battle.round, 1) + duration - 1 if duration and in_rounds else None,
    }


def new_host(battle: Battle, name: str, behaviour: Behaviour[Battle], board: Board) -> Host:
    return {
        "id": battle.next_id,
        "name": name,
        **lease(battle, behaviour, board),
        "nextPulse": battle.time + behaviour.interval if behaviour.interval else None,
        "uses": {point: listener.uses for point, listener in behaviour.listeners.items() if listener.uses},
    }


def containers_of(battle: Battle, unit: Unit) -> list[Container]:
    return [battle.containers[key] for key in unit["containers"]]


def areas_of(battle: Battle, unit: Unit) -> list[Area]:
    return [battle.areas[key] for key in unit["areas"]]


def notify(battle: Battle, signal: Signal) -> None:
    """Tell the containers of the signal's unit, and the areas that it is in."""
    if signal.unit is not None:
        unit = battle.units[signal.unit]
        dispatch(battle, [*containers_of(battle, unit), *areas_of(battle, unit)], signal)


def broadcast(battle: Battle, point: str) -> None:
    dispatch(battle, [*battle.containers.values(), *battle.areas.values()], Signal(point))


def dispatch(battle: Battle, hosts: Iterable[Host], signal: Signal) -> None:
    heard = [
        (host, listener)
        for host in hosts
        if (listener := behaviour_of(battle, host).listeners.get(signal.point))
        and listener.dealt == signal.dealt
    ]
    heard.sort(key=lambda pair: (-pair[1].priority, pair[0]["id"]))
    for host, listener in heard:
        if signal.point == "beforeDamage" and signal.amount == 0:
            break
        if _listening(battle, host, signal.point) and host["uses"].get(signal.point) != 0:
            _call(battle, host, listener, signal)


def _listening(battle: Battle, host: Host, point: str) -> bool:
    if host["id"] in battle.areas or point == "removed":
        return True
    container = battle.containers.get(host["id"])
    if container is None:
        return False
    holder = battle.units[container["holder"]]
    return host["id"] in holder["containers"] and (holder["alive"] or point == "death")


def _call(battle: Battle, host: Host, listener: Listener[Battle], signal: Signal) -> None:
    board = _board(battle, host, signal)
    if not listener.condition(battle, board):
        return
    outer_cause, battle.cause = battle.cause, host["id"]
    if len(battle.signals) == MAX_DEPTH:
        battle.log("limit", host["id"], point=signal.point)
    else:
        if listener.uses:
            uses = host["uses"]
            battle.update("use", host, {"uses": uses | {signal.point: uses[signal.point] - 1}})
        battle.signals.append(signal)
        battle.run(listener.effects, board)
        battle.signals.pop()
    battle.cause = outer_cause


def _board(battle: Battle, host: Host, signal: Signal) -> Board:
    container = battle.containers.get(host["id"])
    holder = container["holder"] if container else signal.unit
    source = battle.units[container["holder"]]["at"] if container else battle.areas[host["id"]]["at"]
    target = holder if signal.unit is None else signal.other
    return {
        "caster": host["caster"],
        "target": target,
        "holder": holder,
        "source": source,
        "point": source if target is None else battle.units[target]["at"],
        "amount": signal.amount,
        "flags": list(signal.flags),
        "stacks": container["stacks"] if container else 1,
        "stored": host["stored"],
    }

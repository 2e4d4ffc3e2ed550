"""Episodes: JSON objects that hold a game's steps, as `{"map": 3, "frames": [...]}` does.

Finding the tick field belongs here too, since it may be nested within the steps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...core.equality import Rules
from ...core.errors import InputError
from ...core.values import ABSENT, Json, compact, keys_of, lookup, pointer, replaced, walk
from .positions import parts_of
from .reading import Record

_NAMES_OF_A_STEP = frozenset({"step", "timestep", "frame", "tick", "turn", "round"})
_NAMES_OF_STEPS = frozenset({*(f"{name}s" for name in _NAMES_OF_A_STEP), "states", "snapshots", "trajectory"})


def _sequences(value: Json, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, list[Json]]]:
    """Each list of objects or arrays in a value that could be its steps, with its JSON Pointer.

    An object with the keys 0, 1, 2 and so on counts as a list. A list of one item may only wrap the episode.
    """
    members = dict(enumerate(value)) if isinstance(value, list) else value if isinstance(value, dict) else {}
    is_sequence = bool(members) and [*map(str, members)] == [*map(str, range(len(members)))]
    if is_sequence and keys and all(isinstance(item, dict | list) for item in members.values()):
        yield pointer(keys), list(members.values())
    if not is_sequence or len(members) == 1:
        for key, member in members.items():
            yield from _sequences(member, (*keys, str(key)))


def _longest_first(state: Json) -> list[tuple[str, list[Json]]]:
    found = _sequences(state) if isinstance(state, dict) else ()
    return sorted(found, key=lambda sequence: -len(sequence[1]))


def steps_with_tick(state: Json, tick: str) -> str | None:
    """The JSON Pointer of the longest list in a state of which most items have the tick field."""
    for path, items in _longest_first(state):
        if sum(lookup(item, tick) is not ABSENT for item in items) * 2 > len(items):
            return path
    return None


def steps_without_tick(state: Json, rules: Rules) -> str | None:
    """The JSON Pointer of the longest list in a state that is named like steps, or whose items count them.

    A list that a rule names as a whole, or by one index, is a field like any other.
    """
    named = [f"{path}/" for path in (*rules.ignore, *rules.tolerance, *rules.unordered) if path]
    for path, items in _longest_first(state):
        if keys_of(path)[-1].lower() in _NAMES_OF_STEPS or _count_steps(items):
            related = (rule for rule in named if rule.startswith(f"{path}/") or f"{path}/".startswith(rule))
            return path if all(_within_each_step(rule[:-1], path) for rule in related) else None
    return None


def _count_steps(items: Sequence[Json]) -> bool:
    fields = (keys for keys, _ in walk(items[0]) if keys and str(keys[-1]).lower() in _NAMES_OF_A_STEP)
    columns = ([lookup(item, pointer(keys)) for item in items] for keys in fields)
    return len(items) > 1 and any(
        all(type(a) is type(b) is int and a < b for a, b in pairwise(column)) for column in columns
    )


def split(record: Record, path: str) -> tuple[list[Record], list[Record]]:
    """An episode's header, which is all that stands beside its steps, and the steps."""
    rest, keys = record.state, keys_of(path)
    for depth in range(len(keys), 0, -1):
        if depth == len(keys) or not lookup(rest, pointer(keys[:depth])):
            rest = replaced(rest, keys[:depth], ABSENT)
    header = [Record(record.line, compact(rest) + "\n", rest)] if rest else []
    for key in keys:
        record = parts_of(record)[key]
    return header, list(parts_of(record).values())


def _within_each_step(rule: str, steps: str) -> bool:
    return rule.startswith(f"{steps}/*/")


def rules_of_a_step(rules: Rules, steps: str) -> Rules:
    """The rules with each path such as `/frames/*/time` shortened to start at the step: `/time`."""

    def shortened(path: str) -> str:
        return path.removeprefix(f"{steps}/*") if _within_each_step(path, steps) else path

    return replace(
        rules,
        ignore=tuple(map(shortened, rules.ignore)),
        tolerance={shortened(path): gap for path, gap in rules.tolerance.items()},
        unordered=tuple(map(shortened, rules.unordered)),
    )


def nested_tick(log: str, records: Sequence[Record], name: str) -> str | None:
    """The JSON Pointer, from the top of a step, of the field of this name in a log's first records."""
    steps = [items[-1] for _, items in _longest_first(records[0].state)] if len(records) == 1 else []
    for state in (*steps, *(record.state for record in reversed(records))):
        fields = {pointer(keys): value for keys, value in walk(state) if keys[-1:] == (name,)}
        if len(set(map(compact, fields.values()))) > 1:
            raise InputError(
                f"{log}: several fields are called {name}: {', '.join(fields):.300}",
                "Give --tick the JSON Pointer of the one that counts the ticks.",
            )
        if fields:
            return next(iter(fields))
    return None

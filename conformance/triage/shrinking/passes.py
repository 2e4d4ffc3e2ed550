"""Smaller cases that may still fail. Each pass is a pure function of a case, boldest candidates first."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations
from random import Random

from ...core.cases import Case
from ...core.values import Json, at, encoded, replaced, walk
from .simpler import reduced, simpler, spans

_LONGEST_SLIDING_RUN = 4
"""A whole turn, or a round of four players."""
# Pairs grow with the square of the length. These limits keep any one pass from using up a stage's effort.
_LONGEST_FOR_PAIRS = 400
_LONGEST_FOR_SUMS = 12
_PAIRS_A_PASS = 6000
_GROUPS_A_PASS = 100
_OTHER_SEEDS = (*range(1, 33), *(3**power for power in range(12, 20)))
"""Some are large, since a simple generator begins alike for all small seeds."""


def without(case: Case, indices: Collection[int]) -> Case:
    """The case without the commands at these indices."""
    gone, resume = set(indices), case.resume
    if resume:
        resume = replace(resume, step=resume.step - sum(index < resume.step for index in gone))
    commands = [command for index, command in enumerate(case.commands) if index not in gone]
    return replace(case, commands=commands, resume=resume)


def fewer_earlier_cases(case: Case) -> Iterator[Case]:
    """The case with less played before it in the process, for a fault that one game leaves to the next."""
    before = case.before
    for start, end in spans(len(before)):
        if end - start < len(before):
            yield replace(case, before=before[:start] + before[end:])
    if before:
        yield without(case, range(len(case.commands)))
    if len(before) == 1:
        for start, end in spans(len(before[0].commands)):
            yield replace(case, before=(without(before[0], range(start, end)),))


def without_runs(case: Case) -> Iterator[Case]:
    """The case without a half, a quarter and so on, and then without a short run from every place."""
    count = len(case.commands)
    for start, end in spans(count):
        yield without(case, range(start, end))
    for length in range(2, _LONGEST_SLIDING_RUN + 1):
        for start in reversed(range(count - length + 1)):
            yield without(case, range(start, start + length))


def without_pairs(case: Case) -> Iterator[Case]:
    """The case without two commands that can go only together, such as a move and its undoing."""
    count, random = len(case.commands), Random(len(case.commands))
    if case.resume or count > _LONGEST_FOR_PAIRS:
        return

    def disturbance(pair: tuple[int, int]) -> float:
        """Near changes disturb little between them, and late ones little after them."""
        early, late = pair
        return (late - early + 2) * random.uniform(1, 3) + (count - early) / 8

    for pair in sorted(combinations(range(count), 2), key=disturbance)[:_PAIRS_A_PASS]:
        yield without(case, pair)


def without_groups(case: Case) -> Iterator[Case]:
    """The case without all commands that have one value in one field, such as the orders to a unit."""
    groups: dict[tuple[str, bytes], list[int]] = {}
    for index, command in enumerate(case.commands[:-1]):
        for key, value in command.items() if type(command) is dict else [("", command)]:
            groups.setdefault((key, encoded(value)), []).append(index)
    for group in sorted(groups.values(), key=len, reverse=True)[:_GROUPS_A_PASS]:
        if len(group) > 1:
            yield without(case, group)


def summed(case: Case) -> Iterator[Case]:
    """The case with two commands that differ only in a number made one, with the sum of those."""
    commands = case.commands
    for early, late in combinations(range(len(commands)), 2) if len(commands) <= _LONGEST_FOR_SUMS else ():
        for keys, part in walk(commands[early]):
            other = at(commands[late], keys)
            if type(part) is type(other) is int and replaced(commands[early], keys, other) == commands[late]:
                yield without(_with(case, late, replaced(commands[late], keys, part + other)), [early])


def simpler_seeds(case: Case) -> Iterator[Case]:
    """The same commands on a small seed."""
    for seed in range(1, min(case.seed, 12)) if type(case.seed) is int else ():
        yield replace(case, seed=seed)


def with_simpler_part(case: Case, index: int | None, position: int) -> Iterator[Case] | None:
    """Simpler values for one part of a command, or of the config. `None` if there is no such part."""
    if index is not None and index >= len(case.commands):
        return None
    whole = case.config if index is None else case.commands[index]
    parts = sorted(walk(whole), key=lambda part: len(part[0]))
    if position >= len(parts):
        return None
    return (_with(case, index, value) for value in simpler(whole, *parts[position]))


def reduced_together(case: Case) -> Iterator[Case]:
    """The case with a smaller value and also fewer commands or another seed, which a lower limit may need."""
    for index, whole in [(None, case.config), *enumerate(case.commands[:10])]:
        for smaller in (_with(case, index, value) for value in reduced(whole)):
            yield from (without(smaller, range(*span)) for span in spans(len(case.commands)))
            yield from (replace(smaller, seed=seed) for seed in _OTHER_SEEDS)


def _with(case: Case, index: int | None, value: Json) -> Case:
    """The case with another command at an index, or with another config."""
    if index is not None:
        return replace(case, commands=[*case.commands[:index], value, *case.commands[index + 1 :]])
    before = (replace(other, config=value) if other.config == case.config else other for other in case.before)
    return replace(case, config=value, before=tuple(before))

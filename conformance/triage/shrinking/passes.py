"""Smaller cases that may still fail. Each pass is a pure function of a case, boldest candidates first."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, permutations, zip_longest
from random import Random

from ...core.cases import Case
from ...core.values import ABSENT, Json, walk
from .simpler import reduced, simpler, spans

_LONGEST_SLIDING_RUN = 4
_LONGEST_FOR_PAIRS = 400
_REACH_OF_A_MERGE = 60
_PAIRS_A_PASS = 6000
_OTHER_SEEDS = (*range(1, 33), *(3**power for power in range(12, 20)))

_Edit = Mapping[int, Json]
"""By index, the command to put in its place, or `ABSENT` for none."""


def without(case: Case, indices: Collection[int]) -> Case:
    gone, resume = set(indices), case.resume
    if resume:
        resume = replace(resume, step=resume.step - sum(index < resume.step for index in gone))
    commands = [command for index, command in enumerate(case.commands) if index not in gone]
    return replace(case, commands=commands, resume=resume)


def fewer_earlier_cases(case: Case) -> Iterator[Case]:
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
    """Halves, quarters and so on, and then short runs from every place, since a turn may begin anywhere."""
    count = len(case.commands)
    for start, end in spans(count):
        yield without(case, range(start, end))
    for length in range(2, _LONGEST_SLIDING_RUN + 1):
        for start in reversed(range(count - length + 1)):
            yield without(case, range(start, start + length))


def without_pairs(case: Case) -> Iterator[Case]:
    """Two changes that are legal only together: a move and its undoing, or one move of each player."""
    commands = case.commands
    if case.resume or len(commands) > _LONGEST_FOR_PAIRS:
        return
    merges = list(_merges(commands))
    for edit in merges:
        yield replace(case, commands=_edited(commands, edit, lanes=1))
    edits = [*({index: ABSENT} for index in range(len(commands))), *merges]
    random = Random(len(commands))

    def distance(pair: tuple[_Edit, _Edit]) -> float:
        """Near changes disturb little between them, and late ones little after them."""
        first, second = (max(edit) for edit in pair)
        return (abs(first - second) + 2) * random.uniform(1, 3) + (len(commands) - min(first, second)) / 8

    pairs = [(a, b) for index, a in enumerate(edits) for b in edits[:index] if a.keys().isdisjoint(b)]
    for first, second in sorted(pairs, key=distance)[:_PAIRS_A_PASS]:
        edit = {**first, **second}
        yield replace(case, commands=_edited(commands, edit, lanes=1))
        lost = [index % 2 for index, command in edit.items() if command is ABSENT]
        if 2 * sum(lost) == len(lost):
            yield replace(case, commands=_edited(commands, edit, lanes=2))


def _merges(commands: Sequence[Json]) -> Iterator[_Edit]:
    """A move from a to b and the next from b to c become one from a to c, or none if c is a."""
    for index, first in enumerate(commands):
        links = (
            (later, second, origin, target)
            for later, second in enumerate(commands[index + 1 : index + _REACH_OF_A_MERGE], index + 1)
            if type(first) is type(second) is dict and first.keys() == second.keys()
            for origin, target in permutations(first, 2)
            if first[origin] != first[target] == second[origin]
        )
        for later, second, origin, target in islice(links, 2):
            if first[origin] == second[target]:
                yield {index: ABSENT, later: ABSENT}
            else:
                merged = {**first, target: second[target]}
                yield {index: merged, later: ABSENT}
                yield {index: ABSENT, later: merged}


def _edited(commands: Sequence[Json], edit: _Edit, lanes: int) -> list[Json]:
    """With two lanes, each player's later commands move up in that player's own turns."""
    edited = [edit.get(index, command) for index, command in enumerate(commands)]
    kept = [[command for command in edited[lane::lanes] if command is not ABSENT] for lane in range(lanes)]
    return [
        command for turn in zip_longest(*kept, fillvalue=ABSENT) for command in turn if command is not ABSENT
    ]


def simpler_seeds(case: Case) -> Iterator[Case]:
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
    """A smaller value may fail only with fewer commands, as a lower limit does, or on another deal."""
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

"""The suspect values: names, such as a card's, that nearly every failing step involves and few others do."""

from collections.abc import Callable, Iterable, Iterator
from statistics import mean

from ...core.coverage import SuspectValue
from ...core.values import ABSENT, Json, walk
from ...coverage.counter import Point
from .evidence import Steps
from .ranking import spreads
from .steps import Step

_LONGEST_NAME = 40  # Longer text is a message or a board.
_NEARLY_EVERY = 0.9  # A few of the failing steps may be another fault's.
_FEW = 0.45
"""Under a half, which any name reaches that is all through the failing game and in no other."""
_SAMPLED_STEPS = 250
"""Of each kind of passing step, since these have to be decoded."""


def suspect_values(steps: Steps, entries: Callable[[Step], Iterable[Point]]) -> dict[SuspectValue, float]:
    """The suspect values with their scores, the best first. `entries` gives the table entries a step read."""
    read = [(str(point.value), spread) for point, spread in spreads(steps, entries).items()]
    found = [*read]
    near, ordinary = (
        [one for one in some if one.state() is not ABSENT] for some in (steps.near, steps.ordinary)
    )
    for names_of in (_moved, _touched, _present):
        found += spreads(Steps(steps.failing, near, ordinary), names_of, _SAMPLED_STEPS).items()
    best: dict[SuspectValue, float] = {}
    # Among equals, an entry that the step read is likelier than a name that only stands in its states.
    for name, spread in sorted(found, key=lambda one: (-one[1].score, one not in read, one[0])):
        if spread.failing >= _NEARLY_EVERY and mean(spread.passing) < _FEW and 0 < len(name) <= _LONGEST_NAME:
            best.setdefault(SuspectValue(name), spread.score)
    return best


def _moved(step: Step, *, beside: bool = False) -> set[str]:
    """The names in a step's command, and those that it puts into the state or takes out."""
    commands, after = step.case.commands, step.state()
    cause = commands[step.number - 1] if 0 < step.number <= len(commands) else step.case.config
    return {*_texts(cause), *(() if after is ABSENT else _changed(step.state(1), after, beside))}


def _touched(step: Step) -> set[str]:
    """The names that a step moves, and those in each object that it changes, such as a hit unit's species."""
    return _moved(step, beside=True)


def _present(step: Step) -> set[str]:
    """The names anywhere in a step's config, or in the state before it."""
    return {*_texts(step.case.config), *_texts(step.state(1))}


def _changed(before: Json, after: Json, beside: bool) -> Iterator[str]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        yield from before.keys() ^ after.keys()
        for key in before.keys() | after.keys():
            old, new = before.get(key), after.get(key)
            yield from [old] if beside and isinstance(old, str) and old == new else _changed(old, new, beside)
    elif isinstance(before, list) and isinstance(after, list):
        gone, come = [one for one in before if one not in after], [one for one in after if one not in before]
        if len(gone) == len(come):
            for old, new in zip(gone, come, strict=True):
                yield from _changed(old, new, beside)
        else:
            yield from _texts([gone, come])
    else:
        yield from _texts([before, after])


def _texts(value: Json) -> Iterator[str]:
    return (part for _, part in walk(value) if isinstance(part, str))

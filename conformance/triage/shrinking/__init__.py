"""Making a failing case small. Hypothesis cannot, since it shrinks only the values that it drew itself.

`passes` propose smaller cases, `shrinker` tries them against a predicate, and `predicate` is the one that
asks real adapters. Where no removal works, `rerouting` plays a new game and `wandering` varies this one.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

from ...core.failure import Failure
from ...project.suite import DEFAULT_CASES
from ...session.loop import RunLoop
from ..reproducer import Reproducer
from .predicate import Judge, OutOfEffort, SameFault
from .rerouting import reroute
from .shrinker import Shrinker
from .wandering import wander

# Effort is counted in states read. With an ordinary engine, all the stages take about twenty seconds.
_PRUNING_EFFORT = 45_000
_WANDERING_EFFORT = 30_000
_MOST_REROUTING_EFFORT = 160_000
_PATIENCE = 60
"""Variations for each command after which wandering gives up. It grows more slowly than the effort."""


def shrink(
    reproducer: Reproducer,
    failure: Failure,
    loop: RunLoop | None = None,
    *,
    effort: float = 1,
    fresh: bool = False,
    judge: Judge | None = None,
    improved: Callable[[Failure], None] = lambda _: None,
) -> Failure:
    """The same fault in the smallest valid case that can be found with a multiple of the usual `effort`.

    Effort is a count, so that a failure shrinks the same on any machine unless the loop's time runs out.
    `judge` stands in for `Reproducer.examine`, and `improved` is told of each smaller failure.
    """
    assert failure.case
    quick = judge is None and not fresh
    judge = judge or partial(reproducer.examine, fresh=fresh, soundness=failure.kind == "invariant")
    predicate = SameFault(reproducer, failure, judge, loop or RunLoop(), improved, quick=quick, fresh=fresh)
    shrinker = Shrinker(failure.case, predicate)
    settings = reproducer.suite.settings
    # A suite that asks for few games has a slow engine, so its search is cut in proportion.
    commands = (settings.cases or DEFAULT_CASES) * settings.commands
    rerouting = min(2 * commands, _MOST_REROUTING_EFFORT) if effort >= 1 else 0
    patience = _PATIENCE * effort**0.7
    stages: list[tuple[float, Callable[[], None]]] = [
        (_PRUNING_EFFORT * effort, shrinker.shorten),
        (rerouting, partial(reroute, shrinker, predicate, Random(0))),
        (_WANDERING_EFFORT * effort, partial(wander, shrinker, predicate, Random(0), patience)),
        (_PRUNING_EFFORT * effort, shrinker.run),
    ]
    for _ in range(math.ceil(effort)):
        before = shrinker.case
        for amount, stage in stages:
            predicate.effort = amount
            with suppress(OutOfEffort):
                stage()
        if shrinker.case is before:
            break
    return predicate.best

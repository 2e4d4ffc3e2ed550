"""Where to look for a fault: the lines and values that failing steps have, and passing steps seldom do."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from operator import attrgetter

from ...core.coverage import Suspect, SuspectLine, SuspectValue
from ...core.errors import InputError
from ...core.failure import Failure
from ...core.values import ABSENT, encoded, keys_of
from ...corpus.memory import cases_to_certify, read_memory
from ...corpus.store import Vector, read_vectors
from ...coverage.counter import CountingAdapter, Point
from ...execution.hurrying import short_limit
from ...generation.pool import FIXED_SEED, Pool, load_pool, starting_points
from ...project.suite import Suite
from ...session.session import Session
from ...transport.protocol import AdapterFault, items_a_reply
from .evidence import Gatherer, Steps
from .lines import suspect_lines
from .ranking import Ranked
from .steps import Pair, Step
from .values import suspect_values

MOST_SUSPECTS = 5
_MOST_VALUES = 2
"""A step often reads two entries together, such as an attacker's and a defender's."""
_SHARE_OF_THE_BEST = 0.5
"""What scores less than this, beside the best suspect, does not stand out."""
_TRACED_STEPS = 100
"""Of one game, so that the budget is spread over some dozens of them."""
_SHARE_OF_CERTIFY = 1 / 60
_BUDGETS = (600, 2500)
"""In traced steps. `certify` is sized to take a minute, so that share of it takes a second on any engine."""


def with_suspects(
    session: Session, suite: Suite, failures: Sequence[Failure], vectors: Sequence[Vector] | None = None
) -> list[Failure]:
    """The failures, with suspects for each divergence of a port. The `vectors` are read if not given."""
    wanted = [one for one in failures if _can_have_suspects(session, suite, one)]
    if not wanted:
        return list(failures)
    found: dict[int, tuple[Suspect, ...]] = {}
    budget, window = _budget(suite), _window(wanted)
    with ExitStack() as stack, suppress(AdapterFault):  # A process that cannot even start has no suspects.
        reference, pool = stack.enter_context(CountingAdapter.of(session, suite, suite.reference)), None
        for name in dict.fromkeys(one.implementation for one in wanted):
            with CountingAdapter.of(session, suite, name) as port:
                for adapter in (port, reference):
                    adapter.connection.start()
                if any(one.hung and one.implementation == name for one in failures):
                    port.connection.timeout = short_limit(0)  # It is likely to hang in these games too.
                pool = pool or _pool(session, suite, vectors)
                gatherer = Gatherer(Pair(suite, port, reference), pool, budget, window)
                for failure in (one for one in wanted if one.implementation == name):
                    steps = gatherer.steps(failure)
                    found[id(failure)] = _suspects(gatherer.pair, steps, failure) if steps else ()
    return [replace(one, suspects=found.get(id(one))) for one in failures]


def _can_have_suspects(session: Session, suite: Suite, failure: Failure) -> bool:
    """A crash has its traceback, and a difference that comes and goes has no failing step to study."""
    sides = {failure.implementation, suite.reference}
    is_lasting = failure.kind == "divergence" and failure.case is not None and len(sides) == 2
    return is_lasting and all(
        session.offers(name, suite) and not session.channel(name).lost for name in sides
    )


def _budget(suite: Suite) -> float:
    least, most = _BUDGETS
    commands = cases_to_certify(suite, read_memory(suite)) * suite.settings.commands
    return max(least, min(commands * _SHARE_OF_CERTIFY, most))


def _window(failures: Sequence[Failure]) -> int:
    """How many steps of a game to trace, which is fewer where they would not fit in a reply."""
    states = (frame.expected for one in failures for frame in one.frames[-1:] if frame.expected is not ABSENT)
    return min(_TRACED_STEPS, items_a_reply(max((len(encoded(state)) for state in states), default=0)))


def _pool(session: Session, suite: Suite, vectors: Sequence[Vector] | None) -> Pool:
    """The vectors' own configs, commands and seeds will do, and drawing others takes seconds."""
    with suppress(InputError):  # `shrink` works with vectors that are out of date.
        vectors = read_vectors(suite) if vectors is None else vectors
    if not (cases := starting_points(vectors or ())):
        return load_pool(session, suite, FIXED_SEED)
    configs, commands, seeds = ([*map(attrgetter(name), cases)] for name in ("config", "commands", "seed"))
    return Pool(configs, commands, seeds, range(0), cases)


def _suspects(pair: Pair, steps: Steps, failure: Failure) -> tuple[Suspect, ...]:
    """The port's lines and the values by their scores, and then the reference's best line."""
    fields = {key for path in failure.paths for key in [k for k in keys_of(path) if not k.isdecimal()][-1:]}
    port = suspect_lines(pair.port, steps, attrgetter("port"), fields)
    reference = suspect_lines(pair.reference, steps, attrgetter("reference"), fields)

    def entries(step: Step) -> Iterator[Point]:
        side, ran = (pair.port, step.port) if pair.port.points else (pair.reference, step.reference)
        return (point for point in map(side.points.__getitem__, ran) if point.value is not None)

    ranked = _merged(port or reference, suspect_values(steps, entries)[:_MOST_VALUES])
    rule = [one.suspect for one in reference[:1] if port]
    return (*ranked[: MOST_SUSPECTS - len(rule)], *rule)


def _merged(lines: Sequence[Ranked[SuspectLine]], values: Sequence[Ranked[SuspectValue]]) -> list[Suspect]:
    """A value leads if it beats every line. Otherwise the best is third, however many lines score as well."""
    least = max((one.score for one in (*lines, *values)), default=0) * _SHARE_OF_THE_BEST
    places: list[Suspect] = [one.suspect for one in lines if one.score >= least]
    leading = [one.suspect for one in values if not lines or one.score > lines[0].score]
    following = [one.suspect for one in values[:1] if not leading and one.score >= least]
    return [*leading, *places[:2], *following, *places[2:]]

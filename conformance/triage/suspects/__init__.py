"""Where to look for a fault: the lines and values that failing steps have, and passing steps seldom do."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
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
from .steps import Pair, Step
from .values import suspect_values

_MOST_SUSPECTS = 5  # Few people read further down a list.
_MOST_VALUES = 2
"""A step often reads two entries together, such as an attacker's and a defender's."""
_SHARE_OF_THE_BEST = 0.5
"""What scores less than this, beside the best suspect, does not stand out."""
_TRACED_STEPS = 100
"""Of one game, so that the budget is spread over some dozens of them."""
_SHARE_OF_CERTIFY = 1 / 60  # `certify` is sized to take a minute, so this takes a second on any engine.
_LEAST_BUDGET, _MOST_BUDGET = 600, 2500  # In traced steps. Fewer rank by chance, and more hardly better.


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
    """Whether a failure is a port's lasting divergence. A crash has its traceback instead."""
    sides = {failure.implementation, suite.reference}
    is_lasting = failure.kind == "divergence" and failure.case is not None and len(sides) == 2
    return is_lasting and all(
        session.offers(name, suite) and not session.channel(name).lost for name in sides
    )


def _budget(suite: Suite) -> float:
    with suppress(InputError):  # A damaged memory must not cost a failure that is already shrunk.
        commands = cases_to_certify(suite, read_memory(suite)) * suite.settings.commands
        return max(_LEAST_BUDGET, min(commands * _SHARE_OF_CERTIFY, _MOST_BUDGET))
    return _LEAST_BUDGET


def _window(failures: Sequence[Failure]) -> int:
    """How many steps of a game to trace, which is fewer where they would not fit in a reply."""
    states = (frame.expected for one in failures for frame in one.frames[-1:] if frame.expected is not ABSENT)
    return min(_TRACED_STEPS, items_a_reply(max((len(encoded(state)) for state in states), default=0)))


def _pool(session: Session, suite: Suite, vectors: Sequence[Vector] | None) -> Pool:
    """A pool of the vectors' own configs, commands and seeds, since drawing others takes seconds."""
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

    values = dict(islice(suspect_values(steps, entries).items(), _MOST_VALUES))
    rule = [*reference][:1] if port else []
    return (*_merged(port or reference, values)[: _MOST_SUSPECTS - len(rule)], *rule)


def _merged(lines: Mapping[SuspectLine, float], values: Mapping[SuspectValue, float]) -> list[Suspect]:
    """Lines and values in one order. A value leads if it beats every line, or else the best is third."""
    best_line = max(lines.values(), default=0)
    least = max([best_line, *values.values()]) * _SHARE_OF_THE_BEST
    places = [line for line, score in lines.items() if score >= least]
    leading = [value for value, score in values.items() if score > best_line]
    following = [] if leading else [value for value, score in values.items() if score >= least][:1]
    return [*leading, *places[:2], *following, *places[2:]]

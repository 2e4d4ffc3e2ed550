"""What a campaign starts from, kept to the configs that `--where` allows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...core.cases import Case
from ...core.values import encoded
from ...corpus.store import Vector
from ...generation.pool import Pool, load_pool, pool_beside, starting_points
from ...project.suite import Suite
from ...session.session import Session


def pool_within(session: Session, suite: Suite, seed: int, vectors: Sequence[Vector]) -> Pool:
    """The pool of inputs. With `--where` the vectors stand in for its routes, which use other configs."""
    if not (where := session.selection.where):
        return pool_beside(session, suite, seed, vectors)
    wanted = [vector for vector in vectors if where.holds(vector.case.config)]
    pool = load_pool(session, suite, seed, starting_points(wanted))
    every = [*filter(where.holds, pool.configs), *(vector.case.config for vector in wanted)]
    configs = list({encoded(config): config for config in every}.values())
    return replace(pool, configs=configs, commands=[pool.commands_for(config) for config in configs])


def cases_within(session: Session, cases: Iterable[Case]) -> list[Case]:
    """Those whose configs `--where` allows."""
    return [case for case in cases if session.selection.where.holds(case.config)]

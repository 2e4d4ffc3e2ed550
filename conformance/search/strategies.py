"""Chooses the scheduler and policy that play next, and so the mix of plain and guided games."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ..core.values import Json, walk
from .archive import Archive
from .budget import Budget, Shares
from .feedback import Events, Feedback, Variants
from .knowledge import Knowledge
from .policies import POLICIES, Careful, Policy
from .schedulers import NewGames, RareCells, RarePoints, Recordings, Scheduler

_PLAIN_SHARES = (0.25, 0.75)
"""The share of plain games in a compared search, for a tiny config and for a rich one."""
_RICH_CONFIG = 60
"""A config is rich with this many values, about as many as two teams have with their units and moves."""
_PLAIN_SHARE_UNCOMPARED = 0.06
"""A plain game seldom reaches anything worth keeping. Its worth is in being compared."""
_MARATHON_SHARE = 0.3
"""The share of marathons, as a multiple of the smaller of the plain and the guided share."""
_RECORDINGS_SHARE = 0.3
"""Large, since real matches reach what no random play does."""
_NEW_GAMES_SHARES = Shares(0.4, 0.1)
"""For careful games from step 0, beside the feedbacks' own shares."""
_SMALL_GAMES_SHARES = Shares(0.8, 0.05)
"""For games on the smallest config of each kind, in which an ending is easiest to reach."""
_RARE_CODE_SHARES = Shares(4, 4)
"""For variations of the games that ran the rarest code, which is where the faults that are left lie."""

_PLAIN_LENGTHS = (2, 25, 25)
"""The lengths of plain games, as multiples of the suite's `commands`. Most should reach their end."""
_LONGEST_PLAIN_GAME = 1000
"""Longer games are left to marathons, so that plain games see many configs."""
_MARATHONS = (1500, 1500, 4000, 12_000)
"""The lengths of the few very long games, in which slow counters and timers run out."""
_STEPS_AFTER_A_PROBE = 6
"""Enough for a delayed effect to show."""

GLANCE_INTERVAL, PLAIN_GLANCE_INTERVAL = 8, 32
"""The steps between two looks at a game that is played blind, since a look costs more than a step."""


@dataclass(frozen=True, eq=False)
class Strategy:
    """A scheduler, with the policies that play its games."""

    scheduler: Scheduler
    policies: Budget[type[Policy]]
    archive: Archive
    """The archive whose new cells count as its finds."""
    lengths: Sequence[float] = ()
    """In commands, where they are not the policy's usual ones."""
    interval: int = GLANCE_INTERVAL
    thorough: bool = False
    """Whether all facts are read even where it plays blind."""

    def can_play(self, suitable: Sequence[type[Policy]]) -> bool:
        """Whether it has somewhere to begin, and one of these policies."""
        return self.policies.has_any(suitable) and self.scheduler.ready


class Mix:
    """Shares out the rounds of a search among its strategies.

    Plain games, marathons and recordings have fixed shares. The rest moves to the feedbacks that are finding.
    """

    def __init__(self, knowledge: Knowledge, random: Random, *, compared: bool) -> None:
        self._knowledge = knowledge
        commands, events = knowledge.suite.settings.commands, knowledge.archives[Events.name]
        new_games = NewGames(knowledge)
        lengths = [max(commands, min(commands * factor, _LONGEST_PLAIN_GAME)) for factor in _PLAIN_LENGTHS]
        plain = Strategy(new_games, _plain_policies(), events, lengths, PLAIN_GLANCE_INTERVAL)
        marathons = Strategy(new_games, _plain_policies(), events, _MARATHONS, PLAIN_GLANCE_INTERVAL)
        recordings = Strategy(Recordings(knowledge), _all_policies(), events)
        self._fixed = [plain, marathons, recordings]

        share = _plain_share(knowledge.pool.configs) if compared else _PLAIN_SHARE_UNCOMPARED
        shares: dict[Strategy | None, float] = {
            None: 1 - share,  # All the guided strategies together.
            plain: share,
            marathons: _MARATHON_SHARE * min(share, 1 - share),
            recordings: _RECORDINGS_SHARE,
        }
        self._budget = Budget({part: Shares(one, one) for part, one in shares.items()}, adapts=False)
        self._budget.delay(
            marathons, random.uniform(0, _MARATHONS[0])
        )  # Or each short search would have one.

        self._guided = {
            Strategy(NewGames(knowledge, examples=True), _only(Careful.name), events): _NEW_GAMES_SHARES
        }
        if any(map(knowledge.variant, knowledge.pool.configs)):
            small = Strategy(
                NewGames(knowledge, small=True), _all_policies(), knowledge.archives[Variants.name]
            )
            self._guided[small] = _SMALL_GAMES_SHARES
        self._guided |= {self._guided_by(feedback): feedback.shares for feedback in knowledge.feedbacks}
        self._guided[Strategy(RarePoints(knowledge), _all_policies(), events)] = _RARE_CODE_SHARES
        self._guided_budget = Budget(self._guided, adapts=True)

    def choose(self, *, lists_moves: bool) -> tuple[Strategy, type[Policy]]:
        """The strategy and the policy for the next round."""
        knowledge = self._knowledge
        real_time = knowledge.profiler.profile.real_time
        suitable = [policy for policy in POLICIES if policy.suits(knowledge, lists_moves=lists_moves)]
        fixed = [one for one in self._fixed if one.can_play(suitable)]
        strategy = self._budget.choose([None, *fixed], real_time=real_time)
        if strategy is None:
            guided = [one for one in self._guided if one.can_play(suitable)]
            strategy = self._guided_budget.choose(guided, real_time=real_time)
        return strategy, strategy.policies.choose(suitable, real_time=real_time)

    def pay(self, strategy: Strategy, policy: type[Policy], effort: float, new_cells: int) -> None:
        """Take in what the round that it chose cost and found."""
        # As a share of the archive, since one signal may tell far more apart than another.
        growth = new_cells / (len(strategy.archive.cells) + 100)
        strategy.policies.pay(policy, effort, growth)
        self._budget.pay(None if strategy in self._guided else strategy, effort)
        if strategy in self._guided:
            self._guided_budget.pay(strategy, effort, growth)

    def _guided_by(self, feedback: Feedback) -> Strategy:
        scheduler, commands = RareCells(self._knowledge, feedback), self._knowledge.suite.settings.commands
        policies = _only(feedback.policy) if feedback.policy else _all_policies()
        lengths = [min(commands, _STEPS_AFTER_A_PROBE)] if feedback.probed else []
        return Strategy(scheduler, policies, scheduler.archive, lengths, thorough=feedback.thorough)


def _only(name: str) -> Budget[type[Policy]]:
    return Budget({policy: Shares(1, 1) for policy in POLICIES if policy.name == name}, adapts=False)


def _all_policies() -> Budget[type[Policy]]:
    return Budget({policy: policy.shares for policy in POLICIES}, adapts=True)


def _plain_policies() -> Budget[type[Policy]]:
    return Budget({policy: policy.plain_shares for policy in POLICIES}, adapts=False)


def _plain_share(configs: Sequence[Json]) -> float:
    """The more values a config has, the more of the game a fresh one shows."""
    sizes = sorted(sum(not isinstance(part, dict | list) for _, part in walk(one)) for one in configs[:20])
    least, most = _PLAIN_SHARES
    return least + (most - least) * min(1, sizes[len(sizes) // 2] / _RICH_CONFIG)

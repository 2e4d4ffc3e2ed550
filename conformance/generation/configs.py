"""Drawing a new config for each game, since the pool's few would miss most of a large config's content."""

from random import Random

from ..core.values import Json
from ..project.suite import Suite
from .pool import Pool
from .sampling import even_sampler
from .variation import varied

_SHARE_EVENLY_DRAWN = 0.7
"""The rest come from the pool, which has the extremes, and the `examples` that the rules accept."""
_SHARE_VARIED = 0.5  # Half stay as they are, since a varied config is more often refused.


class ConfigSampler:
    """Draws a config for each game, evenly from the schema or by varying one of the pool's."""

    def __init__(self, suite: Suite, pool: Pool, *, small: bool = False) -> None:
        """`small` configs have mostly the least numbers, so that their games soonest come to an end."""
        self._small = small
        self._schema = suite.config
        self._pool = pool
        # A suite's own strategy knows what the rules accept, and the schema alone may not.
        hook = suite.hook("generators", "configs")
        self._even = (
            None if hook else even_sampler(suite.config, fractions=suite.settings.fractions, small=small)
        )

    def fresh(self, random: Random) -> Json:
        """A new config that the schema admits."""
        if self._even and (self._small or random.random() < _SHARE_EVENLY_DRAWN):
            config = self._even(random)
            if self._schema.admits(config):
                return config
        return self.like(random.choice(self._pool.configs), random)

    def like(self, config: Json, random: Random) -> Json:
        """The config itself, or one with a few parts changed."""
        vary = random.random() < _SHARE_VARIED
        return varied(config, self._schema, self._pool.configs, random) if vary else config

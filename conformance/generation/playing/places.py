"""What a game has tried where it stands, so that it can try something else."""

from collections.abc import Callable, Mapping
from random import Random

from ...core.values import ABSENT, Json

_AFTER_A_TRY = 0.6
_AFTER_A_REPEAT = 0.1
_FAINTEST = 1e-9
_MOST_REPEATS = 3
_REMEMBERED_COMMANDS = 40


class Place:
    """All the states that have the same facts. Waiting, or going there and back, stays in one place."""

    def __init__(self) -> None:
        self._appeal: dict[str, float] = {}
        self._tried: list[Json] = []

    def choose(self, weights: Mapping[str, float], draw: Callable[[str], Json], random: Random) -> Json:
        """A command of a kind chosen by weight, unless `draw` gives `ABSENT` for every kind."""
        appeal, repeats = self._appeal, 0
        left = {kind: weight * appeal.get(kind, 1) for kind, weight in weights.items()}
        while left:
            [kind] = random.choices([*left], [*left.values()])
            if (command := draw(kind)) is ABSENT:
                del left[kind]
                continue
            repeated = command in self._tried
            factor = _AFTER_A_REPEAT if repeated else _AFTER_A_TRY
            appeal[kind] = max(appeal.get(kind, 1) * factor, _FAINTEST)
            if not repeated or (repeats := repeats + 1) == _MOST_REPEATS:
                self._tried = [command, *self._tried[:_REMEMBERED_COMMANDS]]
                return command
            left[kind] *= factor
        return ABSENT

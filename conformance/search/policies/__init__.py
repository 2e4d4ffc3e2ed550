"""A policy chooses the commands of a game. `POLICIES` lists them all."""

from .biased import Biased
from .careful import Careful
from .held import Held
from .policy import Policy, Situation
from .repeating import Repeating
from .uniform import Uniform

__all__ = ["POLICIES", "Careful", "Policy", "Situation", "Uniform"]

POLICIES: list[type[Policy]] = [Careful, Uniform, Biased, Held, Repeating]

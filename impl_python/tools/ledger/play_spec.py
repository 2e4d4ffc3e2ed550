"""Reads a play spec: one game of Ashdeck, and the goals to judge it by."""

import operator
import re
from dataclasses import dataclass
from pathlib import Path

from conformance import InputError

from ... import ashdeck
from ...errors import InvalidInput
from ..files import SPEC, read_json, require

PUBLISHED_GAME = Path(__file__).with_name("play_spec.json")

_HINT = "docs/games/ledger.md describes a play spec."
_GOALS = {"primary": "enemyHp<=0", "secondary": "playerHp>0", "limit": "turn<=turnLimit"}
_NAMES = ("turn", "energy", "playerHp", "enemyHp", "block", "dealt", "played", "turnLimit")
_RELATIONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}
_TERM = rf"\s*({'|'.join(_NAMES)}|[0-9]{{1,9}})\s*"
_GOAL = re.compile(f"{_TERM}({'|'.join(_RELATIONS)}){_TERM}")


@dataclass(frozen=True)
class Goal:
    name: str
    left: str
    relation: str
    right: str

    def holds(self, rules: ashdeck.Rules, game: ashdeck.Game) -> bool:
        values = ashdeck.save(game) | {"turnLimit": rules.turn_limit}
        left, right = (values[term] if term in values else int(term) for term in (self.left, self.right))
        return bool(_RELATIONS[self.relation](left, right))


@dataclass(frozen=True)
class PlaySpec:
    rules: ashdeck.Rules
    seed: int
    commands: list[str]
    goals: list[Goal]


def read_play_spec(path: Path) -> PlaySpec:
    source, fields = str(path), read_json(path)
    require(fields, Path(__file__).with_name("play_spec.schema.json"), source, _HINT)
    config = {"params": fields["params"], "cards": fields["cards"]}
    require(config, SPEC / "ashdeck/config.schema.json", source, _HINT)
    try:
        rules = ashdeck.load(config)
    except InvalidInput as error:
        raise InputError(f"{source}: at /cards: {error}", "Give each kind of card its own id.") from None
    for index, command in enumerate(fields["strategy"]):
        if not isinstance(command, str) or command not in ashdeck.COMMANDS:
            problem = f"{source}: at /strategy/{index}: {command!r:.60} is not a command"
            raise InputError(problem, 'Use "e", or "p0" to "p999".')
    goals = [_goal(name, text, source) for name, text in (_GOALS | fields.get("goals", {})).items()]
    return PlaySpec(rules, fields["seed"], fields["strategy"], goals)


def _goal(name: str, text: str, source: str) -> Goal:
    if match := _GOAL.fullmatch(text):
        return Goal(name, *match.groups())
    hint = f"Put one of {' '.join(_RELATIONS)} between whole numbers or these names: {', '.join(_NAMES)}."
    raise InputError(f"{source}: at /goals/{name}: {text!r:.60} is not a goal", hint)

"""The names that a definition may use, and the amounts and conditions made from them.

RULES.md, "Amounts" and "Conditions".
"""

import re
from collections.abc import Callable
from typing import TypeVar

from ..errors import InvalidInput
from ..formulas import FIXED, SCALE, Expression, Sheet, compile_expression
from .battle import Amount, Battle, Condition, checked
from .boards import ROLES, Role, unit_of
from .callbacks import areas_of
from .node import MAX_INTEGER, Node
from .rules import Script
from .state import Board, Unit

T = TypeVar("T")

UNIT_NUMBERS: dict[str, Callable[[Unit], int]] = {
    "hp": lambda unit: unit["hp"] * SCALE,
    "mana": lambda unit: unit["mana"] * SCALE,
    "x": lambda unit: unit["at"][0] * SCALE,
    "y": lambda unit: unit["at"][1] * SCALE,
}
_BOARD_NUMBERS: dict[str, Amount] = {
    "amount": lambda battle, board: board["amount"] * SCALE,
    "stacks": lambda battle, board: board["stacks"] * SCALE,
    "round": lambda battle, board: battle.round * SCALE,
}


def formula_text(node: Node) -> str:
    if isinstance(node.value, str):
        return node.value
    if isinstance(node.value, float) and node.value % 1:
        node.refuse(f'write a fraction as a formula, in quotes: "{node.value}"')
    return str(node.integer(-MAX_INTEGER))


def calculated(node: Node, attempt: Callable[[], T]) -> T:
    """Run a step of the formula calculator, and report what it refuses at this node."""
    try:
        return attempt()
    except InvalidInput as error:
        node.refuse(re.sub(r"^row \d+[,:] ", "", str(error)))


def read_expression(node: Node) -> Expression[int]:
    text = formula_text(node)
    return calculated(node, lambda: compile_expression(FIXED, text))


class Scope:
    """What loading has seen. A name may be used before it is defined, so references are checked last."""

    def __init__(self, sheet: Sheet[int]) -> None:
        self.sheet = sheet
        self.scripts: dict[str, Script[Battle]] = {}
        self.depth = 0
        self._defined: set[tuple[str, str]] = set()
        self._references: list[tuple[Node, str, str]] = []

    def define(self, kind: str, name: str) -> None:
        self._defined.add((kind, name))

    def reference(self, kind: str, node: Node) -> str:
        self._references.append((node, kind, node.name()))
        return node.name()

    def check_references(self) -> None:
        for node, kind, name in self._references:
            if (kind, name) not in self._defined:
                node.refuse(f"there is no {kind} named {name!r}")

    def define_value(self, name: str, node: Node) -> str:
        if self._built_in(name):
            node.refuse(f"{name} already means something in formulas")
        self.define("value", name)
        return name

    def amount(self, node: Node) -> Amount:
        expression = read_expression(node)
        readers = {name: self._built_in(name) or self._stored(name, node) for name in expression.names}
        return lambda battle, board: checked(
            expression.evaluate(lambda name: readers[name](battle, board)), node.path
        )

    def condition(self, node: Node) -> Condition:
        return node.record(self._condition)

    def _condition(self, node: Node) -> Condition:
        who = node.field("who", "target").choice(ROLES)
        team = node.optional("team", lambda each: each.choice(("ally", "enemy")))
        tag = node.optional("tag", Node.name)
        without_tag = node.optional("withoutTag", Node.name)
        inside = node.optional("inside", lambda each: self.reference("area", each))
        flag = node.optional("flag", Node.name)
        without_flag = node.optional("withoutFlag", Node.name)
        positive = node.optional("positive", self.amount)

        def unit_passes(battle: Battle, board: Board) -> bool:
            unit, caster = unit_of(battle, board, who), unit_of(battle, board, "caster")
            return (
                unit is not None
                and team in (None, "ally" if caster and caster["team"] == unit["team"] else "enemy")
                and (tag is None or tag in unit["tags"])
                and without_tag not in unit["tags"]
                and (inside is None or any(area["name"] == inside for area in areas_of(battle, unit)))
            )

        about_unit = any((team, tag, without_tag, inside))
        return lambda battle, board: (
            (not about_unit or unit_passes(battle, board))
            and (flag is None or flag in board["flags"])
            and without_flag not in board["flags"]
            and (positive is None or positive(battle, board) > 0)
        )

    def _built_in(self, name: str) -> Amount | None:
        prefix, _, field = name.partition("_")
        for role in ROLES:
            if prefix == role and field in UNIT_NUMBERS:
                return _of_unit(role, UNIT_NUMBERS[field])
            if prefix == role and field in self.sheet.layered:
                return _of_unit(role, lambda unit: unit["attributes"][field])
        return _BOARD_NUMBERS.get(name)

    def _stored(self, name: str, node: Node) -> Amount:
        self._references.append((node, "value", name))
        return lambda battle, board: board["stored"].get(name, 0)


def _of_unit(role: Role, read: Callable[[Unit], int]) -> Amount:
    return lambda battle, board: read(unit) if (unit := unit_of(battle, board, role)) else 0

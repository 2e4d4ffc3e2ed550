"""The stack machine that runs compiled code, and expressions that stand outside any sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from .modes import ErrorValue, Mode, N
from .parser import NEGATE, Code, parse_expression


def run(mode: Mode[N], code: Code[N], registers: Sequence[N | ErrorValue]) -> N | ErrorValue:
    stack: list[N] = []
    for instruction in code:
        if isinstance(instruction, int):
            value = registers[instruction]
        elif not isinstance(instruction, str):
            value = instruction.value
        elif instruction == NEGATE:
            value = mode.subtract(mode.zero, stack.pop())
        else:
            right = stack.pop()
            value = mode.operators[instruction](stack.pop(), right)
        # A left operand is complete before its right one begins, so the first error met is the one that wins.
        if isinstance(value, str):
            return value
        stack.append(value)
    return stack.pop()


@dataclass(frozen=True, slots=True)
class Expression(Generic[N]):
    """One compiled expression. `names` are those that it reads, in order of first appearance."""

    mode: Mode[N]
    names: tuple[str, ...]
    code: Code[N]

    def evaluate(self, lookup: Callable[[str], N | ErrorValue]) -> N | ErrorValue:
        """Evaluate it, calling `lookup` once for each of `names`."""
        return run(self.mode, self.code, [lookup(name) for name in self.names])


def compile_expression(mode: Mode[N], text: str) -> Expression[N]:
    """Compile an expression, or refuse it with `syntax` or `limit`."""
    registers: dict[str, int] = {}
    code = parse_expression(mode, text, registers)
    return Expression(mode, tuple(registers), code)

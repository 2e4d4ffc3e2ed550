"""From rows of text to a sorted program (RULES.md, "Layered attributes" and "Compilation")."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Generic, NamedTuple

from ..errors import InvalidInput
from .modes import Mode, N
from .parser import MAX_NAME_LENGTH, Code, Constant, is_name, parse_formula

MAX_NAMES = 4096


class Layers(NamedTuple):
    """The names from which a layered attribute is computed."""

    base: str
    addition: str
    ratio: str
    override: str
    switch: str


def layers(name: str) -> Layers:
    return Layers(f"基础{name}", f"{name}增加", f"{name}增比", f"{name}绝对值", f"设置{name}")


@dataclass(frozen=True, slots=True)
class Formula(Generic[N]):
    row: int
    text: str
    target: int
    code: Code[N]
    operands: tuple[int, ...]  # The registers that it reads, each once, from left to right.


@dataclass(frozen=True, slots=True)
class Sheet(Generic[N]):
    """A compiled sheet. It never changes, so any number of instances can share it."""

    mode: Mode[N]
    registers: Mapping[str, int]  # Every name, in register order.
    inputs: tuple[str, ...]
    formulas: Mapping[int, Formula[N]]  # By target, in sorted order.
    dependants: Sequence[Sequence[int]]  # For each register, the targets of the formulas that read it.
    layered: Mapping[str, Layers]
    switches: frozenset[str]

    def listing(self) -> list[str]:
        """Give the program as text: a line such as `r0 = r1 10 *` for each formula."""
        return [f"r{target} = {' '.join(map(_spell, f.code))}" for target, f in self.formulas.items()]


def _spell(instruction: int | Constant[N] | str) -> str:
    if isinstance(instruction, int):
        return f"r{instruction}"
    return instruction if isinstance(instruction, str) else instruction.text


def compile_sheet(mode: Mode[N], formulas: Sequence[str], layered: Sequence[str] = ()) -> Sheet[N]:
    """Compile `name = expression` rows, or refuse them with `syntax`, `duplicate`, `limit` or `cycle`."""
    registers: dict[str, int] = {}
    defined: dict[str, int] = {}
    written: list[Formula[N]] = []
    reserved: Sequence[str]
    for row, text, reserved in _rows(formulas, layered):
        target, code = parse_formula(mode, text, row, registers)
        for name in (target, *reserved):
            if name in defined:
                raise _error("duplicate", row, f"{name} is already defined in row {defined[name]}")
            defined[name] = row
        if len(registers) > MAX_NAMES:
            raise _error("limit", row, f"a sheet has at most {MAX_NAMES} names")
        operands = tuple(dict.fromkeys(item for item in code if isinstance(item, int)))
        written.append(Formula(row, text, registers[target], code, operands))

    dependants: list[list[int]] = [[] for _ in registers]
    for formula in written:
        for operand in formula.operands:
            dependants[operand].append(formula.target)
    placed = _sort(written, dependants)
    if len(placed) < len(written):
        raise _cycle({f.target: f for f in written if f.target not in placed}, list(registers))
    return Sheet(
        mode=mode,
        registers=registers,
        inputs=tuple(name for name, register in registers.items() if register not in placed),
        formulas=placed,
        dependants=dependants,
        layered={name: layers(name) for name in layered},
        switches=frozenset(layers(name).switch for name in layered),
    )


def _rows(formulas: Sequence[str], layered: Sequence[str]) -> Iterator[tuple[int, str, Sequence[str]]]:
    """Yield each formula with its row, and the names that it reserves as inputs."""
    for row, text in enumerate(formulas, 1):
        if text.strip(" \t"):
            yield row, text, ()
    for row, name in enumerate(layered, len(formulas) + 1):
        base, addition, ratio, override, switch = layers(name)
        if not is_name(name):
            raise _error("syntax", row, f"{name[:MAX_NAME_LENGTH]!r} is not a name")
        if len(override) > MAX_NAME_LENGTH:
            raise _error("limit", row, f"the names of its layers would be over {MAX_NAME_LENGTH} characters")
        yield row, f"{name}公式 = ({base} + {addition}) * (1 + {ratio})", (addition, ratio)
        yield row, f"{name} = {name}公式 * (1 - {switch}) + {override} * {switch}", (override, switch)


def _sort(written: list[Formula[N]], dependants: list[list[int]]) -> dict[int, Formula[N]]:
    """Place the earliest-written ready formula until none is ready."""
    position = {formula.target: index for index, formula in enumerate(written)}
    awaited = [sum(operand in position for operand in formula.operands) for formula in written]
    ready = [index for index, count in enumerate(awaited) if count == 0]
    placed: dict[int, Formula[N]] = {}
    while ready:
        formula = written[heappop(ready)]
        placed[formula.target] = formula
        for dependant in dependants[formula.target]:
            index = position[dependant]
            awaited[index] -= 1
            if awaited[index] == 0:
                heappush(ready, index)
    return placed


def _cycle(unplaced: dict[int, Formula[N]], names: list[str]) -> InvalidInput:
    visited: dict[int, int] = {}
    register = next(iter(unplaced))
    while register not in visited:
        visited[register] = len(visited)
        register = next(operand for operand in unplaced[register].operands if operand in unplaced)
    path = [names[member] for member in [*visited, register][visited[register] :]]
    row = unplaced[register].row
    return InvalidInput("cycle", f"row {row}: cycle {' → '.join(path)}", {"row": row, "path": path})


def _error(code: str, row: int, reason: str) -> InvalidInput:
    return InvalidInput(code, f"row {row}: {reason}", {"row": row})

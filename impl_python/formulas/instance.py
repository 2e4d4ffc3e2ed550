"""The values of one character, recomputed only where stale (RULES.md, "Evaluation")."""

from typing import Generic

from ..errors import InvalidInput
from .expression import run
from .modes import ErrorValue, N
from .sheet import Sheet


class Instance(Generic[N]):
    """Values for a sheet, with every input at zero to begin with.

    A write that is refused raises `InvalidInput` and changes nothing. `evaluations` counts the formulas run.
    """

    __slots__ = ("_stale", "_values", "evaluations", "sheet")

    def __init__(self, sheet: Sheet[N]) -> None:
        self.sheet: Sheet[N] = sheet
        self.evaluations = 0
        self._values: list[N | ErrorValue] = [sheet.mode.zero] * len(sheet.registers)
        self._stale = set(sheet.formulas)

    def copy(self) -> "Instance[N]":
        twin = Instance(self.sheet)
        twin._values = self._values.copy()
        twin._stale = self._stale.copy()
        return twin

    def get(self, name: str) -> N | ErrorValue:
        register = self._register(name)
        if register in self._stale:
            self._refresh(register)
        return self._values[register]

    def values(self) -> dict[str, N | ErrorValue]:
        """Give every value, in register order."""
        return {name: self.get(name) for name in self.sheet.registers}

    def set(self, name: str, value: N) -> None:
        self._write(name, self._input(name), self.sheet.mode.fit(value))

    def add(self, name: str, amount: N) -> None:
        register = self._input(name)
        mode = self.sheet.mode
        value, change = self._values[register], mode.fit(amount)
        assert not isinstance(value, str), "an input never holds an error value"
        self._write(name, register, change if isinstance(change, str) else mode.add(value, change))

    def override(self, name: str, value: N | None) -> None:
        """Pin a layered attribute to a value, or release it with `None`."""
        if name not in self.sheet.layered:
            raise InvalidInput("invalid_name", f"{name!r} is not a layered attribute")
        layers, mode = self.sheet.layered[name], self.sheet.mode
        if value is None:
            self.set(layers.switch, mode.zero)
        else:
            self.set(layers.override, value)
            self.set(layers.switch, mode.one)

    def _register(self, name: str) -> int:
        register = self.sheet.registers.get(name)
        if register is None:
            raise InvalidInput("invalid_name", f"the sheet has no name {name!r}")
        return register

    def _input(self, name: str) -> int:
        register = self._register(name)
        if register in self.sheet.formulas:
            raise InvalidInput("invalid_name", f"{name} is computed by a formula, so it cannot be written")
        return register

    def _write(self, name: str, register: int, value: N | ErrorValue) -> None:
        sheet, stale = self.sheet, self._stale
        if isinstance(value, str):
            raise InvalidInput("invalid_value", f"{name} would be out of range in {sheet.mode.name} mode")
        if name in sheet.switches and value not in (sheet.mode.zero, sheet.mode.one):
            raise InvalidInput("invalid_value", f"{name} is a switch, so it must be 0 or 1")
        if value == self._values[register]:
            return
        self._values[register] = value
        changed = [register]
        while changed:
            for dependant in sheet.dependants[changed.pop()]:
                # Whatever depends on a stale formula is stale already.
                if dependant not in stale:
                    stale.add(dependant)
                    changed.append(dependant)

    def _refresh(self, register: int) -> None:
        """Evaluate a formula after its stale operands, without recursion: a chain can be thousands long."""
        sheet, stale, values = self.sheet, self._stale, self._values
        path = [(register, iter(sheet.formulas[register].operands))]
        while path:
            target, operands = path[-1]
            for operand in operands:
                if operand in stale:
                    path.append((operand, iter(sheet.formulas[operand].operands)))
                    break
            else:
                values[target] = run(sheet.mode, sheet.formulas[target].code, values)
                stale.remove(target)
                self.evaluations += 1
                path.pop()

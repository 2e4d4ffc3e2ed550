"""From text to reverse Polish notation (RULES.md, "Language")."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple

from ..errors import InvalidInput
from .modes import NUMBER, Mode, N

MAX_NAME_LENGTH = 64
MAX_TOKENS = 1024
MAX_BRACKETS = 64
NEGATE = "neg"

_PRECEDENCE = {"(": 0, "+": 1, "-": 1, "*": 2, "/": 2, NEGATE: 3}
_NAME = (
    r"[0-9A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0370-\u052f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    r"\U00020000-\U000323af]+"
)
_TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<name>{_NAME})|(?P<symbol>[^ \t])")


@dataclass(frozen=True, slots=True)
class Constant(Generic[N]):
    value: N
    text: str


# An instruction is a register to push, a constant to push, or an operator.
Code = tuple[int | Constant[N] | str, ...]


class _Token(NamedTuple):
    kind: str | None
    text: str
    column: int


def is_name(text: str) -> bool:
    token = next(_scan(text))
    return token.kind == "name" and token.text == text


def parse_formula(mode: Mode[N], text: str, row: int, registers: dict[str, int]) -> tuple[str, Code[N]]:
    """Parse `name = expression`, giving each new name the next number in `registers`."""
    tokens = _scan(text)
    target = next(tokens)
    if target.kind != "name":
        raise _unexpected(target, row, "a name")
    _register(target, row, registers)
    equals = next(tokens)
    if equals.text != "=":
        raise _unexpected(equals, row, "'='")
    return target.text, _parse(mode, tokens, row, registers)


def parse_expression(mode: Mode[N], text: str, registers: dict[str, int]) -> Code[N]:
    return _parse(mode, _scan(text), 1, registers)


def _scan(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        yield _Token(match.lastgroup, match[0], match.start() + 1)
    yield _Token("end", "", len(text) + 1)


def _parse(mode: Mode[N], tokens: Iterator[_Token], row: int, registers: dict[str, int]) -> Code[N]:
    """The shunting-yard algorithm, which needs no recursion and meets errors from left to right."""
    code: list[int | Constant[N] | str] = []
    waiting: list[str] = []
    brackets = 0
    after_operand = False
    for count, token in enumerate(tokens, 1):
        if count > MAX_TOKENS and token.kind != "end":
            raise _error("limit", token, row, f"an expression has at most {MAX_TOKENS} tokens")
        if after_operand:
            if token.text in mode.operators:
                while waiting and _PRECEDENCE[waiting[-1]] >= _PRECEDENCE[token.text]:
                    code.append(waiting.pop())
                waiting.append(token.text)
                after_operand = False
            elif token.text == ")" and brackets:
                while (operator := waiting.pop()) != "(":
                    code.append(operator)
                brackets -= 1
            elif token.kind != "end" or brackets:
                raise _unexpected(token, row, "an operator or ')'" if brackets else "an operator")
        elif token.kind == "name":
            code.append(_register(token, row, registers))
            after_operand = True
        elif token.kind == "number":
            code.append(_constant(mode, token, row))
            after_operand = True
        elif token.text == "-":
            waiting.append(NEGATE)
        elif token.text == "(":
            waiting.append("(")
            brackets += 1
            if brackets > MAX_BRACKETS:
                raise _error("limit", token, row, f"brackets nest at most {MAX_BRACKETS} deep")
        else:
            raise _unexpected(token, row, "a number, a name or '('")
    code += reversed(waiting)
    return tuple(code)


def _register(token: _Token, row: int, registers: dict[str, int]) -> int:
    if len(token.text) > MAX_NAME_LENGTH:
        raise _error("limit", token, row, f"a name has at most {MAX_NAME_LENGTH} characters")
    return registers.setdefault(token.text, len(registers))


def _constant(mode: Mode[N], token: _Token, row: int) -> Constant[N]:
    try:
        return Constant(mode.parse(token.text), token.text)
    except InvalidInput as error:
        raise _error("limit", token, row, str(error)) from None


def _unexpected(token: _Token, row: int, expected: str) -> InvalidInput:
    found = "the end" if token.kind == "end" else repr(token.text[:MAX_NAME_LENGTH])
    return _error("syntax", token, row, f"expected {expected}, found {found}")


def _error(code: str, token: _Token, row: int, reason: str) -> InvalidInput:
    message = f"row {row}, column {token.column}: {reason}"
    return InvalidInput(code, message, {"row": row, "column": token.column})

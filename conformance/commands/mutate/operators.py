"""The faults that can be planted in a Python source file, one small change at a time."""

import ast
import copy
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from ...core.errors import InputError
from ...core.files import shown

Node = TypeVar("Node", bound=ast.AST)
Change = tuple[ast.expr | ast.stmt, ast.expr | ast.stmt]

_COMPARISONS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.Gt: ast.GtE,
    ast.Eq: ast.NotEq,
    ast.In: ast.NotIn,
    ast.Is: ast.IsNot,
}
_COMPARISONS |= {other: one for one, other in _COMPARISONS.items()}
_ARITHMETIC: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.FloorDiv,
    ast.FloorDiv: ast.Mult,
    ast.Div: ast.FloorDiv,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
}
_OPPOSITE_CALLS = {"min": "max", "max": "min", "any": "all", "all": "any", "floor": "ceil", "ceil": "floor"}
_DROPPED_CALLS = {"abs", "reversed", "sorted"}
# Fields of the syntax tree that declare things and hold no rule.
_DECLARATIONS = {"annotation", "returns", "decorator_list", "bases", "type_params"}
_IMPORT_GUARDS = {"TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'"}


@dataclass(frozen=True)
class Mutant:
    """A source file with one node of its syntax tree replaced."""

    path: Path
    tree: ast.Module
    statement: ast.stmt
    original: ast.expr | ast.stmt
    replacement: ast.expr | ast.stmt
    verbatim: Mapping[ast.AST, ast.Name] = field(compare=False, repr=False)
    """Stand-ins that `ast.unparse` writes just as the file has them."""

    @property
    def line(self) -> int:
        """The line of the change."""
        return self.original.lineno

    @property
    def column(self) -> int:
        """The column of the change, from 1."""
        return self.original.col_offset + 1

    @property
    def before(self) -> str:
        """The code that is replaced."""
        return ast.unparse(self.original)

    @property
    def after(self) -> str:
        """The code that replaces it."""
        return ast.unparse(self.replacement)

    def source(self) -> str:
        """The text of the whole changed file."""
        return ast.unparse(self._rebuilt(self.tree))

    def _rebuilt(self, part: Any) -> Any:
        if part is self.original:
            return self.replacement
        if isinstance(part, list):
            return [self._rebuilt(item) for item in part]
        if isinstance(part, ast.AST):
            if part in self.verbatim and self.original not in ast.walk(part):
                return self.verbatim[part]
            return _with(part, **{name: self._rebuilt(value) for name, value in ast.iter_fields(part)})
        return part


def parsed(path: Path) -> ast.Module:
    """The syntax tree of a file that the reference has loaded, perhaps in a newer Python than this one."""
    try:
        return ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise InputError(
            f"{shown(path)}: line {error.lineno}: the harness's Python, {version}, cannot read it: "
            f"{error.msg}",
            "Install the harness with the reference's Python, as with `uv tool install --python VERSION`, "
            "or leave the file out with --exclude.",
        ) from None


def mutants_of(path: Path) -> list[Mutant]:
    """Every mutant of the file, in the order of its lines."""
    tree = parsed(path)
    verbatim = dict(_f_strings(tree, decode_source(path.read_bytes())))
    mutants = [
        Mutant(path, tree, statement, original, replacement, verbatim)
        for top in tree.body
        for statement, node in _rule_nodes(top, top)
        for original, replacement in chain(_in_place(node), _of_conditions(node), _of_statements(node, top))
    ]
    return sorted(mutants, key=lambda mutant: mutant.line)


def _f_strings(node: ast.AST, text: str) -> Iterator[tuple[ast.AST, ast.Name]]:
    """Each f-string with its own text. Python 3.12 would nest its quotes, which an older one cannot load."""
    if isinstance(node, ast.JoinedStr):
        spelling = ast.get_source_segment(text, node) or ast.unparse(node)
        yield node, ast.Name(f"({spelling})" if "\n" in spelling else spelling, ast.Load())
    elif type(node).__name__ != "TemplateStr":  # Its format specifications look like f-strings.
        for child in ast.iter_child_nodes(node):
            yield from _f_strings(child, text)


def _rule_nodes(node: ast.AST, statement: ast.stmt) -> Iterator[tuple[ast.stmt, ast.AST]]:
    """The node and all below it that could hold a rule, each with its innermost statement."""
    if isinstance(node, ast.stmt):
        statement = node
    if _holds_no_rule(node, statement):
        return
    yield statement, node
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in _DECLARATIONS:
                yield from _rule_nodes(child, statement)


def _holds_no_rule(node: ast.AST, statement: ast.stmt) -> bool:
    match node, statement:
        case (ast.Assert(), _) | (ast.keyword(), ast.ClassDef()) | (ast.keyword(arg="strict"), _):
            return True
        case ast.JoinedStr(), ast.Raise():  # A refusal's message is shown, never compared.
            return True
        case ast.If(test=test, orelse=[]), _:
            return ast.unparse(test) in _IMPORT_GUARDS
    return False


def _in_place(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Constant(value=bool(value)):
            yield node, ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            for neighbour in (value + 1, value - 1):
                if neighbour != value:
                    yield node, _number(neighbour)
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                swapped = [*operators[:index], _COMPARISONS[type(operator)](), *operators[index + 1 :]]
                yield node, _with(node, ops=swapped)
        case ast.BinOp() | ast.AugAssign() if type(node.op) in _ARITHMETIC:
            yield node, _with(node, op=_ARITHMETIC[type(node.op)]())
        case ast.BoolOp(values=values):
            yield node, _with(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
            for dropped in values:
                yield node, _with(node, values=[value for value in values if value is not dropped])
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            yield node, node.operand
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            yield from ((node, replacement) for replacement in _other_calls(node, name))
        case ast.Break():
            yield node, ast.Continue()
        case ast.Continue():
            yield node, ast.Break()


def _other_calls(call: ast.Call, name: str) -> Iterator[ast.expr]:
    if name in _OPPOSITE_CALLS:
        field = "id" if isinstance(call.func, ast.Name) else "attr"
        yield _with(call, func=_with(call.func, **{field: _OPPOSITE_CALLS[name]}))
    plain = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
    if name in ("min", "max") and len(plain) == 2:
        yield from plain
    if name in _DROPPED_CALLS and plain:
        yield plain[0] if name == "abs" else ast.Call(ast.Name("list"), plain[:1], [])


def _of_conditions(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.match_case(guard=ast.expr() as test):
            yield test, ast.Constant(True)
            yield test, ast.Constant(False)
        case ast.comprehension(ifs=tests):
            yield from ((test, ast.Constant(True)) for test in tests)


def _of_statements(node: ast.AST, top: ast.stmt) -> Iterator[Change]:
    match node:
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Delete() | ast.Raise():
            yield node, ast.Pass()
        case ast.Assign() if not _introduces_a_name(node, top):
            yield node, ast.Pass()


def _introduces_a_name(assignment: ast.Assign, top: ast.stmt) -> bool:
    """Whether it first defines a name. Dropping it would be an easy kill that flatters the score."""
    functions = [
        node
        for node in ast.walk(top)
        if isinstance(node, ast.FunctionDef) and node.lineno <= assignment.lineno <= (node.end_lineno or 0)
    ]
    earlier = [
        node
        for node in ast.walk(functions[-1] if functions else top)
        if isinstance(node, ast.Name | ast.arg) and node.lineno < assignment.lineno
    ]
    known = {node.id if isinstance(node, ast.Name) else node.arg for node in earlier}
    return any(
        isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id not in known
        for target in assignment.targets
        for node in ast.walk(target)
    )


def _number(value: float) -> ast.expr:
    # A negative constant would be written without the brackets that `(-1) ** n` needs.
    return ast.Constant(value) if value >= 0 else ast.UnaryOp(ast.USub(), ast.Constant(-value))


def _with(node: Node, **fields: object) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed

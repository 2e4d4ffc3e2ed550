"""Adds to a Python syntax tree a call for each statement, branch, comparison and read of a table."""

from __future__ import annotations

import ast
from typing import Any

HIT = "__conformance_hit__"
ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_EXIT = 0
"""In place of a line, for a branch that leaves its function."""


class Marker(ast.NodeTransformer):
    """Rewrites one file's tree so that it records its points, which it adds to `points`."""

    def __init__(self, file: str, points: list[dict[str, Any]]) -> None:
        self._file = file
        self._points = points
        self._function: dict[str, Any] | None = None
        self._class = ""
        self._next_line = _EXIT
        """Where the program goes after the statement that is being visited."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Mark all that lies below a node, but for its type annotations."""
        for name, value in ast.iter_fields(node):
            if name in ("annotation", "returns", "type_params", "ctx"):
                continue
            if isinstance(value, ast.AST):
                setattr(node, name, self.visit(value))
            elif isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                loops = name == "body" and isinstance(node, (ast.For, ast.While))
                value[:] = self._block(value, getattr(node, "lineno") if loops else self._next_line)  # noqa: B009
            elif isinstance(value, list):
                value[:] = [self.visit(item) if isinstance(item, ast.AST) else item for item in value]
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        outer, self._class = self._class, f"{node.name}."
        self.generic_visit(node)
        self._class = outer
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        outer = self._function, self._class
        self._function, self._class = {"name": self._class + node.name, "line": node.lineno}, ""
        node.body = self._block(node.body, _EXIT)
        self._function, self._class = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef  # noqa: N815

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        outer, self._function = self._function, self._function or {"name": "", "line": node.lineno}
        node.body = self._marked(self.visit(node.body))
        self._function = outer
        return node

    def visit_If(self, node: ast.If | ast.While) -> ast.AST:
        if "TYPE_CHECKING" in (getattr(node.test, "id", None), getattr(node.test, "attr", None)):
            return node
        ways = node.body[0].lineno, node.orelse[0].lineno if node.orelse else self._next_line
        node.test = self._condition(node.test, node.lineno, ways)
        node.body = self._block(node.body, node.lineno if isinstance(node, ast.While) else self._next_line)
        node.orelse = self._block(node.orelse, self._next_line)
        return node

    visit_While = visit_If  # noqa: N815

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        node.test = self._condition(node.test, node.test.lineno)
        node.body, node.orelse = self._marked(self.visit(node.body)), self._marked(self.visit(node.orelse))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter = self.visit(node.iter)
        node.ifs = [self._condition(test, test.lineno) for test in node.ifs]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        first, *rest = map(self.visit, node.values)
        node.values = [first, *map(self._marked, rest)]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) > 1 or type(node.ops[0]) not in ORDERINGS:
            return node
        less, _, _ = (self._point(node.lineno, kind) for kind in ("comparison", "boundary", "comparison"))
        name = f"__conformance_{ORDERINGS[type(node.ops[0])]}__"
        return _call(name, less, node, node.left, node.comparators[0])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.slice = self._key(node.value, node.slice)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "get" and node.args:
            node.args[0] = self._key(node.func.value, node.args[0])
        return node

    def _key(self, table: ast.expr, key: ast.expr) -> ast.expr:
        """A key, recorded if it varies and a function uses it on something named like a constant."""
        owner, name = (
            (table.value, table.attr)
            if isinstance(table, ast.Attribute)
            else (table, getattr(table, "id", ""))
        )
        fixed = isinstance(key, (ast.Constant, ast.Slice, ast.Starred, ast.Tuple))
        if fixed or not (self._function and name.isupper() and isinstance(owner, ast.Name)):
            return key
        label = ast.copy_location(ast.Constant(name), key)
        return _call("__conformance_entry__", self._point(key.lineno, "table"), key, label, table, key)

    def _block(self, statements: list[ast.stmt], after: int) -> list[ast.stmt]:
        marked: list[ast.stmt] = []
        outer = self._next_line
        for statement, following in zip(statements, [*(one.lineno for one in statements[1:]), after]):  # noqa: B905
            self._next_line = following
            if _does_something(statement):
                hit = self._hit(statement, "statement")
                marked.append(ast.copy_location(ast.Expr(hit), statement))
            marked.append(self.visit(statement))
        self._next_line = outer
        return marked

    def _marked(self, node: ast.expr) -> ast.expr:
        """`hit() or node`, which has the value of `node`."""
        return ast.copy_location(ast.BoolOp(ast.Or(), [self._hit(node, "statement"), node]), node)

    def _condition(self, test: ast.expr, line: int, ways: tuple[int, int] | None = None) -> ast.expr:
        """`not hit() if test else hit()`, which is as true as `test`. It leads to the lines `ways`."""
        if isinstance(test, ast.Constant):
            return test
        if isinstance(test, ast.BoolOp):
            test.values = [self._condition(part, part.lineno) for part in test.values]
        else:
            test = self.visit(test)
        true, false = (_call(HIT, self._point(line, "branch", to), test) for to in ways or (None, None))
        negated = ast.copy_location(ast.UnaryOp(ast.Not(), true), test)
        return ast.copy_location(ast.IfExp(test, negated, false), test)

    def _hit(self, node: ast.stmt | ast.expr, kind: str) -> ast.expr:
        return _call(HIT, self._point(node.lineno, kind), node)

    def _point(self, line: int, kind: str, to: int | None = None) -> int:
        number = len(self._points)
        self._points.append(
            {
                "id": number,
                "file": self._file,
                "line": line,
                "kind": kind,
                "function": self._function,
                "to": to,
            }
        )
        return number


def _does_something(statement: ast.stmt) -> bool:
    """Whether it is more than a docstring or a declaration, some of which must stay first in their block."""
    if isinstance(statement, ast.Expr):
        return not isinstance(statement.value, ast.Constant)
    if isinstance(statement, ast.ImportFrom):
        return statement.module != "__future__"
    return not isinstance(statement, (ast.Global, ast.Nonlocal))


def _call(name: str, point: int, place: ast.stmt | ast.expr, *arguments: ast.expr) -> ast.expr:
    at: dict[str, Any] = {"lineno": place.lineno, "col_offset": place.col_offset}
    return ast.Call(ast.Name(name, ast.Load(), **at), [ast.Constant(point, **at), *arguments], [], **at)

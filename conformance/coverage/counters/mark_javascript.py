"""Marks the statements, branches, comparisons and table reads of a JavaScript or TypeScript file.

    python mark_javascript.py SUFFIX < SOURCE

`marking.mjs` runs it for each file that a counting process loads, since Node lends no parser. It prints
JSON: the marked source as `pieces` of text between the numbers of its points, and those `points`.
"""

import json
import re
import sys
from typing import Any

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

_ENCODING = "utf-16-le"
"""JavaScript counts columns in this encoding's units, and so do source maps."""
_BLOCKS = {"program", "statement_block", "switch_case", "switch_default"}
_WITH_A_BODY = {
    "if_statement",
    "else_clause",
    "for_statement",
    "for_in_statement",
    "while_statement",
    "do_statement",
}
_STATEMENTS = {
    *(f"{kind}_statement" for kind in ("expression", "if", "switch", "for", "for_in", "while", "do", "try")),
    *(f"{kind}_statement" for kind in ("break", "continue", "return", "throw", "labeled")),
    *("lexical_declaration", "variable_declaration"),
}
_FUNCTIONS = {
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
    *("generator_function", "generator_function_declaration"),
}
_ORDERINGS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_CONSTANT = re.compile(r"(\w+\.)?_?[A-Z][A-Z0-9_]*")
_NAMING_FIELDS = {
    "variable_declarator": "name",
    "pair": "key",
    "assignment_expression": "left",
    "public_field_definition": "name",
}
"""For each kind of node that can give a function a name, its field that holds the name."""

_Function = dict[str, Any] | None


class Marker:
    """Collects the points of a source, and the text to put into it for each."""

    def __init__(self, source: bytes) -> None:
        self.points: list[dict[str, Any]] = []
        self._source = source
        self._pieces: list[str | int] = []
        self._copied = 0

    def pieces(self, root: Node) -> list[str | int]:
        """The marked source, in which each number is a point's."""
        self._visit(root, None)
        self._insert(len(self._source))
        return self._pieces

    def _visit(self, node: Node, function: _Function) -> None:
        if node.has_error and any(child.is_error or child.is_missing for child in node.children):
            return  # Syntax that the parser does not know is left as it is.
        kind = node.type
        if kind in _FUNCTIONS:
            function = self._named(node) or function or {"name": "", **_place(node)}
        operator = node.child_by_field_name("operator") if kind == "binary_expression" else None
        symbol = operator.type if operator else None
        if operator and symbol in _ORDERINGS:
            self._comparison(node, operator, function)
            return
        for index, child in enumerate(node.children):
            if not child.is_named or child.is_extra:
                continue
            field = node.field_name_for_child(index)
            if kind in _BLOCKS and child.type in _STATEMENTS and not _is_directive(child):
                self._around(child, function, "__conformance_ran[", "]=1;", "")
            elif (
                kind in _WITH_A_BODY and field in ("body", "consequence", None) and child.type in _STATEMENTS
            ):
                self._around(child, function, "{__conformance_ran[", "]=1;", "}")
            elif field == "condition" and kind != "for_statement":
                self._condition(child, function)
            elif function and field == "index" and (table := self._table_read_by(child, node)):
                place = self._point(child, function, "table")
                self._insert(child.start_byte, "__conformance_entry(", place, f',"{table}",{table},')
                self._visit(child, function)
                self._insert(_end(child), ")")
            elif symbol in ("&&", "||"):
                self._condition(child, function)
            elif (
                kind == "ternary_expression"
                or (symbol == "??" and field == "right")
                or (kind == "arrow_function" and field == "body" and child.type != "statement_block")
            ):
                self._around(child, function, "(__conformance_ran[", "]=1,", ")")
            elif child.child_count:
                self._visit(child, function)

    def _around(self, node: Node, function: _Function, opening: str, closing: str, end: str) -> None:
        self._insert(node.start_byte, opening, self._point(node, function, "statement"), closing)
        self._visit(node, function)
        self._insert(_end(node), end)

    def _condition(self, node: Node, function: _Function) -> None:
        """Wrap an expression in a call that records whether it is truthy, and returns it."""
        if node.type == "true" or self._text(node) == "(true)":
            return
        true, _ = (self._point(node, function, "branch") for _ in range(2))
        self._insert(node.start_byte, " (__conformance_test(", true, ",")
        self._visit(node, function)
        self._insert(_end(node), "))")

    def _comparison(self, node: Node, operator: Node, function: _Function) -> None:
        left, right = _field(node, "left"), _field(node, "right")
        less, _, _ = (
            self._point(operator, function, kind) for kind in ("comparison", "boundary", "comparison")
        )
        self._insert(node.start_byte, f" __conformance_{_ORDERINGS[operator.type]}(", less, ",")
        self._visit(left, function)
        self._insert(operator.start_byte, ",")
        self._copied = operator.end_byte
        self._visit(right, function)
        self._insert(_end(node), ")")

    def _table_read_by(self, key: Node, parent: Node) -> str | None:
        """The name of a table, if `key` is a varying index into something that is named like a constant."""
        if parent.type != "subscript_expression" or key.type in ("number", "string", "sequence_expression"):
            return None
        return name if _CONSTANT.fullmatch(name := self._text(_field(parent, "object"))) else None

    def _named(self, node: Node) -> _Function:
        """A function's own name, or else that of the variable or property which it is the value of."""
        assert node.parent
        name = node.child_by_field_name("name")
        if not name and (field := _NAMING_FIELDS.get(node.parent.type)):
            name = node.parent.child_by_field_name(field)
        owner = node.parent.parent if node.parent.type == "class_body" else None
        prefix = f"{self._text(named)}." if owner and (named := owner.child_by_field_name("name")) else ""
        return name and {"name": prefix + self._text(name).strip("\"'"), **_place(name)}

    def _point(self, node: Node, function: _Function, kind: str) -> int:
        self.points.append({"kind": kind, "function": function, **_place(node)})
        return len(self.points) - 1

    def _insert(self, offset: int, *pieces: str | int) -> None:
        self._pieces += [self._source[self._copied : offset].decode(_ENCODING), *pieces]
        self._copied = offset

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(_ENCODING)


def _field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child
    return child


def _end(node: Node) -> int:
    """Where its last token ends. A statement without a semicolon also holds the comment after it."""
    last = next((child for child in reversed(node.children) if not child.is_extra), None)
    return _end(last) if last else node.end_byte


def _is_directive(statement: Node) -> bool:
    """Whether it is such as "use strict", which must stay first."""
    return statement.type == "expression_statement" and statement.children[0].type == "string"


def _place(node: Node) -> dict[str, int]:
    """The row and the column at which a node begins, both from 0."""
    row, column = node.start_point
    return {"row": row, "column": column // 2}


def main(suffix: str) -> None:
    """Mark the source on standard input, whose file has this suffix."""
    grammar = (
        tree_sitter_typescript.language_tsx
        if suffix.endswith("x")
        else tree_sitter_typescript.language_typescript
    )
    source = sys.stdin.buffer.read()
    root = Parser(Language(grammar())).parse(source, encoding="utf16le").root_node
    marker = Marker(source)
    pieces = marker.pieces(root)
    print(json.dumps({"pieces": pieces, "points": marker.points}))


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)  # A long chain of `else if` or `+` is a deep tree.
    main(*sys.argv[1:])

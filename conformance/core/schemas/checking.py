"""Whether a value keeps to a schema, quickly: the fuzzer asks this of nearly every command that it makes up.

Each subschema becomes a function the first time that a value reaches it. The keywords that exporters write
are tested here, and the rest go to jsonschema, which also explains every refusal.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..values import Json
from .explaining import Explainer
from .formats import keeps_to
from .keywords import Test, Verdicts, plain_tests
from .nodes import Node, Union
from .regexes import matches, python_reading

_LEFT_TO_JSONSCHEMA = {"contains", "minContains", "maxContains", "dependentRequired", "dependentSchemas"}


class Checker:
    """Tests values against the nodes of one schema.

    A plain checker is for values that were written or stored earlier. It also lets a pattern match as Python
    reads it, in which `.` and `\\S` take a few more characters. One that is `stricter_than` it is for values
    that the harness makes up, and also holds them to `format` and `discriminator`.
    """

    def __init__(self, root: Node, *, stricter_than: Checker | None = None) -> None:
        self._strict = stricter_than is not None
        # Where a subschema rules values out, a stricter reading of it would let more through.
        self._plain: Checker = stricter_than or self
        self.explainer: Explainer = stricter_than.explainer if stricter_than else Explainer(root, self)
        self._tests: dict[Node, Test] = {}

    def admits(self, node: Node, value: Json) -> bool:
        return self._test(node)(value, {})

    def matches(self, pattern: str, text: str) -> bool:
        if matches(pattern, text):
            return True
        python = None if self._strict else python_reading(pattern)
        return python is not None and python.search(text) is not None

    def _test(self, node: Node) -> Test:
        if node not in self._tests:
            tests: list[Test] | None = None

            def test(value: Json, verdicts: Verdicts) -> bool:
                nonlocal tests
                if tests is None:
                    tests = list(self._keyword_tests(node))
                for each in tests:  # noqa: SIM110 (a generator would take as long as the tests)
                    if not each(value, verdicts):
                        return False
                return True

            self._tests[node] = test
        return self._tests[node]

    def _passes(self, node: Node, value: Json, verdicts: Verdicts) -> bool:
        """A test whose verdict is remembered, which keeps a recursive union from taking exponential time."""
        test = self._test(node)
        if (key := (test, id(value))) not in verdicts:
            verdicts[key] = test(value, verdicts)
        return verdicts[key]

    def _keyword_tests(self, node: Node) -> Iterator[Test]:
        """The cheap ones come first."""
        keywords = node.keywords
        if node.contents is False:
            yield lambda value, _: False
        yield from plain_tests(keywords)
        if "pattern" in keywords:
            yield lambda value, _: not isinstance(value, str) or self.matches(keywords["pattern"], value)
        if self._strict and (form := node.format):
            yield lambda value, _: keeps_to(form, value)
        if self._strict and (tag := node.discriminator):
            yield lambda value, _: not isinstance(value, dict) or tag in value
        if keywords.keys() & {"properties", "patternProperties", "additionalProperties", "propertyNames"}:
            yield self._members_test(node)
        if keywords.keys() & {"prefixItems", "items"}:
            yield self._items_test(node)
        yield from self._combined_tests(node)
        if "unevaluatedProperties" in keywords:
            rule = self._test(node.child(keywords["unevaluatedProperties"]))
            yield lambda value, verdicts: all(
                rule(value[name], verdicts) for name in self._plain.unevaluated(node, value, verdicts)
            )
        left = {key: keywords[key] for key in keywords.keys() & _LEFT_TO_JSONSCHEMA}
        if left or "unevaluatedItems" in keywords:
            rest = node if "unevaluatedItems" in keywords else Node(left, node.resolver, {})
            yield lambda value, _: next(self.explainer.errors(rest, value), None) is None

    def _combined_tests(self, node: Node) -> Iterator[Test]:
        """Tests for the subschemas that apply to the same value as their parent."""
        yield from map(self._test, node.conjuncts)
        yield from (self._union_test(node, keyword) for keyword in node.alternatives)
        if forbidden := node.children("not"):
            yield lambda value, verdicts: not self._plain._passes(forbidden[0], value, verdicts)
        if "if" in node.keywords:
            yield lambda value, verdicts: all(
                self._passes(each, value, verdicts) for each in self._plain.conditional(node, value, verdicts)
            )

    def conditional(self, node: Node, value: Json, verdicts: Verdicts) -> list[Node]:
        """The `then` or the `else` that applies to a value."""
        for condition in node.children("if"):
            return node.children("then" if self._passes(condition, value, verdicts) else "else")
        return []

    def unevaluated(self, node: Node, value: Json, verdicts: Verdicts) -> list[str]:
        """The properties of a value that are left to a schema's `unevaluatedProperties`."""
        names = list(value) if isinstance(value, dict) else []
        applied = [node]
        for each in applied:
            keywords = each.keywords
            nested = each is not node and "unevaluatedProperties" in keywords
            if not names or nested or "additionalProperties" in keywords:
                return []
            names = [
                name
                for name in names
                if name not in keywords.get("properties", ())
                and not any(self.matches(pattern, name) for pattern in keywords.get("patternProperties", ()))
            ]
            optional = each.children("anyOf") + each.children("oneOf") + each.children("if")
            further = [
                *each.conjuncts,
                *(part for part in optional if self._passes(part, value, verdicts)),
                *self.conditional(each, value, verdicts),
                *(part for name, part in each.named("dependentSchemas").items() if name in value),
            ]
            applied += [part for part in further if part not in applied]
        return names

    def _members_test(self, node: Node) -> Test:
        properties = {name: self._test(member) for name, member in node.named("properties").items()}
        families = [(key, self._test(member)) for key, member in node.named("patternProperties").items()]
        others = list(map(self._test, node.children("additionalProperties")))
        names = list(map(self._test, node.children("propertyNames")))

        def test(value: Json, verdicts: Verdicts) -> bool:
            for name, member in value.items() if isinstance(value, dict) else ():
                own = properties.get(name)
                if own and not own(member, verdicts):
                    return False
                if families or names or not own:
                    shared = [each for pattern, each in families if self.matches(pattern, name)]
                    if not all(each(member, verdicts) for each in (shared if shared or own else others)):
                        return False
                    if not all(each(name, verdicts) for each in names):
                        return False
            return True

        return test

    def _items_test(self, node: Node) -> Test:
        prefix = list(map(self._test, node.children("prefixItems")))
        rest = self._test(node.child(node.keywords.get("items", True)))
        return lambda value, verdicts: (
            not isinstance(value, list)
            or all((prefix[i] if i < len(prefix) else rest)(item, verdicts) for i, item in enumerate(value))
        )

    def _union_test(self, node: Node, keyword: str) -> Test:
        union = Union(node.alternatives[keyword])

        def test(value: Json, verdicts: Verdicts) -> bool:
            candidates = union.candidates(value)
            if len(candidates) == 1:
                return self._passes(candidates[0], value, verdicts)
            return any(self._passes(branch, value, verdicts) for branch in candidates) and (
                keyword == "anyOf"
                or sum(self._plain._passes(each, value, verdicts) for each in candidates) == 1
            )

        return test

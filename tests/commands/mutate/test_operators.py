import ast
from pathlib import Path

import pytest

from conformance.commands.mutate.operators import mutants_of

ROOT = Path(__file__).parents[3]


@pytest.fixture
def mutants(tmp_path):
    def of(source, encoding="utf-8"):
        (tmp_path / "engine.py").write_bytes(source.encode(encoding))
        return mutants_of(tmp_path / "engine.py")

    return of


@pytest.mark.parametrize(
    ("original", "changes"),
    [
        ("a < b <= c", ["a <= b <= c", "a < b < c"]),
        ("a not in b", ["a in b"]),
        ("(a + b) * c", ["(a + b) // c", "(a - b) * c"]),
        ("a and b", ["a or b", "b", "a"]),
        ("not a", ["a"]),
        ("True", ["False"]),
        ("0 ** n", ["0 * n", "1 ** n", "(-1) ** n"]),
        ("min(a, b)", ["max(a, b)", "a", "b"]),
        ("math.floor(a)", ["math.ceil(a)"]),
        ("sorted(a, key=b)", ["list(a)"]),
        ("a if b else c", ["a if True else c", "a if False else c"]),
        ("[a for a in b if c]", ["[a for a in b if True]"]),
        ("f'牌{a - b}'", ["f'牌{a + b}'"]),
    ],
)
def test_an_expression_is_changed_in_one_place_at_a_time(mutants, original, changes):
    assert [mutant.source() for mutant in mutants(f"x = {original}")] == [f"x = {new}" for new in changes]


def test_statements_are_dropped_unless_they_introduce_a_name(mutants):
    source = """\
def step(hp, state):
    left = hp
    hp = left
    state.hp = hp
    state.log.clear()
    for card in state.hand:
        break
    raise Refusal
"""
    assert [(mutant.line, mutant.before, mutant.after) for mutant in mutants(source)] == [
        (3, "hp = left", "pass"),
        (4, "state.hp = hp", "pass"),
        (5, "state.log.clear()", "pass"),
        (7, "break", "continue"),
        (8, "raise Refusal", "pass"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        "def f(a: int | None) -> Literal[1]: ...",
        "@dataclass(frozen=True)\nclass A(TypedDict, total=False): ...",
        "assert a > 0",
        "pairs = zip(a, b, strict=True)",
        "if TYPE_CHECKING:\n    import a",
    ],
)
def test_declarations_are_left_alone(mutants, source):
    assert mutants(source) == []


def test_a_refusals_detail_is_mutated_but_not_its_message(mutants):
    found = mutants("raise Refusal('code', f'at most {a - b}', c + d)")
    assert [mutant.after for mutant in found] == ["pass", "c - d"]


@pytest.mark.parametrize(
    ("header", "encoding"), [("\r\n", "utf-8-sig"), ("# coding: gbk\n", "gbk")], ids=["mark", "declared"]
)
def test_a_file_is_decoded_as_python_would(mutants, header, encoding):
    [mutant] = mutants(header + "x = a == '牌'\r\n", encoding)
    assert (mutant.line, mutant.source()) == (2, "x = a != '牌'")


def test_every_mutant_of_a_real_engine_compiles_and_differs():
    found = mutants_of(ROOT / "impl_python" / "rng.py")
    sources = [mutant.source() for mutant in found]
    assert len(sources) > 50
    assert ast.unparse(found[0].tree) not in sources
    for source in sources:
        compile(source, "mutant", "exec")

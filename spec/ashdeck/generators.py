"""Inputs for `ashdeck`.

A config's numbers are mostly small multiples of one unit, so that exact kills, exact costs and block equal to
the attack are common at every scale. Most games last, so that most commands change the state.
"""

from typing import Any

from hypothesis import strategies as st

MODULUS = 2_147_483_647
LIMIT = 1_000_000

PLAIN_IDS = ["strike", "heavy", "jab", "guard", "bash", "ward", "spark", "feint"]
# Inherited names, numbers, escapes, ids that differ only by case or normal form, and the longest ones.
AWKWARD_IDS = [
    *("constructor", "__proto__", "toString", "length", "0", "10", "9", "null", " ", "Strike", "strike"),
    *("é", "e\u0301", "斬", "😀", "\uffff", 'a"b\\', "</\u2028\x7f\x1f", "x" * 32, "🂡" * 32),
]


def seeds() -> list[int]:
    return [1, 44_488, 44_489, 20_261_014, 20_261_015, MODULUS - 1]


def _usually(usual: range, *rare: int) -> st.SearchStrategy[int]:
    """Each rare value is drawn about once in 25 times."""
    return st.sampled_from([*usual] * max(1, 24 // len(usual)) + [*rare])


def _scaled(unit: int, usual: range, *rare: int) -> st.SearchStrategy[int]:
    return _usually(usual, *rare).map(lambda number: min(number * unit, LIMIT))


@st.composite
def configs(draw: st.DrawFn) -> dict[str, Any]:
    unit = draw(st.sampled_from([1, 1, 1, 1, 1, 1, 3, 7, 1_000, 16_667]))
    names = st.sampled_from(draw(st.sampled_from([PLAIN_IDS, PLAIN_IDS, PLAIN_IDS, AWKWARD_IDS])))
    kinds = draw(_usually(range(3, 7), 1, 2, 8))
    stats = st.fixed_dictionaries(
        {
            "cost": _scaled(unit, range(3), 3, 4, LIMIT),
            "damage": _scaled(unit, range(7), 14, 50),
            "block": st.just(0) | _scaled(unit, range(7), LIMIT),
            "count": _usually(range(2, 6), 0, 1, 12),
        }
    )
    ids = draw(st.lists(names, min_size=kinds, max_size=kinds, unique=True))
    params = {
        "energyMax": _scaled(unit, range(2, 7), 0, 1, LIMIT),
        "handSize": _usually(range(3, 8), 0, 1, 2, 12, 50),
        "playerHp": _scaled(unit, range(12, 61, 2), 1, 3, 6, LIMIT),
        "enemyHp": _scaled(unit, range(12, 61, 2), 1, 3, 6, LIMIT),
        "enemyAttack": _scaled(unit, range(1, 7), 0, 0, LIMIT),
        "turnLimit": _usually(range(5, 30), 1, 2, 3, 4, 1_000),
    }
    return {
        "params": draw(st.fixed_dictionaries(params)),
        "cards": [{"id": card_id, **draw(stats)} for card_id in ids],
    }


def likely_commands(config: dict[str, Any]) -> list[str]:
    hand_size = config["params"]["handSize"]
    front = [0] * 8 + [1] * 5 + [2] * 3 + [3]
    edges = [hand_size // 2, max(hand_size - 1, 0), hand_size, 10, 999]
    return ["e"] * 9 + [f"p{index}" for index in front + edges]


def commands(config: dict[str, Any]) -> st.SearchStrategy[str]:
    return st.sampled_from(likely_commands(config))

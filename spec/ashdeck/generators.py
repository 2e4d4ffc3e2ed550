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
# Ids that a loose comparison takes for one another.
TWIN_IDS = ["1", "01", "1.0", " 1", "a", "A", "a ", "ａ", "é", "e\u0301"]


def seeds() -> list[int]:
    return [1, 44_488, 44_489, 20_261_014, 20_261_015, MODULUS - 1]


def _usually(usual: range, *rare: int) -> st.SearchStrategy[int]:
    """Each rare value is drawn at most about once in 25 times."""
    return st.sampled_from([*usual] * max(1, 24 // len(usual)) + [*rare])


_UNITS = st.sampled_from([1, 1, 1, 1, 1, 1, 3, 7, 1_000, 16_667])
_ID_LISTS = st.sampled_from([*[PLAIN_IDS] * 5, AWKWARD_IDS, AWKWARD_IDS, TWIN_IDS])
_KINDS = _usually(range(3, 6), 1, 2, 8)
# In units, all but the counts, the hand size and the turn limit.
_COSTS = _usually(range(3), 3, 4, LIMIT)
_DAMAGES = _usually(range(7), 14)
_BLOCKS = st.sampled_from([0] * 12 + [*range(1, 7)] * 2 + [LIMIT])
_COUNTS = _usually(range(3, 6), 0, 1, 2, 12)
_ENERGIES = _usually(range(2, 7), 0, 1, LIMIT)
_HAND_SIZES = _usually(range(3, 8), 0, 1, 2, 12, 50)
_HPS = _usually(range(16, 76), 1, 3, 6, LIMIT)
_ATTACKS = _usually(range(1, 7), 0, 0, LIMIT)
_TURN_LIMITS = _usually(range(40, 4, -1), 1, 2, 3, 4, 1_000)


def configs() -> st.SearchStrategy[dict[str, Any]]:
    kinds = st.sampled_from([_ordinary_configs()] * 9 + [_ordinary_configs().flatmap(_made_endless)])
    return kinds.flatmap(lambda kind: kind)


@st.composite
def _made_endless(draw: st.DrawFn, config: dict[str, Any]) -> dict[str, Any]:
    """Large hands of free cards that neither side dies of, so that piles and counters grow."""
    sizes = st.integers(12, 50)
    params = {"handSize": draw(sizes), "playerHp": LIMIT, "enemyHp": LIMIT, "turnLimit": 1_000}
    cards = [
        card | {"cost": 0, "damage": card["damage"] % 1_000, "count": draw(sizes)} for card in config["cards"]
    ]
    return {"params": config["params"] | params, "cards": cards}


@st.composite
def _ordinary_configs(draw: st.DrawFn) -> dict[str, Any]:
    unit = draw(_UNITS)

    def scaled(units: st.SearchStrategy[int]) -> int:
        return min(draw(units) * unit, LIMIT)

    params = {
        "energyMax": scaled(_ENERGIES),
        "handSize": draw(_HAND_SIZES),
        "playerHp": scaled(_HPS),
        "enemyHp": scaled(_HPS),
        "enemyAttack": scaled(_ATTACKS),
        "turnLimit": draw(_TURN_LIMITS),
    }
    unused_ids = draw(_ID_LISTS).copy()
    cards = [
        {
            "id": unused_ids.pop(draw(st.integers(0, len(unused_ids) - 1))),
            "cost": scaled(_COSTS),
            "damage": scaled(_DAMAGES),
            "block": scaled(_BLOCKS),
            "count": draw(_COUNTS),
        }
        for _ in range(draw(_KINDS))
    ]
    return {"params": params, "cards": cards}


def likely_commands(config: dict[str, Any]) -> list[str]:
    hand_size = config["params"]["handSize"]
    front = [0] * 12 + [1] * 6 + [2] * 3 + [3]
    edges = [hand_size // 2, max(hand_size - 1, 0), hand_size, 10, 100, 256, 999]
    return ["e"] * 14 + [f"p{index}" for index in front + edges]


def commands(config: dict[str, Any]) -> st.SearchStrategy[str]:
    return st.sampled_from(likely_commands(config))

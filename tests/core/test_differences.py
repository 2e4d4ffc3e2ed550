import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.core.differences import differences
from conformance.core.equality import Rules
from conformance.core.values import ABSENT

UNITS = [{"id": number, "hp": 10 + number % 7} for number in range(1, 201)]


def notes(expected, actual, *rules):
    return [(place.path, place.note) for place in differences(expected, actual, *rules)]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ({"a": [1, True]}, {"a": [1.0, 1]}, [("/a/1", True, 1)]),
        ({"a/b": None}, {}, [("/a~1b", None, ABSENT)]),
        ([1, 2], [2, 1], [("/0", 1, 2), ("/1", 2, 1)]),
        ([1, 2, 3], [1, 3], [("/1", 2, ABSENT)]),
        ([0] * 100_000, [0] * 99_999 + [False], [("/99999", 0, False)]),
        ({"a": []}, {"a": {}}, [("/a", [], {})]),
        ([0, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 0], [("/1", 1, 0), ("/5", 0, 1)]),
    ],
)
def test_differences_are_json_pointers(a, b, expected):
    assert [(place.path, place.expected, place.actual) for place in differences(a, b)] == expected


def test_a_missing_unit_is_one_difference_and_hides_no_other():
    theirs = [{**unit, "hp": 0} if unit["id"] == 114 else unit for unit in UNITS if unit["id"] != 96]
    assert notes({"units": UNITS, "winner": 1}, {"units": theirs, "winner": 2}) == [
        ("/units/95", "unit 96 is missing"),
        ("/units/113/hp", "hp of unit 114"),
        ("/winner", ""),
    ]


def test_units_that_moved_or_were_added_are_named():
    theirs = [*UNITS[1:50], UNITS[0], *UNITS[50:], {"id": "new", "hp": 1}]
    assert notes({"entities": UNITS}, {"entities": theirs}) == [
        ("/entities/0", "entity 1 moved from index 0 to 49"),
        ("/entities/200", 'entity "new" is extra'),
    ]


def test_a_wrong_id_is_a_wrong_field():
    assert notes(UNITS[:4], [*UNITS[:3], {**UNITS[3], "id": 9}]) == [("/3/id", "id of item 4")]


def test_a_queue_without_ids_is_lined_up_by_content():
    assert notes(list(range(200)), list(range(1, 201))) == [
        ("/0", "item 0 is missing"),
        ("/199", "item 199 is extra"),
    ]


def test_without_ids_the_item_most_unlike_its_neighbours_is_the_one_that_has_gone():
    shots = [{"x": number, "y": -number, "ttl": 5} for number in range(9)]
    theirs = [*shots[:3], {**shots[4], "ttl": 0}, *shots[5:]]
    assert notes(shots, theirs) == [("/3", "item 3 is missing"), ("/4/ttl", "")]
    assert notes(theirs, shots) == [("/3/ttl", ""), ("/3", "item 3 is extra")]


def test_an_id_is_the_same_however_it_is_spelt():
    assert notes(UNITS, [{**unit, "id": float(unit["id"])} for unit in UNITS[1:]]) == [
        ("/0", "item 1 is missing")
    ]


def test_a_missing_item_is_listed_however_many_differences_come_before_it():
    theirs = [{**unit, "hp": 0} for unit in UNITS if unit["id"] != 150]
    assert notes({"units": UNITS}, {"units": theirs})[-1] == ("/units/149", "unit 150 is missing")


def test_a_long_list_of_differences_leaves_room_for_the_next_field():
    theirs = [{**unit, "hp": 0} for unit in UNITS]
    found = notes({"units": UNITS, "winner": 1}, {"units": theirs, "winner": 2})
    assert (len(found), found[-1][0]) == (50, "/winner")


def test_an_unordered_list_shows_only_the_items_without_a_partner():
    theirs = [{"id": 200, "hp": 0}, *UNITS[-2:0:-1]]
    assert notes({"units": UNITS}, {"units": theirs}, Rules(unordered=["/units"])) == [
        ("/units/0", "unit 1 is missing"),
        ("/units/199/hp", "hp of unit 200"),
    ]


@given(*[st.lists(st.integers(0, 9), max_size=12)] * 2, st.booleans())
def test_lining_up_accounts_for_every_item(a, b, with_ids):
    if with_ids:
        a, b = ([{"id": number} for number in dict.fromkeys(side)] for side in (a, b))
    said = [place.note for place in differences(a, b)]
    assert bool(said) == (a != b)
    missing, extra = (sum(note.endswith(word) for note in said) for word in ("missing", "extra"))
    assert len(a) - missing + extra == len(b)


def test_the_top_level_fields_share_the_limit_evenly():
    expected, actual = ({"grid": [n] * 99, "rng": [n] * 99} for n in (0, 1))
    paths = [place.path for place in differences(expected, actual)]
    assert paths == [f"/{field}/{index}" for field in ("grid", "rng") for index in range(25)]

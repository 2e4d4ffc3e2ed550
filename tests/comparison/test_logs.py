import pytest

from conformance.comparison.logs import where_logs_part
from conformance.core.equality import Rules
from conformance.core.failure import Frame
from conformance.core.values import ABSENT, Difference


def parting(*steps, ignore=()):
    frames = [Frame(at, expected={"log": a}, actual={"log": b}) for at, (a, b) in enumerate(steps)]
    return where_logs_part("/log", Rules(ignore=(*ignore, "/log")), frames)


@pytest.mark.parametrize(
    ("ours", "theirs", "place", "ending"),
    [
        ([1, 2, 3], [1, 5, 3], ("/log/1", 2, 5), "The logs part at /log/1, after 1."),
        ([1, 2, 3], [2, 3], ("/log/0", 1, 2), "at /log/0. 1 entry is missing there."),
        ([1, 4], [1, 2, 3, 4], ("/log/1", 4, 2), "2 entries are extra there."),
        ([1, 2], [1], ("/log/1", 2, ABSENT), "after 1."),
        ("hit\ncrit\n", "hit\r\nmiss", ("/log/1", "crit", "miss"), 'after "hit".'),
        ([1], [1], ("/log", ABSENT, ABSENT), "something that they do not record."),
        ([1], None, ("/log", ABSENT, ABSENT), "Only the expected side has a log at /log."),
    ],
)
def test_the_first_entry_that_differs_is_found(ours, theirs, place, ending):
    found = parting((ours, theirs))
    assert found == Difference(*place)
    assert found.note.endswith(ending)


def test_ignored_parts_of_an_entry_are_shown_but_not_compared():
    ours = [{"why": "hit", "at": "a.py:3"}, {"why": "crit", "at": "a.py:9"}]
    theirs = [{"why": "hit", "at": "a.ts:7"}, {"why": "loot", "at": "a.ts:20"}]
    assert parting((ours, theirs), ignore=["/log/*/at"]) == Difference("/log/1", ours[1], theirs[1])


def test_an_earlier_difference_is_mentioned():
    assert parting(([], []), ([1], [2]), ([3], [4])).note.endswith("They already differ at step 1.")


def test_a_log_is_never_compared_but_explains_a_failure(toy):
    toy.write("spec/climb/suite.toml", 'log = "/notes"\n')
    toy.edit_both('{"rng": rng, ', '{"notes": ["begin", f"total {total}", __file__[-7:]], "rng": rng, ')
    verify = "verify", toy.case([{"add": 2}])
    assert toy.run(*verify).status == 0

    toy.edit("port.py", 'command["add"]', 'command["add"] + 1')
    failure = toy.report(*verify).failure
    assert failure["paths"] == ["/over", "/total"]
    note = 'The logs part at /notes/1, after "begin".'
    assert failure["log"] == {"path": "/notes/1", "expected": "total 0", "actual": "total 1", "note": note}
    assert f'{note}\n    model   "total 0"\n    port    "total 1"' in toy.run(*verify).out

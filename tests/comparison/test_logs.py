import pytest

from conformance.comparison.logs import where_logs_part
from conformance.core.equality import Rules
from conformance.core.report import Frame


def parting(*steps, ignore=()):
    frames = [Frame(at, expected={"log": a}, actual={"log": b}) for at, (a, b) in enumerate(steps)]
    return where_logs_part("/log", Rules(ignore=(*ignore, "/log")), frames, ("model", "port"))


@pytest.mark.parametrize(
    ("ours", "theirs", "text"),
    [
        ([1, 2, 3], [1, 5, 3], "The logs part at /log/1, after 1: model has 2, and port has 5."),
        ([1, 2, 3], [2, 3], "at /log/0: model has 1, and port has 2. port lacks 1 entry there."),
        ([1, 4], [1, 2, 3, 4], "model has 4, and port has 2. port adds 2 entries there."),
        ([1, 2], [1], "model has 2, and port has no more."),
        ("hit\ncrit\n", "hit\r\nmiss", 'after "hit": model has "crit", and port has "miss".'),
        ([1], [1], "agree, so the fault lies in something that they do not record."),
        ([1], None, "port has no log at /log."),
    ],
)
def test_the_first_entry_that_differs_is_shown(ours, theirs, text):
    assert parting((ours, theirs)).endswith(text)


def test_ignored_parts_of_an_entry_are_shown_but_not_compared():
    ours = [{"why": "hit", "at": "a.py:3"}, {"why": "crit", "at": "a.py:9"}]
    theirs = [{"why": "hit", "at": "a.ts:7"}, {"why": "loot", "at": "a.ts:20"}]
    text = parting((ours, theirs), ignore=["/log/*/at"])
    assert text.startswith("The logs part at /log/1")
    assert "a.ts:20" in text


def test_an_earlier_difference_is_mentioned():
    assert parting(([], []), ([1], [2]), ([3], [4])).endswith("They already differ at step 1.")


def test_a_log_is_never_compared_but_explains_a_failure(toy):
    toy.write("spec/climb/suite.toml", 'log = "/notes"\n[fuzz]\ncases = 50\n')
    toy.edit_both('{"rng": rng, ', '{"notes": ["begin", f"total {total}", __file__[-7:]], "rng": rng, ')
    assert toy.run("vectors").status == 0
    assert toy.run("replay", toy.case(["roll"]), "--impl", "port").status == 0
    toy.edit("port.py", "total += rng", "total += rng + 1")
    failure = toy.report("certify").failure
    assert "/total" in failure["paths"]
    assert not any(path.startswith("/notes") for path in failure["paths"])
    assert failure["hint"].startswith('The logs part at /notes/1, after "begin": model has "total ')

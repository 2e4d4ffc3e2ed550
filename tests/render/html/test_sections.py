"""What the page says without its script: a failure's explanation, the board and the code."""

from collections import Counter
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from conformance.core.board import Board, Group, Part, Score
from conformance.core.coverage import FileCoverage, Share, SuspectLine, SuspectValue, UnreachedFunction
from conformance.core.equality import Rules
from conformance.core.failure import IN_THE_CASE, Cause, Frame
from conformance.core.reach import Reach
from conformance.core.report import Detail, Report, Result
from conformance.core.values import ABSENT, Difference

pytestmark = pytest.mark.browsers

MARKUP = "</script><img src=x> `a` &amp;"


@pytest.fixture
def alone(failure):
    """The report of one failure without a cause."""
    return lambda **changes: Report("certify", failures=(replace(failure, **{"cause": None} | changes),))


@pytest.mark.parametrize(
    ("ours", "theirs", "marks", "remarks"),
    [
        ("你好，世界", "你好,世界", ["，", ","], ["U+FF0C FULLWIDTH COMMA", "U+002C COMMA"]),
        ("火：水：", "火:水:", ["：", "：", ":", ":"], ["U+FF1A FULLWIDTH COLON", "U+003A COLON"]),
        ("é", "e\u0301", ["é", "e\u0301"], ["U+00E9", "U+0065 LATIN SMALL LETTER E, U+0301"]),
        ("cap", "c\u0430p", ["a", "\u0430"], ["U+0061 LATIN", "U+0430 CYRILLIC"]),
        ("字" * 900 + "！", "字" * 900 + "!", ["！", "!"], ["U+FF01", "U+0021"]),
        ("xy", "x\u200by", ["", r"\u200b"], []),
        ("#1f3a9c", "#8e2b9d", ["1f3a9c", "8e2b9d"], []),
    ],
    ids=["width", "twice", "accent", "script", "late", "unseen", "digest"],
)
def test_texts_stay_readable_with_what_differs_pointed_out(show, rows, alone, ours, theirs, marks, remarks):
    frames = (Frame(2, "x", {"t": ours}, {"t": theirs}),)
    page = show(alone(differences=(Difference("/t", ours, theirs),), frames=frames))
    rows(page)
    for table in (page.locator(".differences"), page.locator(".fields")):
        assert table.locator("mark").all_text_contents() == marks
        assert ours[-5:] in table.locator(".expected").inner_text()
        said = table.locator("td small").all_inner_texts()
        assert all(text.startswith(start) for text, start in zip(said, remarks, strict=True))


def test_a_logs_entries_part_at_the_real_difference(show, cells, alone):
    log = Difference("/log/0", {"line": 17, "for": "hit"}, {"line": 40, "for": "miss"}, "The logs part.")
    page = show(alone(log=log, rules=Rules(ignore=("/log", "/log/*/line"))))
    assert cells(page, ".log .differs") == [["/log/0/for", '"hit"', '"miss"']]
    assert page.locator(".log mark").all_inner_texts() == ["hit", "miss"]
    assert '{"line":17,"for":"hit"}' in page.locator(".log").inner_text()


def test_code_in_a_message_is_code_and_a_value_keeps_its_backticks(show, alone):
    report = alone(
        message="lacks `moves`",
        hint='Run `conformance vectors`, since "a `b` c" is new.',
        cause=Cause("x", "`sort` compares text", "It uses `<`.", "Pass `(a, b) => a - b`."),
        stderr="`kept`",
    )
    results = (Result("port", "dice", "failed", note="no `go`"),)
    page = show(replace(report, results=results, notes=("See `diff`.",), warnings=("No `roll` worked.",)))
    assert [line for line in page.locator("main").inner_text().splitlines() if "`" in line] == [
        'Run conformance vectors, since "a `b` c" is new.',
        "`kept`",
    ]
    wanted = {"moves", "conformance vectors", "sort", "<", "(a, b) => a - b", "go", "diff", "roll"}
    assert wanted <= set(page.locator("code").all_inner_texts())
    assert page.title() == "conformance certify: port lacks moves: /hp"


@pytest.mark.parametrize(
    ("changes", "title", "advice"),
    [
        ({}, "No cause was found", "name that field as log in suite.toml"),
        ({"suspects": ()}, "No cause was found, and no suspect stands out", "choose the field that differs"),
        ({"aspect": "digest"}, "No cause was found", "the two digests"),
        ({"kind": "timeout", "aspect": None}, "No cause was found", "raise --timeout"),
    ],
)
def test_a_failure_without_a_cause_says_so_and_what_to_try(show, alone, changes, title, advice):
    box = show(alone(**changes)).locator(".unexplained")
    assert box.locator("h3").inner_text() == title
    assert advice in box.locator("ul").inner_text()


def test_a_failure_with_a_cause_does_not_say_that_it_has_none(show, failing):
    assert "No cause" not in show(failing).locator("main").inner_text()


def test_the_moves_that_each_side_lacks_are_listed(show, alone):
    places = [*(Difference("", {"to": to}, ABSENT) for to in ("a1", "b2")), Difference("", ABSENT, "pass")]
    page = show(alone(aspect="moves", differences=tuple(places)))
    headings = page.locator(".moves th").all_inner_texts()
    assert headings == ["Moves that only python lists", "Moves that only port lists"]
    assert page.locator(".moves .expected li").all_inner_texts() == ['{"to":"a1"}', '{"to":"b2"}']
    assert page.locator(".moves .actual li").all_inner_texts() == ['"pass"']


def test_a_broken_invariant_has_no_expected_side(show, cells, alone):
    page = show(alone(kind="invariant", differences=(Difference("/hp", ABSENT, -1),)))
    assert cells(page, ".differences tr") == [["Field", "port"], ["/hp", "-1"]]


def test_what_the_terminal_leaves_to_verbose_is_on_the_page(show, cells, passing):
    reach = Reach(Counter(roll=40), Counter(roll=30), longest=12, strides=2000)
    page = show(replace(passing, reach={"dice": reach}, notes=(Detail("A locale is not installed."),)))
    assert [row[-2:] for row in cells(page, ".matrix tr")[:2]] == [
        ["Commands", "Longest game"],
        ["2,040", "12"],
    ]
    assert "A locale is not installed." in page.locator("#what-was-checked").inner_text()
    assert "75% of 40 commands had an effect" in page.locator("#how-far-play-went").inner_text()


def test_a_shrunk_case_without_its_match_says_that_it_has_no_ticks(show, alone):
    page = show(alone(message=f"diverges at tick 9{IN_THE_CASE}diverges at step 2", tick=9))
    assert page.locator("h1").inner_text() == "port diverges at tick 9: /hp"
    expect(page.get_by_text("It has steps, and no ticks.")).to_be_visible()


def test_the_board_has_the_score_the_split_and_the_groups(show, cells, alone):
    groups = (
        Group("crash", (), f"Error: {MARKUP}", None, ("g/7", "g/8", "g/9"), known=True),
        Group("divergence", ("/grid", "/hp"), "diverges at step 3", 3, ("g/4",)),
    )
    board = Board(Score(10, 6, 2000, 1500), groups, (Part("/env", "lava", Score(3, 0, 90, 0)),), ("g/2",))
    results = (
        Result("python", "dice", "passed", 10, board=Board(Score(10, 10, 2000, 2000))),
        Result("port", "dice", "failed", 10, board=board),
    )
    page = show(replace(alone(origin="g/4"), results=results))
    assert [(row[0], row[2]) for row in cells(page, "#board .bars tr")] == [
        ("Vectors", "6 of 10 agree"),
        ("Steps", "1,500 of 2,000 agree"),
        ('/env="lava"', "0 of 3 vectors and 0 of 90 steps agree"),
    ]
    assert cells(page, ".groups tbody tr") == [
        ["3", "Error: </script><img src=x> a &amp; known", "g/7 2 more"],
        ["1", "Differ in /grid, /hp", "g/4, step 3"],
    ]
    assert page.get_by_role("link", name="g/4").get_attribute("href") == "#failure-1"
    page.get_by_text("1 mended since the last run").click()
    expect(page.get_by_text("g/2")).to_be_visible()
    assert "10 of 10 vectors and 2,000 of 2,000 steps agree" in page.locator("#board").inner_text()


@pytest.fixture
def coverage():
    """A reference and a port, whose file has Windows line ends and a form feed, which ends no line."""
    lines = [f"line {number}" for number in range(1, 61)]
    lines[4], lines[40] = "\f", f"\t{MARKUP}"
    unreached = UnreachedFunction("heal", 20, 9), UnreachedFunction("cheat", 40, 2, port_only=True)
    return {
        "python": {"rules.py": FileCoverage((1, 2), (), text="a\nb\n"), "old.py": FileCoverage((1,), (5, 6))},
        "port": {"js/rules.mjs": FileCoverage((1, 10, 20, 40), (21, 41), unreached, "\r\n".join(lines))},
    }


def test_the_source_has_its_unrun_lines_marked(show, cells, passing, coverage):
    results = (Result("port", "dice", "passed", 9, code=Share(4, 6)),)
    page = show(replace(passing, results=results, coverage=coverage, references={"dice": "python"}))
    headings = page.locator(".implementation h3").all_inner_texts()
    assert headings == ["python (reference) 60% of 5 lines", "port 66% of 6 lines"]
    assert "66% of its code ran" in page.locator(".matrix").inner_text()
    assert cells(page, ".functions tbody tr") == [
        ["cheat port only", "js/rules.mjs:40", "2"],
        ["heal", "js/rules.mjs:20", "9"],
    ]
    assert "1 function that port has and the reference does not" in page.locator(".warning").inner_text()
    page.get_by_role("link", name="js/rules.mjs:40").click()
    expect(page.locator(":target")).to_be_in_viewport()
    expect(page.locator(":target")).to_have_text("line 40")
    unrun = page.locator(".unrun").all()
    assert [(one.get_attribute("data-line"), one.text_content()) for one in unrun] == [
        ("21", "line 21"),
        ("41", f"\t{MARKUP}"),
    ]
    expect(page.get_by_text("line 60")).to_be_hidden()
    page.get_by_text("16 lines", exact=True).last.click()
    expect(page.get_by_text("line 60")).to_be_visible()
    page.get_by_text("old.py").click()
    expect(page.get_by_text("Lines not run: 5, 6.")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_suspects_are_listed_in_order_and_lead_to_their_lines(show, alone, coverage):
    suspects = (
        SuspectLine("port", "js/rules.mjs", 10, f"  {MARKUP}"),
        SuspectLine("python", "gone.py", 3, "hp //= 2"),
        SuspectValue("sand`kite`"),
    )
    page = show(replace(alone(suspects=suspects), coverage=coverage))
    items = page.locator(".suspects li")
    assert items.locator("code").all_inner_texts() == ["js/rules.mjs:10", "gone.py:3", "sand`kite`"]
    assert items.locator("pre").all_inner_texts() == [MARKUP, "hp //= 2"]
    assert page.locator(".cause, .unexplained, img").count() == 0
    items.get_by_role("link").click()
    expect(page.locator(".suspect:target")).to_have_text("line 10")
    expect(page.locator(".suspect")).to_be_in_viewport()

"""Differences as a person reads them, alike in each rendering."""

from dataclasses import replace

import pytest

from conformance.core.cases import Case
from conformance.core.differences import differences
from conformance.core.failure import Failure
from conformance.core.report import Report
from conformance.core.values import Difference
from conformance.render import html, junit, markdown, terminal
from conformance.render.steps import step_lines
from conformance.render.wording import contrasted, foremost

UNITS = [{"id": number, "hp": 10} for number in range(1, 201)]
TEXTS = pytest.mark.parametrize("form", [terminal, markdown, junit], ids=lambda form: form.__name__)


@pytest.fixture
def report_of(failure):
    def report(expected, actual):
        return Report(
            "certify", failures=(replace(failure, differences=differences(expected, actual), frames=()),)
        )

    return report


@TEXTS
def test_items_are_named_by_their_ids(report_of, form):
    theirs = [{**unit, "hp": 0} if unit["id"] == 114 else unit for unit in UNITS if unit["id"] != 96]
    text = form.render(report_of({"units": UNITS}, {"units": [*theirs[1:50], theirs[0], *theirs[50:]]}))
    assert '/units/95: unit 96 is missing: {"id":96,"hp":10}' in text
    assert "/units/0: unit 1 moved from index 0 to 49\n" in text
    assert "/units/113/hp (hp of unit 114)" in text


def test_a_long_list_does_not_crowd_out_the_field_after_it(report_of):
    theirs = [{**unit, "hp": 0} for unit in UNITS]
    report = report_of({"units": UNITS, "winner": 1}, {"units": theirs, "winner": 2})
    assert "  /winner  " in terminal.render(report)
    assert 'message="diverges at step 2: hp of unit 1, hp of unit 2, /winner and more"' in junit.render(
        report
    )


@pytest.mark.parametrize("form", [terminal, markdown, junit, html], ids=lambda form: form.__name__)
@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ({"a": "xy"}, {"a": "x\u200by"}, r"\u200b"),
        ({"a": "x y"}, {"a": "x\xa0y"}, r"\u00a0"),
        ({"a": "❤"}, {"a": "❤\ufe0f"}, r"\ufe0f"),
        ({"a": "x"}, {"a": "x\U000e0001"}, r"\udb40\udc01"),
        ({"a": 1}, {"a": 1, "a\ufeff": 1}, r"/a\ufeff"),
        ({"a": "中"}, {"a": "文"}, "文"),
    ],
)
def test_what_cannot_be_seen_is_an_escape(report_of, form, expected, actual, shown):
    assert shown in form.render(report_of(expected, actual))


@TEXTS
def test_one_letter_in_two_spellings_is_told_apart(report_of, form):
    assert r"e\u0301" in form.render(report_of({"a": "\xe9"}, {"a": "e\u0301"}))


def test_only_the_mark_that_differs_in_width_is_escaped():
    assert contrasted("你好\uff0c世界", "你好,世界") == (r'"你好\uff0c世界"', '"你好,世界"')


def test_a_report_keeps_the_words_and_one_path_for_each_item(report_of):
    [failure] = report_of({"units": UNITS}, {"units": [*UNITS[2:], {"id": 1, "hp": 0}]}).failures
    fields = failure.to_json()
    assert fields["paths"] == ["/units/0", "/units/0/hp", "/units/1"]
    assert fields["differences"][0]["movedTo"] == 198
    assert Failure.from_json(fields).to_json() == fields


def test_a_step_of_a_replay_says_what_it_removed_from_a_long_list():
    after = [{**unit, "hp": 0} if unit["id"] == 114 else unit for unit in UNITS if unit["id"] != 96]
    line = step_lines(1, "fire", {"units": UNITS, "hand": [1, 2]}, {"units": after, "hand": [2]})
    assert line == "   1  fire      hand [2], units/95 removed (unit 96), units/113/hp 0\n"


def test_the_rows_are_shared_evenly_among_the_top_level_fields():
    paths = [*(f"/grid/{n}/{key}" for n in range(9) for key in "abc"), *(f"/rng/{n}" for n in range(9))]
    shown = [place.path for place in foremost([Difference(path, 0, 1) for path in paths], 6)]
    assert shown == ["/grid/0/a", "/grid/0/b", "/grid/0/c", "/rng/0", "/rng/1", "/rng/2"]


def test_an_earlier_case_shows_its_config_where_that_is_another():
    before = (Case("game", {"size": 9}, 1, []), Case("game", {"size": 5}, 2, []))
    failure = Failure(
        "port", "game", "nondeterminism", "leaks", case=Case("game", {"size": 5}, 3, [], before)
    )
    text = terminal.render(Report("certify", failures=(failure,)))
    assert 'after config {"size":9}, seed 1, commands: none\n  after seed 2, commands: none' in text

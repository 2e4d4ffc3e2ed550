from dataclasses import replace
from xml.etree.ElementTree import fromstring

from conformance.core.report import Report, Result
from conformance.render.badge import render


def words(report):
    return [text.text for text in fromstring(render(report)).iterfind(".//{*}text")]


def test_a_pass_says_how_much_was_checked(passing):
    assert words(passing) == ["conformance", "passed 1,200 cases"]


def test_nothing_short_of_a_whole_pass_is_shown_as_one(passing, failing, awkward):
    assert words(failing)[1] == words(awkward)[1] == "failed"
    assert words(replace(failing, failures=()))[1] == "failed"
    assert words(replace(passing, complete=False))[1] == "incomplete"
    staged = (*passing.results, Result("lua", "dice", "partial"))
    assert words(replace(passing, results=staged))[1] == "partial"
    assert words(Report("certify", results=(Result("go", "dice", "skipped"),)))[1] == "unchecked"

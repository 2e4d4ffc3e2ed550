from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

from conformance.core.report import Report, Result
from conformance.core.values import Difference
from conformance.render import terminal
from conformance.render.junit import render


def parsed(report):
    return fromstring(render(report).encode())


def counts(element):
    return [int(element.get(name, 0)) for name in ("tests", "failures", "errors", "skipped")]


def test_each_cell_is_a_test_case(passing):
    root = parsed(passing)
    assert counts(root) == [4, 0, 0, 0]
    assert "skipped" not in root.attrib
    assert sum(counts(suite)[3] for suite in root) == 2
    assert {suite.get("name"): counts(suite)[0] for suite in root} == {"python": 1, "port": 2, "go": 1}
    assert [each.get("message") for each in root.iter("skipped")] == ["not offered", "go is not installed"]


def test_a_failure_says_which_side_had_which_value(failing):
    element = parsed(failing).find(".//testcase[@classname='port'][@name='dice']/failure")
    assert element.attrib == {"type": "divergence", "message": "diverges at step 2: /hp"}
    assert f"FAIL {element.text}\n" in terminal.render(failing)
    rows = [line.split() for line in element.text.splitlines()]
    assert rows[rows.index(["field", "python", "port"]) + 1] == ["/hp", "-4", "-3"]


def test_long_digests_are_shown_where_they_part(failure):
    place = Difference("", "x" * 5000 + "1.0", "x" * 5000 + "1")
    text = render(Report("certify", failures=(replace(failure, aspect="digest", differences=(place,)),)))
    assert 'xx1.0"' in text
    assert len(text) < 2000


def test_failures_without_a_cell_still_fail(failure):
    root = parsed(Report("fuzz", failures=(failure, replace(failure, message="crashed"))))
    assert counts(root) == [1, 1, 0, 0]
    assert "crashed" in root.find(".//failure").text


@pytest.mark.parametrize(("status", "expected"), [("failed", [1, 1, 0, 0]), ("incomplete", [1, 0, 1, 0])])
def test_a_cell_that_did_not_pass_is_never_green(status, expected):
    assert counts(parsed(Report("certify", results=(Result("port", "dice", status),)))) == expected


def test_text_stays_text(awkward):
    root = parsed(awkward)
    assert [element.tag for element in root.iter()] == [
        "testsuites",
        "testsuite",
        "testcase",
        "failure",
        "system-err",
    ]
    assert root[0].get("name").startswith('</script><img src=x>"&amp;]]>')
    assert r"\u0000\u001b[31m\u202e\ud800\uffff" in root.find(".//failure").text

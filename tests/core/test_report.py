import pytest

from conformance.core.failure import Baseline, Failure
from conformance.core.report import Report, Result
from conformance.render import html, junit, markdown, terminal

WARNED = Report("fuzz", results=(Result("port", "dice", "passed", 5),), warnings=("No game was won",))


@pytest.mark.parametrize("rendering", [terminal, html, markdown, junit])
def test_a_warning_is_shown(rendering):
    assert "No game was won" in rendering.render(WARNED)


def test_warnings_are_read_back_and_may_be_missing():
    fields = WARNED.to_json()
    assert Report.from_json(fields) == WARNED
    del fields["warnings"]
    assert Report.from_json(fields).warnings == ()


@pytest.mark.parametrize(("against", "written"), [(Baseline.FIRST_RUN, "first run"), ("python", "python")])
def test_the_expected_side_is_one_word_in_json(against, written):
    failure = Failure("port", "dice", "divergence", "diverges", against=against)
    assert failure.to_json()["against"] == written
    assert Failure.from_json(failure.to_json()) == failure

import pytest

from conformance.core.account import Account, Omission
from conformance.core.coverage import FileCoverage, UnreachedFunction
from conformance.core.report import Report, Result
from conformance.core.totals import add_up


def part(status="passed", **fields):
    return Report("fuzz", cases=2, results=(Result("js", "dice", status, 2),), **fields)


@pytest.mark.parametrize(
    ("other", "status"),
    [("passed", "passed"), ("partial", "partial"), ("failed", "failed"), ("skipped", "incomplete")],
)
def test_a_result_passes_only_if_it_passed_in_every_part(other, status):
    for parts in ([part(), part(other)], [part(other), part()]):
        total = add_up(parts)
        assert (total.cases, [(one.status, one.cases) for one in total.results]) == (4, [(status, 4)])


def test_a_later_parts_excuse_does_not_cover_the_others():
    left_out = Account({"files": {"*": "Notes"}}, (Omission("files", "a", "a was not read."),))
    assert add_up([part(account=left_out), part()]).ok
    assert not add_up([part(), part(account=left_out)]).ok


def test_a_line_has_run_if_it_ran_in_any_part():
    f, g = UnreachedFunction("f", 2, 1), UnreachedFunction("g", 4, 1)
    total = add_up(
        [
            part(coverage={"js": {"a": FileCoverage((1, 3), (2, 4), (f, g))}}),
            part(coverage={"js": {"a": FileCoverage((1, 2), (3, 4), (g,)), "b": FileCoverage((), (1,))}}),
        ]
    )
    assert total.coverage == {"js": {"a": FileCoverage((1, 2, 3), (4,), (g,)), "b": FileCoverage((), (1,))}}

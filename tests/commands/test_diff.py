import gzip
import json
import tracemalloc

import pytest

from conformance.commands import diff as logs
from conformance.core.errors import InputError
from conformance.core.schemas import format_schema
from conformance.core.values import ABSENT, Difference


def lines(ticks, **changes):
    states = ({"t": tick, "hp": changes.get(f"at{tick}", 9), "name": "é\u2028"} for tick in ticks)
    return "".join(json.dumps(state, ensure_ascii=False) + "\n" for state in states)


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def compared(a, b, **options):
        for name, contents in (("a", a), ("b", b)):
            (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return logs.compare_logs(tmp_path / "a", tmp_path / "b", **options)

    return compared


def test_the_first_difference_is_found_with_the_steps_before_it(compare):
    report = compare(lines(range(40)), lines(range(40), at25=8, at30=7))
    [failure] = report.failures
    assert (failure.against, failure.implementation, failure.step) == ("a", "b", 25)
    assert failure.differences == (Difference("/hp", 9, 8),)
    assert [frame.step for frame in failure.frames] == list(range(16, 26))
    assert format_schema("report").problem(report.to_json()) is None


def test_spelling_does_not_matter(compare):
    assert compare('{"a":3,"b":0}\n', '{ "b": -0.0, "a": 3.0 }').ok


@pytest.mark.parametrize(
    ("left", "right"), [(True, 1), (None, ABSENT), (0.1 + 0.2, 0.3), (2**53, 2**53 + 1), (2**90, 2**90 + 1)]
)
def test_near_misses_differ(compare, left, right):
    report = compare(json.dumps({"x": left}), json.dumps({} if right is ABSENT else {"x": right}))
    assert report.failures[0].paths == ["/x"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: b"".join(gzip.compress(line) for line in text.encode().splitlines(keepends=True)),
        lambda text: gzip.compress(text.encode("utf-16")),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r"),
        str.rstrip,
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(compare, saved):
    report = compare(lines(range(5)), saved(lines(range(5))))
    assert (report.ok, report.extra["states"]) == (True, 5)


def test_ticks_align_logs_that_start_and_sample_differently(compare):
    report = compare(lines(range(21)), lines(range(10, 21, 2), at16=1), tick="/t")
    [failure] = report.failures
    assert (failure.step, failure.message) == (16, "diverges at tick 16")
    assert failure.hint == "See line 17 of a and line 4 of b."
    assert report.notes == ("Ticks that only a has were passed over: 13.",)


def test_ignored_fields_are_left_out_and_no_others(compare):
    a, b = '{"at":1,"units":[{"x":1,"hp":2}]}', '{"at":2,"units":[{"x":5,"hp":3}]}'
    assert compare(a, b, ignore=["/at", "/units/*/x"]).failures[0].paths == ["/units/0/hp"]


@pytest.mark.parametrize(("a", "b", "name"), [(3, 5, "a"), (5, 3, "b")])
def test_a_log_that_ends_early_is_neither_a_pass_nor_a_divergence(compare, a, b, name):
    report = compare(lines(range(a)), lines(range(b)))
    assert (report.ok, report.complete, report.failures) == (False, False, ())
    assert report.notes[-1] == f"{name} ends early, so nothing after step 2 was compared."


@pytest.mark.parametrize(
    "cut",
    [
        lines(range(4)).encode()[:-20],
        lines(range(4)).encode()[:-4],
        lines(range(4)).encode()[:-20] + b"\n",
        lines(range(3)).encode() + b"\0" * 50,
        lines(range(4)).encode("utf-16")[:-21],
        gzip.compress(lines(range(4)).encode(), compresslevel=0)[:-20],
    ],
    ids=["in-a-key", "in-a-character", "with-a-line-end", "zeros", "utf-16", "gzip"],
)
@pytest.mark.parametrize("other", [3, 4])
def test_a_cut_off_last_line_is_named(compare, cut, other):
    report = compare(lines(range(other)), cut)
    assert (report.ok, report.failures) == (False, ())
    assert report.notes[-1] == "The last line of b is cut off, so nothing after step 2 was compared."


def test_a_difference_before_a_cut_is_still_found(compare):
    assert compare(lines(range(4)), lines(range(4), at1=0)[:-9]).failures[0].step == 1


@pytest.mark.parametrize(
    ("b", "tick", "message"),
    [
        ("", None, "b: holds no whole state"),
        (lines([0]) + "saving...\n" + lines([1]), None, "b: line 2, column 1"),
        (lines([0]) + '{"t":NaN}\n', None, "b: line 2, column 6"),
        (lines([0]) + '{"t":NaN}', None, "b: line 2, column 6"),
        ('{\n "t": 0\n}\n', None, "b: line 1"),
        ('{"t":"é"}\n{}\n'.encode("cp1252"), None, "b: line 1.*UTF-8"),
        ("[" * 300 + "]" * 300, None, "deeper than 200"),
        (b"\x1f\x8bnot really gzip", None, "damaged gzip"),
        ("{}\n", "/t", "b: line 1 has no /t"),
        ('{"t":"0"}\n', "/t", "not a whole number"),
        (lines([0, 1, 1]), "/t", "line 3: tick 1 comes after tick 1"),
        (lines([7, 8]), "/t", "no tick in common"),
    ],
)
def test_a_bad_log_is_refused_with_the_place(compare, b, tick, message):
    with pytest.raises(InputError, match=message):
        compare(lines(range(3)), b, tick=tick)


def test_an_endless_line_is_refused(compare, monkeypatch):
    monkeypatch.setattr(logs, "MAX_LINE", 2**20)
    with pytest.raises(InputError, match="line 1 is over 1 MiB"):
        compare("1", "1" * 2**21)


def test_memory_does_not_grow_with_the_log(tmp_path):
    path = tmp_path / "log.gz"
    path.write_bytes(gzip.compress((json.dumps({"text": "x" * 5000}) + "\n").encode() * 2000))
    tracemalloc.start()
    report = logs.compare_logs(path, path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert report.extra["states"] == 2000
    assert peak < 2_000_000

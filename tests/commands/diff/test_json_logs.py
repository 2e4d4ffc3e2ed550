import gzip
import json
import tracemalloc

import pytest

from conformance.commands.diff import ReadOptions, compare_logs, jsons, pieces
from conformance.core import lines as limits
from conformance.core.equality import EXACT
from conformance.core.errors import InputError
from conformance.core.values import ABSENT, Difference


def lines(ticks, **changes):
    states = ({"t": tick, "hp": changes.get(f"at{tick}", 9), "name": "é\u2028"} for tick in ticks)
    return "".join(json.dumps(state, ensure_ascii=False) + "\n" for state in states)


def states_of(text):
    return [json.loads(line) for line in text.split("\n") if line]


def test_the_first_difference_is_found_with_the_steps_before_it(compare):
    report = compare(lines(range(40)), lines(range(40), at25=8, at30=7))
    [failure] = report.failures
    assert (failure.against, failure.implementation, failure.step) == ("a", "b", 25)
    assert failure.differences == (Difference("/hp", 9, 8),)
    assert [frame.step for frame in failure.frames] == list(range(16, 26))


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
        lambda text: text.replace("\n", ""),
        lambda text: "Build 1042 starting\n# trace\n" + text,
        lambda text: json.dumps(states_of(text)),
        lambda text: json.dumps(states_of(text), indent=2),
        lambda text: "[\n" + text.replace("\n", ",\n") + "]\n",
        lambda text: "\n".join(json.dumps(state, indent=1) for state in states_of(text)),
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
    assert report.account.unexcused[0].problem == "b lacks 13 ticks that another log has: 0 to 9, 11, 13, 15."


def test_ignored_fields_are_left_out_and_no_others(compare):
    a, b = '{"at":1,"units":[{"x":1,"hp":2}]}', '{"at":2,"units":[{"x":5,"hp":3}]}'
    assert compare(a, b, ignore=["/at", "/units/*/x"]).failures[0].paths == ["/units/0/hp"]


@pytest.mark.parametrize(("a", "b", "name"), [(3, 5, "a"), (5, 3, "b")])
def test_a_log_that_ends_early_is_neither_a_pass_nor_a_divergence(compare, a, b, name):
    report = compare(lines(range(a)), lines(range(b)))
    assert (report.ok, report.complete, report.failures) == (False, False, ())
    assert report.account.unexcused[-1].problem == f"{name} ends early, so nothing after step 2 was compared."


@pytest.mark.parametrize(
    "cut",
    [
        lines(range(4)).encode()[:-20],
        lines(range(4)).encode()[:-4],
        lines(range(4)).encode()[:-20] + b"\n",
        lines(range(3)).encode() + b"\0" * 50,
        lines(range(4)).encode("utf-16")[:-21],
        gzip.compress(lines(range(4)).encode(), compresslevel=0)[:-20],
        json.dumps(states_of(lines(range(4))), indent=1)[:-20],
        json.dumps(states_of(lines(range(3))))[:-1],
    ],
    ids=[
        "in-a-key",
        "in-a-character",
        "with-a-line-end",
        "zeros",
        "utf-16",
        "gzip",
        "in-an-array",
        "open-array",
    ],
)
@pytest.mark.parametrize("other", [3, 4])
def test_a_cut_off_last_line_is_named(compare, cut, other):
    report = compare(lines(range(other)), cut)
    assert (report.ok, report.failures) == (False, ())
    assert (
        report.account.unexcused[-1].problem
        == "The last line of b is cut off, so nothing after step 2 was compared."
    )


def test_a_difference_before_a_cut_is_still_found(compare):
    assert compare(lines(range(4)), lines(range(4), at1=0)[:-9]).failures[0].step == 1


@pytest.mark.parametrize(
    ("b", "tick", "message"),
    [
        ("", None, "b: holds no whole state"),
        (lines([0]) + "saving...\n" + lines([1]), None, "b: line 2, column 1"),
        (lines([0]) + '{"t":NaN}\n', None, "b: line 2, column 6: NaN is not a number"),
        (lines([0]) + '{"t":-Infinity}', None, "b: line 2, column 6: -Infinity is not a number"),
        ('{\n "t": 0,\n "hp" 9\n}\n', None, "b: line 3, column 7"),
        (f"[\n{lines(range(2))}]", None, "b: line 3, column 1: expected ','"),
        (f'[{lines([0])},{{"t":0 1}}]', None, "b: line 2, column 9"),
        (lines([0]) + '{"t":1}}', None, "b: line 2, column .: trailing characters"),
        (f"[{lines([0])}] []", None, "b: line 2, column 3: there is more after"),
        (lines([0]) + '{"t":1\n' + lines([2]), None, "b: line 2, column 7: ends too soon"),
        (lines([0]) + '{"t":1e999}\n', None, "(?s)b: line 2: Number out of range.*--allow-nan"),
        ('{"t":"é"}\n{}\n'.encode("cp1252"), None, "b: line 1 is not UTF-8: it has the byte 0xE9"),
        ("[" * 300 + "]" * 300, None, "deeper than the limit of 200"),
        (b"\x1f\x8bnot really gzip", None, "damaged gzip"),
        ("{}\n", "/t", "b: line 1 has no /t"),
        ('{"t":0.5}\n', "/t", "not a whole number"),
        (lines([0, 1, 0]), "/t", "line 3: tick 0 comes after tick 1"),
        (lines([7, 8]), "/t", "no tick in common"),
    ],
)
def test_a_bad_log_is_refused_with_the_place(compare, b, tick, message):
    with pytest.raises(InputError, match=message):
        compare(lines(range(3)), b, tick=tick)


def test_an_endless_line_is_refused(compare, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE", 2**20)
    with pytest.raises(InputError, match="line 1 is over 1 MiB"):
        compare("1", "1" * 2**21)


def test_an_endless_value_is_refused(compare, monkeypatch):
    for module in (jsons, pieces):
        monkeypatch.setattr(module, "MAX_LINE", 2**20)
    with pytest.raises(InputError, match="b: line 1: the value is over 1 MiB"):
        compare("{}", '{"a":[\n' + f'"{"x" * 1000}",\n' * 2000)


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("array", [False, True])
def test_a_log_that_is_cut_anywhere_neither_passes_nor_differs(compare, indent, array):
    states = [{"t": 0}, {"t": 1}, {"]": ['é\\"}😀', True, None, -1.5e-30, {}]}, *[1234] * array]
    values = [states] if array else states
    text = "\n".join(json.dumps(value, indent=indent) for value in values)
    for end in range(text.index("1") + 4, len(text)):
        report = compare(text, text[:end])
        assert (report.ok, report.failures) == (False, ()), text[:end]


def test_memory_does_not_grow_with_the_log(tmp_path):
    paths = [tmp_path / "a.gz", tmp_path / "b.gz"]
    for path in paths:
        path.write_bytes(gzip.compress((json.dumps({"text": "x" * 5000}) + "\n").encode() * 2000))
    tracemalloc.start()
    report = compare_logs(paths, ReadOptions(), EXACT)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert report.extra["states"] == 2000
    assert peak < 2_000_000


def test_a_difference_before_damage_is_still_found(compare):
    assert compare(lines(range(4)), lines(range(2), at1=0) + "oops\n" + lines([3])).failures[0].step == 1


def test_one_double_has_two_spellings(compare):
    assert compare('{"x":1.2345678901234567e+19}', '{"x":12345678901234567000}').ok


def test_nan_is_a_word_on_request(compare):
    a, b = '{"x":NaN}\n{"x":1.5}\n', '{"x":NaN}\n{"x":NaN}\n'
    [failure] = compare(a, b, allow_nan=True).failures
    assert (failure.step, failure.differences) == (1, (Difference("/x", 1.5, "NaN"),))


def test_a_long_fraction_differs_from_the_string_of_its_digits(compare):
    digits = "0.10000000000000000001"
    [failure] = compare(f'{{"x":{digits},"y":{digits}}}', f'{{"x":"{digits}","y":{digits}}}').failures
    assert failure.paths == ["/x"]


def test_only_what_no_double_holds_becomes_a_word(compare):
    [failure] = compare('{"x":["NaN",1e100,-1.5e999,-Infinity]}', '{"x":0}', allow_nan=True).failures
    assert failure.differences[0].expected == ["NaN", 1e100, "-1.5e999", "-Infinity"]


def test_lines_that_are_lists_are_states(compare):
    [failure] = compare("[1,2]\n[3,4]\n", "[1,2]\n[3,5]\n").failures
    assert (failure.step, failure.paths) == (1, ["/1"])


def test_an_item_of_an_array_is_found_by_its_line(compare):
    a, b = (json.dumps(states_of(lines(range(90), **at)), indent=1) for at in ({}, {"at70": 1}))
    assert compare(a, b).failures[0].hint == "See line 354 of a and line 354 of b."


def test_the_frames_within_one_object_are_the_log(compare):
    a, b = (json.dumps({"map": 3, "frames": states_of(lines(range(9), **at))}) for at in ({}, {"at7": 1}))
    [failure] = compare(a, b, tick="/t").failures
    assert (failure.step, failure.paths) == (7, ["/hp"])


def test_each_log_may_have_its_own_encoding(compare):
    text = '{"name":"é"}\n'
    assert compare(text, text.encode("cp1252"), encodings=["utf-8", "windows-1252"]).ok

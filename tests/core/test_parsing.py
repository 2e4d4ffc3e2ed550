import gzip
import subprocess
import sys

import pytest

from conformance.core.lines import CutOff, NotText, read_lines
from conformance.core.lossless import LongFraction
from conformance.core.parsing import BadJson, TooDeep, parse
from conformance.core.values import MAX_DEPTH, decoded, encoded


@pytest.mark.parametrize("number", [2**64 + 1, -(2**63) - 1, 10**40 + 1])
def test_an_integer_past_64_bits_keeps_its_digits(number):
    assert parse(b"[%d]" % number) == decoded(encoded([number])) == [number]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (b"[NaN]", "NaN is not a number"),
        (b"[-Infinity]", "Infinity is not a number"),
        (b"[1e999]", "out of range"),
        (rb'"\ud800"', "half a character"),
        (rb'["\udc00 and more"]', "half a character"),
        (b'"\xff"', "(?i)utf-8"),
        (b'{"a":[1', "ends too soon"),
        (b'{"a":1,"a":1}', "'a' appears twice"),
        (rb'{"a":1,"a":"\u003a"}', "'a' appears twice"),
    ],
)
def test_what_json_cannot_hold_is_refused(text, reason):
    with pytest.raises(BadJson, match=reason):
        parse(text)


@pytest.mark.parametrize("inmost", [b"", b'"]]"'])
def test_the_limit_on_nesting_is_exact(inmost):
    def nested(levels):
        return b'["]",' * (levels - 1) + b"[" + inmost + b"]" * levels

    assert parse(nested(MAX_DEPTH))
    for levels in (MAX_DEPTH + 1, 100_000):
        with pytest.raises(TooDeep):
            parse(nested(levels))


def test_a_fraction_keeps_its_digits_only_where_that_is_asked():
    text = b"0.99999999999999999999"
    assert (parse(text), parse(text, keep_digits=True)) == (1.0, LongFraction(text.decode()))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("ending", "error", "message"),
    [(b"\xe9!\nd\n", NotText, "line 3 is not UTF-8: it has the byte 0xE9"), (b"\xc3", CutOff, "in line 3")],
)
def test_the_lines_before_a_bad_byte_are_read(tmp_path, pack, ending, error, message):
    (tmp_path / "log").write_bytes(pack(b"a\nb\nc" + ending))
    lines = read_lines(tmp_path / "log")
    assert [next(lines), next(lines)] == [(1, "a\n"), (2, "b\n")]
    with pytest.raises(error, match=message):
        next(lines)


@pytest.mark.parametrize(
    ("ending", "error", "message"),
    [(b"\x00\xdcd\x00\n\x00", NotText, "line 2 is not UTF-16"), (b"d", CutOff, "in line 2")],
)
def test_so_are_those_of_a_file_with_two_bytes_a_character(tmp_path, ending, error, message):
    (tmp_path / "log").write_bytes("\ufeff\U0001f400\nc".encode("utf-16-le") + ending)
    lines = read_lines(tmp_path / "log")
    assert next(lines) == (1, "\U0001f400\n")
    with pytest.raises(error, match=message):
        next(lines)


@pytest.mark.parametrize(("suffix", "form"), [("jsonl", '{"t":"%s"}\n'), ("csv", 'n,t\n1,"[""%s""]"\n')])
def test_diff_compares_lone_surrogates(tmp_path, suffix, form):
    for name, escape in (("a", r"\ud83d"), ("b", r"\uD83D"), ("c", r"\ud83e")):
        (tmp_path / f"{name}.{suffix}").write_text(form % escape)
    command = [sys.executable, "-m", "conformance", "diff", f"a.{suffix}"]
    runs = (subprocess.run([*command, f"{name}.{suffix}"], cwd=tmp_path) for name in "bc")
    assert [run.returncode for run in runs] == [0, 1]

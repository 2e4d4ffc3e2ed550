"""Reads a log of text. `12:00:01 jump x=3 A:0F` has the fields `timestamp`, `text`, `x` and `A`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from ...core.lossless import every_member
from ...core.values import Json, keys_of
from .cells import json_in, value_of
from .lines import Line
from .reading import ReadOptions, Record

_DATE = r"\d{2,4}[-/.]\d\d[-/.]\d{2,4}"
_TIME = r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?:Z|[-+]\d\d:?\d\d| [AP]M)?"
_TIMESTAMP = re.compile(rf"\s*\[?((?:{_DATE}[T ]\s*)?{_TIME})\]?")
_KEY = r"[^\W\d][\w.]*+(?:\[\d+\][\w.]*+)*+(?:\ *+=(?!=)|:(?!:))"
_LETTER = r"[^\s,;|\])}]"
_PAIR = re.compile(
    rf"""(?<![\w.$]) (?P<key>{_KEY}) (?:\s++(?!{_KEY}))?
    (?: "(?P<quoted>(?:[^"\\]|\\.)*+)"
      | (?P<bare> \([^()]*+\) | \[(?:[^][]|\[[^][]*+\])*+\] | \{{[^{{}}]*+\}}  # anything in brackets
        | {_LETTER}++ (?: ,(?!{_KEY}){_LETTER}++ | ,\ ++-?\d{_LETTER}*+ )*+  # a word, or a list of them
    ))""",
    re.VERBOSE,
)
_PUNCTUATION = "[](){},;|"
_EMPTY_BRACKETS = re.compile(r"[\[({]\s*[\])}]")


def records(lines: Iterable[Line], reading: ReadOptions) -> Iterator[Record]:
    """A record for each line of text that is not blank."""
    tick = keys_of(reading.tick)[0] if reading.tick else None
    for number, text in lines:
        if reading.match and reading.match.groupindex and (found := reading.match.search(text)):
            cells = found.groupdict().items()
            yield Record(number, text, {name: value_of(cell.strip()) for name, cell in cells if cell})
        elif text.strip():
            yield Record(number, text, fields_of(text.rstrip(), tick))


@lru_cache(maxsize=64)  # Logs mostly agree, so the other log has just had the same line.
def fields_of(line: str, tick: str | None = None) -> dict[str, Json]:
    """A line of text as fields. Only the spaces and the punctuation beside each pair are dropped."""
    pairs: list[tuple[str, Json]] = []
    if stamp := _TIMESTAMP.match(line):
        pairs.append(("timestamp", stamp[1]))
    rest, members = _without_object(line[stamp.end() :].lstrip() if stamp else line)
    found = [
        (key.rstrip(" =:"), value_of(bare) if bare else quoted) for key, quoted, bare in _PAIR.findall(rest)
    ]
    text = rest
    if found:
        gaps = _between_pairs(rest)
        text, rest = _wording(gaps, [key for key, _ in found]), _joined(gaps)
    fields = every_member([*pairs, *found, *members.items(), *([("text", text)] if text else [])])
    if tick and tick not in fields and (word := _tick_word(rest, tick)):
        fields[tick] = value_of(word)
    return fields


def _wording(gaps: Sequence[str], keys: Sequence[str]) -> str:
    """The words around a line's pairs. Once a word follows a pair, their order means something too.

    So `alice=3 beats bob=2` has the text `alice= beats bob=`, and `unit id=3 hp=2` has `unit`.
    """
    if not any(gaps[1:]):
        return gaps[0]
    return _joined([gaps[0], *(f"{key}= {gap}".rstrip() for key, gap in zip(keys, gaps[1:], strict=True))])


def _between_pairs(line: str) -> list[str]:
    """The text before, between and after a line's pairs, without the one mark that sets each pair off."""
    gaps = [
        _EMPTY_BRACKETS.sub(lambda pair: "".join(pair[0].split()), gap).split()
        for gap in _PAIR.split(line)[:: _PAIR.groups + 1]
    ]
    for before, after in pairwise(gaps):
        for words, index in ((before, -1), (after, 0)):
            if words and not words[index].strip(_PUNCTUATION) and not _EMPTY_BRACKETS.search(words[index]):
                del words[index]
    return [" ".join(words) for words in gaps]


def _joined(texts: Iterable[str]) -> str:
    return " ".join(filter(None, texts))


def _without_object(line: str) -> tuple[str, dict[str, Json]]:
    """Part a JSON object from what a logger has put before it."""
    start = line.find('{"')
    members = json_in(line[start:]) if start >= 0 else None
    return (line, {}) if members is None else (line[:start].rstrip(), members)


def _tick_word(text: str, tick: str) -> str | None:
    """The number after the word `frame`, say, or for `1` the first word."""
    if tick.isdecimal():
        words = text.split()[int(tick) - 1 :]
        text, tick = words[0].lstrip("[(#") if words else "", "^"
    else:
        tick = rf"\b{re.escape(tick)}\s+#?"
    found = re.search(rf"{tick}(0x[0-9a-f]+|-?[a-f]*[0-9][0-9a-f]*)(?!\w|\.\d)", text, re.IGNORECASE)
    return found and found[1]

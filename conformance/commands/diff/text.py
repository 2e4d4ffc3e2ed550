"""Lines of text. `12:00:01 jump x=3 A:0F` has the fields `timestamp`, `text`, `x` and `A`."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...core.values import Json, keys_of, too_deep
from .cells import distinct, value_of
from .lines import Line
from .reading import Reading, Record

_DATE = r"\d{2,4}[-/.]\d\d[-/.]\d{2,4}"
_TIME = r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?:Z|[-+]\d\d:?\d\d| [AP]M)?"
_TIMESTAMP = re.compile(rf"\s*\[?((?:{_DATE}[T ]\s*)?{_TIME})\]?")
_KEY = r"[^\W\d][\w.]*+(?:\[\d+\][\w.]*+)*+(?:\ *+=(?!=)|:(?!:))"
_LETTER = r"[^\s,;|\])}]"
_PAIR = re.compile(
    rf"""(?<![\w.$]) (?P<key>{_KEY}) (?:\s++(?!{_KEY}))?
    (?: "(?P<quoted>(?:[^"\\]|\\.)*+)"
      | (?P<bare> \([^()]*+\) | \[[^][]*+\] | \{{[^{{}}]*+\}}  # anything in brackets
        | {_LETTER}++ (?: ,(?!{_KEY}){_LETTER}++ | ,\ ++-?\d{_LETTER}*+ )*+  # a word, or a list of them
    ))""",
    re.VERBOSE,
)
_PUNCTUATION = "[](){},;|"


def records(lines: Iterable[Line], reading: Reading) -> Iterator[Record]:
    tick = keys_of(reading.tick)[0] if reading.tick else None
    for number, text in lines:
        if reading.match and reading.match.groupindex and (found := reading.match.search(text)):
            cells = found.groupdict().items()
            yield Record(number, text, {name: value_of(cell.strip()) for name, cell in cells if cell})
        elif text.strip():
            yield Record(number, text, fields_of(text.rstrip(), tick))


@lru_cache(maxsize=64)  # Logs mostly agree, so the other log has just had the same line.
def fields_of(line: str, tick: str | None = None) -> dict[str, Json]:
    """All of a line is in its fields, but for the spaces and punctuation between them."""
    pairs: list[tuple[str, Json]] = []
    if stamp := _TIMESTAMP.match(line):
        pairs.append(("timestamp", stamp[1]))
    rest, members = _without_object(line[stamp.end() :].lstrip() if stamp else line)
    found = [
        (key.rstrip(" =:"), value_of(bare) if bare else quoted) for key, quoted, bare in _PAIR.findall(rest)
    ]
    if found:
        rest = " ".join(word for word in _PAIR.sub(" ", rest).split() if word.strip(_PUNCTUATION))
    pairs += [*found, *members.items(), *([("text", rest)] if rest else [])]
    fields = dict(zip(distinct(name for name, _ in pairs), (value for _, value in pairs), strict=True))
    if tick and tick not in fields and (word := _tick_word(rest, tick)):
        fields[tick] = value_of(word)
    return fields


def _without_object(line: str) -> tuple[str, dict[str, Json]]:
    """Part a JSON object from what a logger has put before it."""
    start = line.find('{"')
    if start < 0:
        return line, {}
    try:
        members = json.loads(line[start:], parse_constant=str, parse_float=value_of)
    except (ValueError, RecursionError):
        return line, {}
    return (line, {}) if too_deep(members) else (line[:start].rstrip(), members)


def _tick_word(text: str, tick: str) -> str | None:
    """The number after the word `frame`, say, or for `1` the first word."""
    if tick.isdecimal():
        words = text.split()[int(tick) - 1 :]
        text, tick = words[0].lstrip("[(#") if words else "", "^"
    else:
        tick = rf"\b{re.escape(tick)}\s+#?"
    found = re.search(rf"{tick}(0x[0-9a-f]+|-?[a-f]*[0-9][0-9a-f]*)(?!\w|\.\d)", text, re.IGNORECASE)
    return found and found[1]

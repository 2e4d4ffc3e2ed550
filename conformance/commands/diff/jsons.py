"""JSON: one value a line, values spread over several lines, or the items of one array."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NoReturn

from ...core.errors import InputError
from ...core.lines import MAX_LINE
from ...core.lossless import without_half_characters, writes_back
from ...core.values import ABSENT, MAX_DEPTH, Json, decoded, too_deep
from .cells import NotFinite, decoder
from .lines import Line, Lines
from .reading import Record

# `[1] jump` is text, though it may open like an array.
_OPENING = re.compile(r'\s*(?:\[\s*(?:$|[\["{]|-?[\d.]+\s*,\s*(?:$|-?\d))|\{\s*(?:$|["}]))')
_SPACE = re.compile(r"\s*")
_HINT = "Leave out lines that are not JSON with --match, or compare the lines as they are with --format text."


def first_line(sample: Sequence[Line]) -> int | None:
    """Where the JSON begins in a log that starts with these lines, if the log is JSON."""
    number, top = next((line for line in sample if not line.text.startswith(("#", "//"))), sample[0])
    if top.lstrip().startswith(("{", "[")) and (_is_json(top) or _OPENING.match(top)):
        return number
    if all(_is_json(line.text) for line in sample):
        return sample[0].number
    starts = [line.number for line in sample if line.text.startswith("{") and _OPENING.match(line.text)]
    below = [line for line in sample if starts and line.number >= starts[0]]
    return starts[0] if len(starts) * 2 > len(below) else None


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def records(
    source: Lines, lines: Iterator[Line], sample: Sequence[Line], *, allow_nan: bool
) -> Iterator[Record]:
    """The records of a JSON log. `sample` holds the first few of `lines` that are not blank."""
    reader = _Reader(source, lines, allow_nan)
    spread = not _is_json(sample[0].text)
    if sample[0].text.lstrip().startswith("[") and (spread or len(sample) == 1):
        return reader.items()
    return reader.values() if spread else reader.lines()


class _Reader:
    """Reads JSON values from a stream of lines, and knows the line of each."""

    def __init__(self, source: Lines, lines: Iterator[Line], allow_nan: bool) -> None:
        self._source = source
        self._lines = lines
        self._decoder = decoder(allow_nan=allow_nan)
        self._text = ""
        self._at = 0
        self._line = 0
        """The number of the line that `_at` is in."""

    def lines(self) -> Iterator[Record]:
        for number, text in self._lines:
            if text.isspace() or not text:
                continue
            try:
                state = decoded(text.encode())
            except (ValueError, RecursionError):
                state = ABSENT
            if state is not ABSENT and writes_back(state, text):
                yield self._record(number, text, state)
                continue
            # The slow way is exact, and says what is wrong.
            self._text, self._at, self._line = without_half_characters(text), 0, number
            while self._text[self._at :].strip():
                self._skip_space()
                if (record := self._value(more=False)) is None:
                    return
                yield record

    def values(self) -> Iterator[Record]:
        while self._next_character() and (record := self._value(more=True)):
            yield record

    def items(self) -> Iterator[Record]:
        self._next_character()
        self._move(self._at + 1)
        while (character := self._next_character()) not in ("", "]"):
            if (record := self._value(more=True)) is None:
                return
            character = self._next_character()
            if character or self._text[: self._at].endswith(("}", "]", '"', "\n")):
                yield record
            if character == ",":
                self._move(self._at + 1)
            elif character not in ("", "]"):
                self._refuse(self._at, "Expecting ',' or ']'")
        if not character:
            self._source.cut = True
            return
        self._move(self._at + 1)
        if self._next_character():
            self._refuse(self._at, "There is more after the end of the array")

    def _next_character(self) -> str:
        """Move past white space, and give what follows it. That is nothing at the end of the log."""
        while True:
            self._skip_space()
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _skip_space(self) -> None:
        if space := _SPACE.match(self._text, self._at):
            self._move(space.end())

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_on(self) -> bool:
        """Double what is waiting to be parsed, so that trying a long value again takes linear time."""
        start = self._text.rfind("\n", 0, self._at) + 1
        waiting, size, texts = len(self._text) - self._at, 0, []
        if waiting > MAX_LINE:
            self._refuse(self._at, f"This value is over {MAX_LINE // 2**20} MiB")
        for number, text in self._lines:
            self._line = self._line or number
            texts.append(without_half_characters(text))
            if (size := size + len(text)) > waiting:
                break
        if texts:
            self._text, self._at = "".join([self._text[start:], *texts]), self._at - start
        return bool(texts)

    def _value(self, *, more: bool) -> Record | None:
        """The value that begins here, or `None` if it is cut off. `more` lines may belong to it."""
        while True:
            try:
                state, end = self._decoder.raw_decode(self._text, self._at)
                break
            except json.JSONDecodeError as error:
                if more and error.pos >= len(self._text.rstrip()) and self._read_on():
                    continue
                if _is_unfinished(error) and not self._goes_on():
                    self._source.cut = True
                    return None
                self._refuse(error.pos, error.msg.removesuffix(" at").removesuffix(" starting"))
            except NotFinite as error:
                hint = "Give --allow-nan to compare it as a word."
                place = self._text.find(str(error), self._at)
                self._refuse(place, f"{error} is not a number that JSON can hold", hint)
            except RecursionError:
                self._refuse_depth(self._line)
            except ValueError:
                self._refuse(self._at, "An integer has too many digits")
        record = self._record(self._line, self._text[self._at : end] + "\n", state)
        self._move(end)
        return record

    def _goes_on(self) -> bool:
        return any(line.text.strip() for line in self._lines)

    def _record(self, line: int, text: str, state: Json) -> Record:
        if text.count("[") + text.count("{") > MAX_DEPTH and too_deep(state):
            self._refuse_depth(line)
        return Record(line, text if text.endswith("\n") else text + "\n", state)

    def _refuse_depth(self, line: int) -> NoReturn:
        raise InputError(f"{self._source.name}: line {line} nests deeper than {MAX_DEPTH} levels") from None

    def _refuse(self, place: int, problem: str, hint: str = _HINT) -> NoReturn:
        place = min(place, len(self._text.rstrip()))
        line = self._line + self._text.count("\n", self._at, place)
        column = place - self._text.rfind("\n", 0, place)
        raise InputError(f"{self._source.name}: line {line}, column {column}: {problem}", hint) from None


def _is_unfinished(error: json.JSONDecodeError) -> bool:
    """Whether the text only stops too soon: between two tokens, in a string, or in a word or number."""
    tail = error.doc[error.pos :]
    if error.msg.startswith(("Unterminated", "Invalid control")):
        return "\n" not in tail.rstrip()
    return not tail.strip() or ("\n" not in tail and not tail.endswith("}"))

"""Opens a recording or a case file, and finds its suite, config and seed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain, islice
from pathlib import Path

from ...core.cases import Case
from ...core.errors import InputError, unknown_name
from ...core.files import MAX_FILE_BYTES, parse_json, require_rereadable, shown
from ...core.lines import read_lines
from ...core.values import ABSENT, Json, keys_of, lookup, normalised, pointer, walk, without
from ...project.layout import Layout
from ...project.suite import Suite
from ..casefiles import case_from
from .records import Records, read_records
from .ticks import Stretch, Tick, digest_text, in_stretches, read_logged, read_ticks

_CIRCUMSTANCES = {"before", "locale", "resume"}
_OF_A_CASE = {"$schema", "suite", "config", "seed", "commands", *_CIRCUMSTANCES}
_OPENING_LINES = 200  # A format shows its fields early, and a match may have millions of lines.
_HEADER_HINT = 'A recording begins {"suite", "config", "seed"}. For your own format, see docs/verify.md.'


@dataclass(frozen=True)
class Recording:
    """A recorded match. Its ticks are read from the file each time that they are asked for."""

    path: Path
    suite: Suite
    start: Case
    """The match without its commands or, for a case file, the whole case."""
    layout: Layout | None
    """`None` for a case file, where each command counts as a tick."""
    header: dict[str, Json] = field(default_factory=dict, kw_only=True)
    """The object that the file begins with."""
    header_lines: int = field(default=1, kw_only=True)

    def ticks(self) -> Iterator[Tick]:
        """Its ticks, until damage raises `InputError`. A digest or state of the set-up counts as a tick."""
        if self.layout is None:
            return ((step, [command], None, None) for step, command in enumerate(self.start.commands, 1))
        source, records = shown(self.path), self._records()
        if _is_a_tick(self.header, self.layout):
            return read_ticks(records, self.layout, source)
        digest, state = _evidence(self.header, self.layout)
        ticks = read_ticks(islice(records, 1, None), self.layout, source)
        if digest is None and state is None:
            return ticks
        digest = digest if digest is None else digest_text(digest, f"{source}: line 1: {self.layout.digest}")
        tick = lookup(self.header, self.layout.tick)
        return chain([(tick if type(tick) is int else 0, [], digest, state)], ticks)

    def unread_field(self) -> str | None:
        """The first place in the file that the layout does not read, as a JSON Pointer."""
        if self.layout is None:
            return next((pointer([key]) for key in self.header if key not in _OF_A_CASE), None)
        places = {name: keys_of(place) for name, place in self.layout.pointers.items()}
        of_the_set_up = [("suite",), places.pop("config"), places.pop("seed")]
        for number, record in self._records():
            read = [*places.values(), *(of_the_set_up if number == 1 else ())]
            for keys, part in walk(reduce(without, read, record)) if all(read) else ():
                if not isinstance(part, dict | list | None):
                    return pointer(keys)
        return None

    def overlooked(self) -> str | None:
        """Words to follow the file's name, if it has commands, digests or states that will not be read."""
        if (layout := self.layout) is None:
            return None
        commands = lookup(self.header, layout.commands) if layout.command is None else None
        if isinstance(commands, list) and commands and not _is_a_tick(self.header, layout):
            return f"has {layout.commands} in its first line, without a tick, and they were not played"
        read = layout.pointers.values()
        alike = {
            f"{place}{end}".lower() for place in (layout.digest, layout.state) for end in ("", "s") if place
        }
        places = (pointer([key]) for _, line in islice(self._records(), _OPENING_LINES) for key in line)
        stray = next((place for place in places if place.lower() in alike and place not in read), None)
        return stray and f"has the field {stray}, which is nearly the name of its evidence and was not read"

    def _records(self) -> Records:
        fractions = self.suite.settings.fractions
        yield 1, self.header if fractions else normalised(self.header)
        yield from read_records(self.path, fractions=fractions, skip=self.header_lines)

    def stretches(self) -> Iterator[Stretch]:
        """Its ticks, in batches."""
        return in_stretches(self.ticks())

    def case(self, steps: int | None = None) -> Case:
        """The match as a case, whole or up to a step."""
        commands = (command for _, commands, _, _ in self.ticks() for command in commands)
        return replace(self.start, commands=list(islice(commands, steps)))

    def read_digest_log(self, path: Path) -> Iterator[Tick]:
        """The lines of a client's log of this match, laid out as this file is. It needs no first line."""
        layout = self.layout or self.suite.settings.layout or Layout()
        records = (
            (number, record)
            for index, (number, record) in enumerate(read_records(path, fractions=True))
            if index or _evidence(record, layout) != (None, None)
        )
        return read_logged(records, layout, shown(path), required={"digest"})


def open_recording(path: Path, suites: Sequence[Suite]) -> Recording:
    """Read the first line of a match of one of these suites. Its config and seed are not yet validated."""
    source = shown(path)
    header, header_lines, goes_on = _beginning(path)
    if not isinstance(header, dict):
        raise InputError(f"{source}: does not begin with an object", _HEADER_HINT)
    suite = _suite_of(header, suites, source)
    layout = _layout_of(path, header, header_lines, suite)
    if {"suite", "commands"} <= header.keys():
        is_numbered = lookup(header, layout.tick) is not ABSENT
        if goes_on and not is_numbered:
            raise InputError(f"{source}: goes on after a whole case", "Keep one case in a file.")
        if not goes_on and _evidence(header, layout) == (None, None):
            return Recording(path, suite, case_from(suite, header, source), None, header=header)
        if circumstances := header.keys() & _CIRCUMSTANCES:
            raise InputError(f"{source}: has `{min(circumstances)}`, which a recording cannot have")
    config, seed = lookup(header, layout.config), lookup(header, layout.seed)
    if config is ABSENT and "config" not in layout.named and suite.config.admits({}):
        config = {}
    if seed is ABSENT:
        seed = suite.only_seed
    for value, place in ((config, layout.config), (seed, layout.seed)):
        if value is ABSENT:
            raise InputError(f"{source}: its first line has no {place}", _HEADER_HINT)
    if not suite.settings.fractions:
        config, seed = normalised(config), normalised(seed)
    start = Case(suite.name, config, seed, [])
    return Recording(path, suite, start, layout, header=header, header_lines=header_lines)


def _layout_of(path: Path, header: dict[str, Json], header_lines: int, suite: Suite) -> Layout:
    """The suite's layout, unless a file begins as the harness's own do and uses none of its places."""
    usual, layout = Layout(), suite.settings.layout
    if layout is None or not {"suite", "config"} <= header.keys():
        return layout or usual
    moved = [place for name, place in layout.pointers.items() if place and place != getattr(usual, name)]
    lines = (record for _, record in read_records(path, fractions=True, skip=header_lines))
    with suppress(InputError):  # Playing the match will meet the damage again, and report it.
        if moved and any(
            lookup(line, place) is not ABSENT for line in chain([header], lines) for place in moved
        ):
            return layout
    return usual


def _evidence(line: dict[str, Json], layout: Layout) -> tuple[Json, Json]:
    """A first line's digest and state, or `None`. A state that is a whole line is never the first."""
    digest, state = (lookup(line, place) if place else None for place in (layout.digest, layout.state))
    return None if digest is ABSENT else digest, None if state is ABSENT else state


def _is_a_tick(line: dict[str, Json], layout: Layout) -> bool:
    """Whether a first line has commands to play. Beside a set-up, it takes a tick's number or evidence."""
    if layout.command is None:
        commands = lookup(line, layout.commands)
        plays = isinstance(commands, list) and bool(commands)
    else:
        plays = bool(layout.command) and lookup(line, layout.command) not in (ABSENT, None)
    sets_up = any(lookup(line, place) is not ABSENT for place in (layout.config, layout.seed))
    is_numbered = lookup(line, layout.tick) is not ABSENT
    return plays and (is_numbered or not sets_up or _evidence(line, layout) != (None, None))


def first_value(path: Path) -> Json:
    """The first line or, where that opens an object and leaves it open as a case file may, the whole file."""
    return _beginning(path)[0]


def _beginning(path: Path) -> tuple[Json, int, bool]:
    """A file's first value, how many lines that takes, and whether more follow."""
    require_rereadable(path)
    source, lines = shown(path), read_lines(path)
    texts = [next(lines, (0, ""))[1]]
    if texts[0].lstrip().startswith("{") and not texts[0].rstrip().endswith("}"):
        size = 0
        for _, text in lines:
            texts.append(text)
            if (size := size + len(text)) > MAX_FILE_BYTES:
                raise InputError(f"{source}: its first line is not a whole object", _HEADER_HINT)
    value = parse_json("".join(texts), source)
    is_a_match = isinstance(value, dict) and {"suite", "commands"} <= value.keys()
    if len(texts) > 1 and not is_a_match:
        raise InputError(f"{source}: is neither a recording nor a case file", _HEADER_HINT)
    return value, len(texts), is_a_match and next(lines, None) is not None


def _suite_of(header: dict[str, Json], suites: Sequence[Suite], source: str) -> Suite:
    """The suite that a first line names, or else the only one whose layout it can be in."""
    names = {suite.name: suite for suite in suites}
    if isinstance(name := header.get("suite"), str):
        if name not in names:
            error = unknown_name("suite", name, names)
            raise InputError(f"{source}: is of the suite {name!r}, which is not being checked", error.hint)
        return names[name]
    mapped = {suite: layout for suite in suites if (layout := suite.settings.layout)}
    fitting = [suite for suite, layout in mapped.items() if lookup(header, layout.config) is not ABSENT]
    candidates = fitting or list(mapped) or [suite for suite in suites if not suite.read_only] or suites
    if len(candidates) > 1:
        hint = f"Give --suite with one of: {', '.join(suite.name for suite in candidates)}."
        raise InputError(f"{source}: its first line does not name its suite", hint)
    return candidates[0]

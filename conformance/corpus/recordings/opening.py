"""Opening a recording or a case file: which suite it is of, and how its match was set up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from ...core.cases import Case
from ...core.errors import InputError, unknown_name
from ...core.files import MAX_FILE_BYTES, parse_json, shown
from ...core.lines import read_lines
from ...core.values import ABSENT, Json, lookup, normalised
from ...project.layout import Layout
from ...project.suite import Suite
from ..casefiles import case_from
from .records import read_records
from .ticks import Stretch, Tick, in_stretches, read_logged, read_ticks

_HEADER_HINT = 'A recording begins {"suite", "config", "seed"}. For your own format, see docs/verify.md.'


@dataclass(frozen=True)
class Recording:
    """Its ticks are read from the file each time that they are asked for."""

    path: Path
    suite: Suite
    start: Case
    """The match without its commands or, for a case file, the whole case."""
    layout: Layout | None
    """`None` for a case file, where each command counts as a tick."""
    lines_before_play: int = field(default=1, kw_only=True)

    def ticks(self) -> Iterator[Tick]:
        """Raises `InputError` on reaching damage."""
        if self.layout is None:
            return ((step, [command], None, None) for step, command in enumerate(self.start.commands, 1))
        records = read_records(self.path, fractions=self.suite.settings.fractions)
        return read_ticks(islice(records, self.lines_before_play, None), self.layout, shown(self.path))

    def stretches(self) -> Iterator[Stretch]:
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
            if index or lookup(record, layout.digest) is not ABSENT
        )
        return read_logged(records, layout, shown(path), required={"digest"})


def open_recording(path: Path, suites: Sequence[Suite]) -> Recording:
    """Read the first line of a match of one of these suites. Its config and seed are not yet validated."""
    source = shown(path)
    header = first_value(path)
    if not isinstance(header, dict):
        raise InputError(f"{source}: does not begin with an object", _HEADER_HINT)
    suite = _suite_of(header, suites, source)
    if {"suite", "commands"} <= header.keys():
        return Recording(path, suite, case_from(suite, header, source), None)
    layout = (None if "suite" in header and "config" in header else suite.settings.layout) or Layout()
    config, seed = lookup(header, layout.config), lookup(header, layout.seed)
    if config is ABSENT and "config" not in layout.named and suite.config.admits({}):
        config = {}
    if seed is ABSENT:
        seed = suite.only_seed
    for value, pointer in ((config, layout.config), (seed, layout.seed)):
        if value is ABSENT:
            raise InputError(f"{source}: its first line has no {pointer}", _HEADER_HINT)
    if not suite.settings.fractions:
        config, seed = normalised(config), normalised(seed)
    start = Case(suite.name, config, seed, [])
    return Recording(path, suite, start, layout, lines_before_play=0 if _is_a_tick(header, layout) else 1)


def _is_a_tick(line: dict[str, Json], layout: Layout) -> bool:
    """Whether a first line has commands to play. Beside a set-up, only a tick's number shows that it does."""
    commands = lookup(line, layout.commands) if layout.command is None else None
    sets_up = any(lookup(line, pointer) is not ABSENT for pointer in (layout.config, layout.seed))
    return (
        isinstance(commands, list)
        and bool(commands)
        and (lookup(line, layout.tick) is not ABSENT or not sets_up)
    )


def first_value(path: Path) -> Json:
    """The first line or, where that opens an object and leaves it open as a case file may, the whole file."""
    source, lines = shown(path), read_lines(path)
    texts = [next(lines, (0, ""))[1]]
    if texts[0].lstrip().startswith("{") and not texts[0].rstrip().endswith("}"):
        size = 0
        for _, text in lines:
            texts.append(text)
            if (size := size + len(text)) > MAX_FILE_BYTES:
                raise InputError(f"{source}: its first line is not a whole object", _HEADER_HINT)
    value = parse_json("".join(texts), source)
    is_case = isinstance(value, dict) and {"suite", "commands"} <= value.keys()
    if is_case and next(lines, None):
        raise InputError(f"{source}: goes on after a whole case", "Keep one case in a file.")
    if len(texts) > 1 and not is_case:
        raise InputError(f"{source}: is neither a recording nor a case file", _HEADER_HINT)
    return value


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

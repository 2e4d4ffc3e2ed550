"""Turns the lines of a recording into ticks: commands, with the digest and state that they led to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain

from ...core.errors import InputError
from ...core.values import Json, compact
from ...project.layout import Layout
from .records import Records, getter

STRETCH_TICKS = 1000  # Enough to make a request worth its cost, and few enough to bound the memory.
MAX_FILLED_TICKS = 1_000_000  # Hours of play. A longer gap is more likely a wrong number.

_STRETCH_STATES = 100  # A state may be far larger than a digest.
_DIGEST_BITS = 64  # The widest integer checksum that engines commonly keep.
_SETTINGS_HINT = "Say where your format keeps it, under [recordings] in suite.toml; see docs/verify.md."

Tick = tuple[int, list[Json], str | None, Json]
"""A tick's number and its commands, and the digest and the state after them, or `None`."""


@dataclass
class Stretch:
    """A batch of consecutive ticks. A step counts commands from the start of the match."""

    first: int
    """The step before its commands."""
    commands: list[Json] = field(default_factory=list)
    ticks: list[int] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    """The step at which each tick ends."""
    digests: list[str | None] = field(default_factory=list)
    """The digest that was recorded for each tick."""
    states: dict[int, Json] = field(default_factory=dict)
    """The states that were recorded, by their tick's index in `ticks`."""

    @property
    def last(self) -> int:
        """The step after its commands."""
        return self.first + len(self.commands)


def in_batches(ticks: Iterator[Tick]) -> Iterator[list[Tick]]:
    """The ticks in lists of a bounded size. Those before any damage are given before the error is raised."""
    batch: list[Tick] = []
    states = 0
    try:
        for tick in ticks:
            batch.append(tick)
            states += tick[3] is not None
            if len(batch) == STRETCH_TICKS or states == _STRETCH_STATES:
                yield batch
                batch, states = [], 0
    except InputError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def in_stretches(ticks: Iterator[Tick]) -> Iterator[Stretch]:
    """The ticks in one stretch or more, up to any damage."""
    stretch = Stretch(0)
    for batch in in_batches(ticks):
        numbers, commands, digests, states = zip(*batch, strict=True)
        stretch = Stretch(
            stretch.last,
            list(chain.from_iterable(commands)),
            list(numbers),
            list(accumulate(map(len, commands), initial=stretch.last))[1:],
            list(digests),
            {index: state for index, state in enumerate(states) if state is not None},
        )
        yield stretch
    if not stretch.ticks:
        yield stretch


def read_ticks(records: Records, layout: Layout, source: str) -> Iterator[Tick]:
    """The ticks of a match, with the commands that the layout says every tick implies."""
    # An input log has no digests, so only a whole run can tell that their pointer is misspelt.
    ticks = read_logged(records, layout, source, required={*layout.named, "commands"} - {"digest"})
    implies = layout.start_of_tick or layout.end_of_tick
    return _with_implied_commands(ticks, layout, source) if implies else ticks


def read_logged(records: Records, layout: Layout, source: str, required: set[str]) -> Iterator[Tick]:
    """A tick for each line. Each of the `required` settings must find something in some line."""
    single = layout.command is not None
    pointers = {
        "tick": layout.tick,
        "commands": layout.commands if layout.command is None else layout.command,
        "digest": layout.digest,
        "state": layout.state,
    }
    tick_in, commands_in, digest_in, state_in = map(getter, pointers.values())
    unseen = {name: getter(pointer) for name, pointer in pointers.items() if name in required}
    last = None
    for number, record in records:
        tick, commands = tick_in(record), commands_in(record)
        digest, state = digest_in(record), state_in(record)
        if unseen:
            unseen = {name: get for name, get in unseen.items() if get(record) is None}
        if type(tick) is not int:
            if tick is None and commands is None and digest is None and state is None:
                raise InputError(f"{source}: line {number} has no {pointers['commands']}", _SETTINGS_HINT)
            tick = (
                (last or 0) + 1 if tick is None else _whole(tick, f"{source}: line {number}: {layout.tick}")
            )
        if last is not None and tick < last:
            hint = "Keep one match in a file and, after a rollback, only the confirmed ticks."
            raise InputError(f"{source}: line {number}: tick {tick} comes after tick {last}", hint)
        if single or type(commands) is not list:
            commands = _listed(commands, single, f"{source}: line {number}: {layout.commands}")
        if digest is not None and type(digest) is not str:
            digest = digest_text(digest, f"{source}: line {number}: {layout.digest}")
        last = tick
        yield tick, commands, digest, state
    if last is None:
        raise InputError(f"{source}: holds no tick")
    for name in unseen:
        raise InputError(f"{source}: no line has {pointers[name]}, for its {name}", _SETTINGS_HINT)


def _whole(tick: Json, place: str) -> int:
    if (type(tick) is float and tick.is_integer()) or (type(tick) is str and tick.isdecimal()):
        return int(tick)
    raise InputError(f"{place} is {compact(tick)[:60]}, not a whole number")


def _listed(commands: Json, single: bool, place: str) -> list[Json]:
    if commands is None or (commands == {} and not single):  # How Go and Lua write an empty list.
        return []
    if single:
        return [commands]
    raise InputError(
        f"{place} is not a list", "For one command a line, set `command` in place of `commands`."
    )


def digest_text(digest: Json, place: str) -> str:
    """A recorded digest as a string. An error names its `place`."""
    if type(digest) is str or (type(digest) is int and digest.bit_length() <= _DIGEST_BITS):
        return str(digest)
    raise InputError(
        f"{place} is {compact(digest)[:60]}", "A digest is a string, or an integer of up to 64 bits."
    )


def _with_implied_commands(lines: Iterator[Tick], layout: Layout, source: str) -> Iterator[Tick]:
    """Join the lines of one tick, fill in the ticks that have none, and add what each tick implies."""
    before, after = list(layout.start_of_tick), list(layout.end_of_tick)
    due = layout.fill_from
    unfinished: list[Json] | None = None  # The last tick's commands, while another line may add to them.
    for tick, commands, digest, state in lines:
        if unfinished is not None and due is not None:
            if tick == due - 1:
                commands, due = unfinished + commands, tick
            else:
                yield due - 1, before + unfinished + after, None, None
        if due is not None and tick != due:
            yield from ((empty, before + after, None, None) for empty in _gap(due, tick, layout, source))
        due = tick + 1
        if digest is None and state is None:
            unfinished = commands
        else:
            unfinished = None
            yield tick, before + commands + after, digest, state
    if unfinished is not None and due is not None:
        yield due - 1, before + unfinished + after, None, None


def _gap(due: int, tick: int, layout: Layout, source: str) -> range:
    problem = f"{source}: has tick {tick} where tick {due} is due"
    if tick < due:
        raise InputError(problem, "Only a tick's last line may have its digest or state.")
    if layout.fill_from is None:
        raise InputError(problem, "If ticks without input are left out, set `fill-from` under [recordings].")
    if tick - due > MAX_FILLED_TICKS:
        raise InputError(problem, f"At most {MAX_FILLED_TICKS:,} ticks in a row are filled in.")
    return range(due, tick)

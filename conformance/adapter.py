"""The adapter library for Python: turns `start` and `step` functions into an adapter.

It needs only the standard library of Python 3.9 and nothing else in this package, so it works in an
interpreter that does not have the harness. `adapter.mjs` is the same library for JavaScript and TypeScript.
"""

from __future__ import annotations

import builtins
import datetime
import gc
import json
import math
import os
import socket
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from contextvars import ContextVar
from enum import Enum
from functools import cache
from typing import Any, NoReturn, Protocol, TypeVar, cast

__all__ = ["Engine", "Refusal", "draw", "drawing", "serve"]

_T = TypeVar("_T")

_PICKS = 2**16
"""A pick is a place in the list of legal moves, as a whole number of this many parts."""

_COUNTER = "__conformance_counter__"
"""The built-in name of the counter that the harness puts into a process which it starts for `coverage`."""

_RESUMED_FROM_JSON = (
    "The game was resumed from its JSON, in which an array or tuple is a list, an Enum is its value and "
    "every key is text. If `step` needs more, give the engine a `restore`."
)

_Games = dict[int, tuple[Any, Any]]
"""The loaded config and the state of each game that the harness may go on with."""


class Refusal(Exception):
    """Raised by an engine to refuse a whole case, with a code that the suite's rules define."""

    def __init__(self, code: str, message: str = "", detail: object = None) -> None:
        super().__init__(message or code)
        self.code = code
        self.detail = detail


class Engine(Protocol):
    """A module or object with `start` and `step`. It may also have any of these:

    - `check_seed(seed)` refuses a bad seed before the config is looked at.
    - `load(config)` prepares a config once for many cases. The other functions then get what it returns.
    - `save(state)` gives the JSON of a state that is not plain JSON itself.
    - `restore(config, saved)` is the inverse of `save`.
    - `digest(config, state)` gives the canonical text of a state.
    - `moves(config, state)` lists the legal commands, or a sample of them, and none once the game is over.
    """

    def start(self, config: Any, seed: Any, /) -> Any:
        """Return the state at step 0."""

    def step(self, config: Any, state: Any, command: Any, /) -> Any:
        """Return the next state: a new one, or the same one changed."""


def serve(
    engines: Mapping[str, Engine],
    *,
    name: str = "python",
    version: str = "0",
    refusal: type[Exception] = Refusal,
    listen: str | int | None = None,
) -> None:
    """Answer requests on standard input until it ends.

    `engines` maps suite names to engines. `refusal` is the exception that refuses a case, for engines that
    keep their own; it needs a `code` attribute. What an engine prints goes to standard error.

    With `listen`, a port on this machine or `"HOST:PORT"`, it answers over TCP instead, one client after
    another, until it is stopped. The variable `CONFORMANCE_LISTEN` does the same, and comes first.
    """
    gc.set_threshold(100_000)  # A batch is many small containers and no cycles, so collect seldom.

    def replies(lines: Iterable[bytes]) -> Iterator[bytes]:
        return map(conversation(engines, name=name, version=version, refusal=refusal), lines)

    if (address := os.environ.get("CONFORMANCE_LISTEN") or listen) is not None:
        _listen(str(address), replies)
    output = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        for reply in replies(sys.stdin.buffer):
            output.write(reply)
            output.flush()


def conversation(
    engines: Mapping[str, Engine],
    *,
    name: str = "python",
    version: str = "0",
    refusal: type[Exception] = Refusal,
) -> Callable[[bytes], bytes]:
    """A function that answers the request lines of one client, and keeps that client's games."""
    offered = {suite: _capabilities(engine) for suite, engine in engines.items()}
    hello = {
        "protocol": 1,
        "name": name,
        "language": "python",
        "version": version,
        "suites": list(engines),
        "capabilities": ["restore"] if all("restore" in names for names in offered.values()) else [],
        "suiteCapabilities": offered,
    }
    encode = _encoder()
    games: _Games = {}

    def reply(line: bytes) -> bytes:
        request = json.loads(line)
        if request["op"] == "hello":
            return encode(hello) + b"\n"
        counter = getattr(builtins, _COUNTER, None) if request.get("coverage") else None
        earlier = counter and counter.ran()
        results = b",".join(_run(engines[request["suite"]], request, games, refusal, encode, counter))
        counts = (
            b',"ran":%b,"points":%b' % (encode(earlier), encode(counter.new_points())) if counter else b""
        )
        return b'{"id":%b,"results":[%b]%b}\n' % (encode(request["id"]), results, counts)

    return reply


def _listen(address: str, replies: Callable[[Iterable[bytes]], Iterator[bytes]]) -> NoReturn:
    """An exception ends only the connection, since the harness may have no way to start the adapter again."""
    host, _, port = address.rpartition(":")
    host = host.strip("[]") or "127.0.0.1"
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, int(port)), family=family) as server:
        print(f"listening on {host}:{server.getsockname()[1]}", file=sys.stderr, flush=True)
        while True:
            with suppress(ConnectionError), server.accept()[0] as client, client.makefile("rb") as lines:
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                try:
                    for reply in replies(lines):
                        client.sendall(reply)
                except ConnectionError:
                    pass
                except Exception:
                    traceback.print_exc()
                    client.sendall(json.dumps({"log": traceback.format_exc()}).encode() + b"\n")


def _capabilities(engine: Engine) -> list[str]:
    restores = hasattr(engine, "restore") or not hasattr(engine, "save")
    offers = {
        "continue": True,
        "coverage": True,
        "digests": True,
        "draws": True,
        "moves": hasattr(engine, "moves"),
        "picks": hasattr(engine, "moves"),
        "restore": restores,
        "retry": not restores,
    }
    return [name for name, offered in offers.items() if offered]


def _encoder() -> Callable[[object], bytes]:
    """A function that writes a value as JSON. `_plain` defines the result, and the rest are shortcuts."""
    # The same bytes as JavaScript writes, which spares the harness parsing a second reply.
    write = json.JSONEncoder(
        ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":"), default=_converted
    ).encode

    def encode(value: object) -> bytes:
        try:
            text = write(value)
        except (TypeError, ValueError, RecursionError):
            text = None
        return (text or write(_plain(value))).encode(errors="backslashreplace")

    try:
        import orjson
    except ImportError:
        return encode
    left_to_us = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME

    def encode_quickly(value: object) -> bytes:
        # orjson refuses some of what JSON allows, such as large integers, and writes NaN as null.
        try:
            text = orjson.dumps(value, _converted, left_to_us)
            if b"null" not in text or orjson.loads(text) == value:
                return text
        except (TypeError, ValueError, RuntimeError):  # The last two come from comparing with an array.
            pass
        return encode(value)

    return encode_quickly


def _converted(value: Any) -> object:
    """What stands in JSON for a value of a type that JSON lacks. Raises `TypeError` if nothing does."""
    if isinstance(value, Enum):
        return value.value
    # The arrays and scalars of NumPy and its like. A `longdouble` has no Python type, and gives itself.
    if hasattr(value, "tolist") and type(items := value.tolist()) is not type(value):
        return items
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if "uuid" in sys.modules and isinstance(value, sys.modules["uuid"].UUID):  # It is slow to import.
        return str(value)
    raise TypeError(f"a value of type {type(value).__name__}")


def _plain(value: object, path: str = "", within: tuple[object, ...] = ()) -> object:
    """A value in JSON's own types. Raises `TypeError` with the path of a part that JSON cannot hold."""

    def refuse(part: object) -> NoReturn:
        raise TypeError(f"JSON cannot hold {part}, found at {path or 'the top'}") from None

    if isinstance(value, float) and not math.isfinite(value):
        refuse(float(value))
    if value is None or isinstance(value, (str, int, float)):
        return value
    if any(value is outer for outer in within):
        refuse("a value that contains itself")
    within = (*within, value)
    if isinstance(value, (list, tuple)):
        return [_plain(item, f"{path}/{index}", within) for index, item in enumerate(value)]
    if isinstance(value, dict):
        fields: dict[str, object] = {}
        for key, item in value.items():
            if isinstance(name := _plain(key, path, within), (list, dict)):
                refuse(f"the key {key!r}")
            name = str.__str__(name) if isinstance(name, str) else json.dumps(name)
            if name in fields:
                refuse(f"two keys that are both written {name!r}")
            fields[name] = _plain(item, f"{path}/{name.replace('~', '~0').replace('/', '~1')}", within)
        return fields
    try:
        converted = _converted(value)
    except TypeError as error:
        refuse(error)
    return _plain(converted, path, within)


def _run(
    engine: Engine,
    request: dict[str, Any],
    games: _Games,
    refusal: type[Exception],
    encode: Callable[[object], bytes],
    counter: Any,
) -> Iterator[bytes]:
    """The JSON of each case's result."""
    check_seed = getattr(engine, "check_seed", lambda seed: None)
    load = getattr(engine, "load", lambda config: config)
    save = getattr(engine, "save", lambda state: state)
    restore = getattr(engine, "restore", lambda config, saved: saved)
    digest: Callable[[Any, Any], str] | None = getattr(engine, "digest", None)
    moves: Callable[[Any, Any], Iterable[Any]] | None = getattr(engine, "moves", None)
    tape = _Tape(engine, encode) if request.get("chance") else None
    rules = tape or engine
    loaded = cache(lambda: load(request["config"]))
    first_traced = request.get("from", 0) if request.get("trace") else sys.maxsize

    def begin(case: dict[str, Any]) -> tuple[Any, Any]:
        if "state" in case:
            return loaded(), restore(loaded(), case["state"])
        if "seed" in case:
            check_seed(case["seed"])
            return loaded(), rules.start(loaded(), case["seed"])
        return games[case["game"]]

    def digest_or_checksum(config: Any, state: Any) -> Any:
        if "checksum" not in request:
            return digest(config, state) if digest else None
        value = save(state)
        for key in request["checksum"]:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def listing_step(config: Any, state: Any, command: Any) -> Any:
        list(moves(config, state) if moves else ())  # So that this code is counted as it runs in a real game.
        return rules.step(config, state, command)

    step = listing_step if counter and request.get("moves") else rules.step

    def play(case: dict[str, Any], states: list[bytes], ran: list[list[int]]) -> bytes:
        config, state = begin(case)
        commands, digested = case["commands"], set(case.get("digests", ()))
        unseen = min(first_traced, len(commands), *digested)
        for command in commands[:unseen]:
            state = step(config, state, command)
        digests, picked = [], []
        picks, command = case.get("picks", ()), None
        for number in range(unseen, len(commands) + len(picks) + 1):
            if (index := number - len(commands) - 1) >= 0:
                if not (legal := list(moves(config, state)) if moves else []):
                    break
                if not (index and picks[index] == picks[index - 1] and _is_among(command, legal, encode)):
                    command = legal[picks[index] * len(legal) // _PICKS]
                picked.append(encode(command))
                # The engine gets a copy, just as it would if the harness had sent the command.
                state = step(config, state, json.loads(picked[-1]))
            elif number > unseen:
                state = step(config, state, commands[number - 1])
            if number >= first_traced:
                states.append(encode(save(state)))  # At once: the next step may change it in place.
                if counter:
                    ran.append(counter.ran())
            if number in digested:
                digests.append(encode(digest_or_checksum(config, state)))
        result = b'{"states":[%b]' % b",".join(states or [encode(save(state))])
        if picks:
            result += b',"picked":[%b]' % b",".join(picked)
        if digested:
            result += b',"digests":[%b]' % b",".join(digests)
        if digest:
            result += b',"digest":' + encode(digest(config, state))
        if moves and request.get("moves"):
            result += b',"moves":' + encode(list(moves(config, state)))
        if "game" in case:
            games[case["game"]] = config, state
        return result + b"}"

    for case in request["cases"]:
        states: list[bytes] = []
        ran: list[list[int]] = []
        if tape:
            tape.rewind(case.get("draws"))
        try:
            result = play(case, states, ran)
        except _Astray:
            result = b'{"states":[%b]}' % b",".join(states)
        except refusal as error:
            result = encode(_refused(error))
        except Exception:
            if "state" in case and not hasattr(engine, "restore"):
                print(_RESUMED_FROM_JSON, file=sys.stderr)
            raise
        if counter:
            result = b'%b,"ran":%b}' % (result[:-1], encode([*ran, counter.ran()]))
        yield b"%b,%b}" % (result[:-1], tape.field()) if tape else result


def _is_among(move: object, legal: list[Any], encode: Callable[[object], bytes]) -> bool:
    try:
        return move in legal
    except ValueError:  # NumPy compares arrays item by item, and gives no single answer.
        return encode(move) in map(encode, legal)


def _refused(error: Any) -> dict[str, Any]:
    result = {"error": error.code, "message": str(error)}
    if getattr(error, "detail", None) is not None:
        result["detail"] = error.detail
    return result


def draw(label: str, roll: Callable[[], _T]) -> _T:
    """One outcome of chance, such as `draw("d6", lambda: rng.randint(1, 6))`.

    On the reference it calls `roll`, and records the label and the value, which JSON must be able to hold. A
    port with `chance = "replay"` gets the recorded value instead. Anywhere else it only calls `roll`.
    """
    tape = _TAPE.get()
    return roll() if tape is None else cast("_T", tape.draw(label, roll))


class _Astray(BaseException):
    """Ends a case whose engine has left the recorded draws. An engine's `except Exception` lets it pass."""


class _Tape:
    """The draws of one case at a time. It records them or, where it is given some, replays them.

    It stands in for an engine's `start` and `step`. The draws of any other function are not chance.
    """

    def __init__(self, engine: Engine, encode: Callable[[object], bytes]) -> None:
        self._engine = engine
        self._encode = encode
        self.rewind(None)

    def rewind(self, given: list[list[Any]] | None) -> None:
        self._given = given
        self._steps: list[list[bytes]] = [[]]
        self._astray = False

    def start(self, config: Any, seed: Any) -> Any:
        return self._follow(self._engine.start, config, seed)

    def step(self, config: Any, state: Any, command: Any) -> Any:
        self._steps.append([])
        return self._follow(self._engine.step, config, state, command)

    def draw(self, label: str, roll: Callable[[], object]) -> object:
        if not isinstance(label, str):
            raise TypeError(f"the label of a draw must be text, not {label!r}")
        if self._given is None:
            token = _TAPE.set(None)  # A port does not call `roll`, so it would miss any draw within it.
            try:
                value = roll()
            finally:
                _TAPE.reset(token)
            self._steps[-1].append(self._encode([label, value]))
            return value
        due = self._due()
        self._steps[-1].append(self._encode(label))
        if self._astray or not due or due[0] != label:
            self._astray = True
            raise _Astray
        return due[1]

    def field(self) -> bytes:
        """What the case's result says of its draws."""
        steps = b",".join(b"[%b]" % b",".join(step) for step in self._steps)
        return b'"%b":[%b]' % (b"draws" if self._given is None else b"drawn", steps)

    def _follow(self, function: Callable[..., Any], *arguments: Any) -> Any:
        token = _TAPE.set(self)
        try:
            state = function(*arguments)
        finally:
            _TAPE.reset(token)
            if self._astray:  # Whatever the engine made of being stopped.
                raise _Astray
        if self._due():
            raise _Astray
        return state

    def _due(self) -> list[Any] | None:
        step, index = len(self._steps) - 1, len(self._steps[-1])
        draws = self._given[step] if self._given and step < len(self._given) else []
        return draws[index] if index < len(draws) else None


_TAPE: ContextVar[_Tape | None] = ContextVar("tape", default=None)

_NOT_DRAWS = ("seed", "getstate", "setstate")


def drawing(generator: _T) -> _T:
    """A `random.Random` or a NumPy `Generator` that gives the same numbers, and makes each call a `draw`.

    The label is the call as it is written, such as `randint(1, 6)`. Where a method chooses from a sequence or
    shuffles it, the label has its length and the value has places in it, so its items need not be JSON.
    """
    if hasattr(generator, "_undrawn"):
        return generator
    if not any(hasattr(type(generator), name) for name in ("getrandbits", "bit_generator")):
        raise TypeError(f"only a random.Random or a NumPy Generator can be wrapped, not {generator!r}")
    kind = _drawing_class(cast(type, type(generator)))
    wrapper: Any = cast(Any, kind).__new__(kind)
    if hasattr(generator, "bit_generator"):  # NumPy's own code reads this past the methods.
        kind.__mro__[1].__init__(wrapper, generator.bit_generator)  # type: ignore[misc]
    wrapper._undrawn = generator
    return cast("_T", wrapper)


@cache
def _drawing_class(kind: type) -> type:
    """A subclass, so that code which tests a generator's type takes the wrapper too."""

    def method(name: str) -> Callable[..., Any]:
        def call(self: Any, /, *arguments: Any, **options: Any) -> Any:
            original = getattr(self._undrawn, name)
            if name == "spawn":
                return [drawing(child) for child in original(*arguments, **options)]
            if name in _NOT_DRAWS or _TAPE.get() is None:
                return original(*arguments, **options)
            numpy = sys.modules["numpy"] if hasattr(self._undrawn, "bit_generator") else None
            by_places = name in ("choice", "choices", "sample", "shuffle", "permutation")
            return (_drawn_places if by_places else _drawn_value)(name, original, arguments, options, numpy)

        return call

    names = [name for name in dir(kind) if name[0] != "_" and callable(getattr(kind, name))]
    copied = {"__reduce__": lambda self: (drawing, (self._undrawn,))}
    return type(kind.__name__, (kind,), {name: method(name) for name in names} | copied)


def _drawn_value(
    name: str, original: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any], numpy: Any
) -> Any:
    label = _label(name, arguments, options)
    if name in ("bytes", "randbytes"):
        return bytes(draw(label, lambda: list(original(*arguments, **options))))
    value = draw(label, lambda: original(*arguments, **options))
    if options.get("out") is not None:
        options["out"][...] = value
        return options["out"]
    return numpy.asarray(value, options.get("dtype")) if numpy and isinstance(value, list) else value


def _drawn_places(
    name: str, original: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any], numpy: Any
) -> Any:
    """Call the method on the places of a sequence, which draws just as it would on the items."""
    if not arguments:
        arguments = tuple(options.pop(key) for key in ("seq", "population", "x", "a") if key in options)
    items, *rest = arguments
    if numpy and not isinstance(items, Sequence) and not numpy.ndim(items):  # It is a count of places.
        return _drawn_value(name, original, arguments, options, numpy)
    position = 3 if name == "choice" else 0  # Where NumPy takes `axis`, among the other arguments.
    axis = 0 if not numpy else rest[position] if len(rest) > position else options.get("axis", 0)
    count = numpy.shape(items)[axis] if axis else len(items)
    label = _label(name, (count, *rest), options)
    if name == "shuffle":
        order = list(range(count))
        order = draw(label, lambda: original(order) or order)
        if numpy and isinstance(items, numpy.ndarray):
            items[...] = items.take(order, axis)
        else:
            for place, item in enumerate([items[place] for place in order]):
                items[place] = item
        return None
    if numpy:
        rest[position : position + 1] = [0] * (len(rest) > position)
        options.pop("axis", None)
        places = draw(label, lambda: original(count, *rest, **options))
        return numpy.asarray(items).take(numpy.asarray(places, int), axis)
    places = draw(label, lambda: original(range(count), *rest, **options))
    return items[places] if name == "choice" else [items[place] for place in places]


def _label(name: str, arguments: Iterable[Any], options: dict[str, Any]) -> str:
    named = (f"{key}={_written(value)}" for key, value in options.items() if key not in ("dtype", "out"))
    return f"{name}({', '.join([*map(_written, arguments), *named])})"


def _written(value: Any) -> str:
    """An argument as any language can spell it: a list in square brackets, and a fraction to six decimals."""
    value = value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else value
    if isinstance(value, float):
        return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".")  # The sum turns -0 into 0.
    if isinstance(value, (list, tuple, range)):
        return f"[{', '.join(map(_written, value))}]"
    return json.dumps(value, default=lambda other: getattr(other, "__name__", type(other).__name__))

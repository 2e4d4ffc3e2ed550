"""The adapter library for Python: turns `start` and `step` functions into an adapter.

It needs only the standard library and nothing else in this package, so a copy of this file works in an
interpreter that does not have the harness. `adapter.mjs` is the same library for JavaScript and TypeScript.
"""

import gc
import json
import os
import socket
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from typing import Any, NoReturn, Protocol

__all__ = ["Engine", "Refusal", "serve"]

# The same bytes as JavaScript writes, which spares the harness parsing a second reply.
_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")
).encode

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
    gc.set_threshold(100_000)  # A batch is many small containers and no cycles, so collect seldom.
    encode = _quickest_encoder()

    def replies(lines: Iterable[bytes]) -> Iterator[bytes]:
        games: _Games = {}
        for line in lines:
            request = json.loads(line)
            if request["op"] == "hello":
                yield encode(hello) + b"\n"
            else:
                results = _run(engines[request["suite"]], request, games, refusal, encode)
                yield b'{"id":%b,"results":[%b]}\n' % (encode(request["id"]), b",".join(results))

    if (address := os.environ.get("CONFORMANCE_LISTEN") or listen) is not None:
        _listen(str(address), replies)
    output = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        for reply in replies(sys.stdin.buffer):
            output.write(reply)
            output.flush()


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
        "digests": True,
        "moves": hasattr(engine, "moves"),
        "restore": restores,
        "retry": not restores,
    }
    return [name for name, offered in offers.items() if offered]


def _quickest_encoder() -> Callable[[object], bytes]:
    def plainly(value: object) -> bytes:
        return _encode(value).encode(errors="backslashreplace")

    try:
        import orjson
    except ImportError:
        return plainly

    def quickly(value: object) -> bytes:
        # orjson refuses some of what JSON allows, such as large integers, and writes NaN as null.
        try:
            text = orjson.dumps(value, option=orjson.OPT_PASSTHROUGH_DATACLASS)
        except TypeError:
            return plainly(value)
        return text if b"null" not in text or orjson.loads(text) == value else plainly(value)

    return quickly


def _run(
    engine: Engine,
    request: dict[str, Any],
    games: _Games,
    refusal: type[Exception],
    encode: Callable[[object], bytes],
) -> Iterator[bytes]:
    """The JSON of each case's result."""
    check_seed = getattr(engine, "check_seed", lambda seed: None)
    load = getattr(engine, "load", lambda config: config)
    save = getattr(engine, "save", lambda state: state)
    restore = getattr(engine, "restore", lambda config, saved: saved)
    digest: Callable[[Any, Any], str] | None = getattr(engine, "digest", None)
    moves: Callable[[Any, Any], Iterable[Any]] | None = getattr(engine, "moves", None)
    step = engine.step
    loaded = cache(lambda: load(request["config"]))
    first_traced = request.get("from", 0) if request.get("trace") else sys.maxsize

    def begin(case: dict[str, Any]) -> tuple[Any, Any]:
        if "state" in case:
            return loaded(), restore(loaded(), case["state"])
        if "seed" in case:
            check_seed(case["seed"])
            return loaded(), engine.start(loaded(), case["seed"])
        return games[case["game"]]

    def digest_or_checksum(config: Any, state: Any) -> Any:
        if "checksum" not in request:
            return digest(config, state) if digest else None
        value = save(state)
        for key in request["checksum"]:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def play(case: dict[str, Any]) -> bytes:
        config, state = begin(case)
        commands, digested = case["commands"], set(case.get("digests", ()))
        unseen = min(first_traced, len(commands), *digested)
        for command in commands[:unseen]:
            state = step(config, state, command)
        states, digests = [], []
        for number in range(unseen, len(commands) + 1):
            if number > unseen:
                state = step(config, state, commands[number - 1])
            if number >= first_traced or number == len(commands):
                states.append(encode(save(state)))  # At once: the next step may change it in place.
            if number in digested:
                digests.append(encode(digest_or_checksum(config, state)))
        result = b'{"states":[%b]' % b",".join(states)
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
        try:
            yield play(case)
        except refusal as error:
            yield encode(_refused(error))


def _refused(error: Any) -> dict[str, Any]:
    result = {"error": error.code, "message": str(error)}
    if getattr(error, "detail", None) is not None:
        result["detail"] = error.detail
    return result

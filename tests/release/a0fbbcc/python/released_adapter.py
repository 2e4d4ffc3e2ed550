"""The adapter library for Python: turns `start` and `step` functions into an adapter.

It needs only the standard library and nothing else in this package, so a copy of this file works in an
interpreter that does not have the harness. `adapter.mjs` is the same library for JavaScript and TypeScript.
"""

import gc
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from typing import Any, Protocol

__all__ = ["Engine", "Refusal", "serve"]

# The same bytes as JavaScript writes, which spares the harness parsing a second reply.
_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")
).encode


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
) -> None:
    """Answer requests on standard input until it ends.

    `engines` maps suite names to engines. `refusal` is the exception that refuses a case, for engines that
    keep their own; it needs a `code` attribute. What an engine prints goes to standard error.
    """
    restorable = all(hasattr(engine, "restore") or not hasattr(engine, "save") for engine in engines.values())
    hello = {
        "protocol": 1,
        "name": name,
        "language": "python",
        "version": version,
        "suites": list(engines),
        "capabilities": ["restore"] if restorable else [],
    }
    gc.set_threshold(100_000)  # A batch is many small containers and no cycles, so collect seldom.
    replies, encode = sys.stdout.buffer, _quickest_encoder()
    with redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            request = json.loads(line)
            if request["op"] == "hello":
                reply = hello
            else:
                reply = {"id": request["id"], "results": _run(engines[request["suite"]], request, refusal)}
            replies.write(encode(reply) + b"\n")
            replies.flush()


def _quickest_encoder() -> Callable[[object], bytes]:
    def plainly(reply: object) -> bytes:
        return _encode(reply).encode(errors="backslashreplace")

    try:
        import orjson
    except ImportError:
        return plainly

    def quickly(reply: object) -> bytes:
        # orjson refuses some of what JSON allows, such as large integers, and writes NaN as null.
        with suppress(TypeError):
            if b"null" not in (text := orjson.dumps(reply, option=orjson.OPT_PASSTHROUGH_DATACLASS)):
                return text
        return plainly(reply)

    return quickly


def _run(engine: Engine, request: dict[str, Any], refusal: type[Exception]) -> list[dict[str, Any]]:
    check_seed = getattr(engine, "check_seed", lambda seed: None)
    load = getattr(engine, "load", lambda config: config)
    save = getattr(engine, "save", lambda state: state)
    restore = getattr(engine, "restore", lambda config, saved: saved)
    digest: Callable[[Any, Any], str] | None = getattr(engine, "digest", None)
    step = engine.step
    loaded = cache(lambda: load(request["config"]))
    first_traced = request.get("from", 0) if request.get("trace") else sys.maxsize

    def play(case: dict[str, Any]) -> dict[str, Any]:
        if "state" in case:
            config = loaded()
            state = restore(config, case["state"])
        else:
            check_seed(case["seed"])
            config = loaded()
            state = engine.start(config, case["seed"])
        for command in case["commands"][:first_traced]:
            state = step(config, state, command)
        states = []
        for command in case["commands"][first_traced:]:
            states.append(json.loads(_encode(save(state))))  # A copy: the next step may change it in place.
            state = step(config, state, command)
        states.append(save(state))
        return {"states": states, "digest": digest(config, state)} if digest else {"states": states}

    results = []
    for case in request["cases"]:
        try:
            results.append(play(case))
        except refusal as error:
            results.append(_refused(error))
    return results


def _refused(error: Any) -> dict[str, Any]:
    result = {"error": error.code, "message": str(error)}
    if getattr(error, "detail", None) is not None:
        result["detail"] = error.detail
    return result

"""What every adapter library and binding must say about the engines `tally` and `hidden`."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from conformance.core.schemas import format_schema


def tally(*cases, **wishes):
    return {"suite": "tally", "config": {"stepLimit": 5}, "cases": cases, **wishes}


def hidden(*cases, **wishes):
    return {"suite": "hidden", "config": {}, "cases": cases, **wishes}


def state(total, *past):
    return {"total": total, "pastTotals": list(past)}


# Each request, and the fields expected of its results.
CONVERSATION = [
    (
        tally({"game": 0, "seed": 1, "commands": [2]}, {"game": 1, "seed": 50, "commands": []}, moves=True),
        [{"states": [state(3, 1)], "moves": [-1, 5]}, {"states": [state(50)], "moves": [-1, 5]}],
    ),
    (
        tally({"game": 0, "commands": [4]}, {"game": 1, "commands": [1]}, trace=True),
        [{"states": [state(3, 1), state(7, 1, 3)]}, {"states": [state(50), state(51, 50)]}],
    ),
    (  # The same game twice in one request, with a step in between that changes its state in place.
        tally({"game": 0, "commands": []}, {"game": 0, "commands": [1, 1], "digests": [0, 2]}),
        [{"states": [state(7, 1, 3)]}, {"digests": ["[1,3]", "[1,3,7,8]"], "digest": "[1,3,7,8]"}],
    ),
    (
        tally({"game": 0, "state": state(9, 4), "commands": []}, {"game": 0, "commands": [1]}),
        [{"states": [state(9, 4)]}, {"states": [state(10, 4, 9)]}],
    ),
    (tally({"game": 1, "commands": [6]}, moves=True), [{"error": "too_far", "detail": 6}]),
    (tally({"game": 1, "seed": 2, "commands": [0] * 30}, moves=True), [{"moves": []}]),
    (
        tally({"seed": 1, "commands": [1, 2, 3], "digests": [1, 3]}, checksum=["total"]),
        [{"digests": [2, 7], "digest": "[1,2,4]"}],
    ),
    (
        hidden({"game": 2, "seed": 3, "commands": [], "digests": [0]}),
        [{"states": [{"shown": {"half": 1}}], "digests": [None]}],
    ),
    (
        hidden({"game": 2, "commands": [0, 0, 0], "digests": [0, 1, 2, 3]}, checksum=["shown", "half"]),
        [{"digests": [1, 2, 2, 3]}],
    ),
    (hidden({"seed": 3, "commands": [], "digests": [0]}, checksum=["no", "such"]), [{"digests": [None]}]),
]
# For an adapter that offers `picks`. The moves are [-1, 5] until thirty commands have been played.
PICKING = [
    (
        tally({"game": 0, "seed": 1, "commands": [2], "picks": [0, 32767, 32768]}, trace=True, **{"from": 3}),
        [{"picked": [-1, -1, 5], "states": [state(1, 1, 3, 2), state(6, 1, 3, 2, 1)]}],
    ),
    (
        tally({"game": 0, "commands": [], "picks": [65535] * 40}, moves=True),
        [{"picked": [5] * 26, "moves": []}],
    ),
]


def over_a_pipe(command, folder, lines):
    return subprocess.check_output(command, cwd=folder, input="\n".join(lines) + "\n", text=True).splitlines()


@contextmanager
def listening(command, folder):
    """Starts an adapter, and gives a function that exchanges lines with it on a new connection."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()

    def connect():
        for _ in range(1200):
            with suppress(ConnectionRefusedError):
                return socket.create_connection(address, timeout=120)
            assert adapter.poll() is None
            time.sleep(0.1)
        raise TimeoutError

    def exchange(lines):
        with connect() as connection, connection.makefile("rb") as replies:
            return [connection.sendall(f"{line}\n".encode()) or replies.readline() for line in lines]

    variables = os.environ | {"CONFORMANCE_LISTEN": f"127.0.0.1:{address[1]}"}
    with subprocess.Popen(command, cwd=folder, env=variables) as adapter:
        try:
            yield exchange
        finally:
            adapter.kill()


def check_capabilities(command, folder, *, listens=False, picks=False):
    conversation = CONVERSATION + PICKING * picks
    runs = [{"op": "run", "id": n, "trace": False, **request} for n, (request, _) in enumerate(conversation)]
    sent = [json.dumps(request) for request in ({"op": "hello", "protocol": 1}, *runs)]
    if listens:
        with listening(command, folder) as exchange:
            received = exchange(sent)
    else:
        received = over_a_pipe(command, folder, sent)
    for line in (*sent, *received):
        assert format_schema("protocol").problem(json.loads(line)) is None, line

    hello, *replies = map(json.loads, received)
    assert not hello.get("capabilities")
    offered = hello["suiteCapabilities"]["tally"]
    assert [name for name in offered if name not in ("picks", "draws", "coverage")] == [
        "continue",
        "digests",
        "moves",
        "restore",
    ]
    assert "picks" in offered or not picks
    assert {*hello["suiteCapabilities"]["hidden"]} - {"retry", "draws", "coverage"} == {"continue", "digests"}
    for reply, (request, expected) in zip(replies, conversation, strict=True):
        for result, fields in zip(reply["results"], expected, strict=True):
            if result.get("moves", False) in (None, {}):  # How Go and Lua write an empty list.
                result["moves"] = []
            assert {name: result[name] for name in fields} == fields, request

"""A whole adapter with no library, for a tiny game. Tests make faulty ones by replacing its text."""

import json
import sys


def start(config, seed):
    return {"rng": seed % 7, "total": 0, "over": False}


def step(config, state, command):
    if state["over"]:
        return state
    rng, total = state["rng"], state["total"]
    if command == "roll":
        rng = (rng * 3 + 1) % 7
        total += rng
    elif command == "reset":
        total = 0
    else:
        total += command["add"]
    total = max(0, min(total, config["goal"]))
    return {"rng": rng, "total": total, "over": total == config["goal"]}


def play(request, case):
    config = request["config"]
    if case.get("seed", 1) < 1:
        return {"error": "invalid_seed"}
    states = [case["state"] if "state" in case else start(config, case["seed"])]
    for command in case["commands"]:
        states.append(step(config, states[-1], command))
    digest = f"total={states[-1]['total']}"
    return {"states": states[request.get("from", 0) :] if request["trace"] else states[-1:], "digest": digest}


def send(reply):
    sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
    sys.stdout.buffer.flush()


for line in sys.stdin.buffer:
    request = json.loads(line)
    if request["op"] == "hello":
        send({"protocol": 1, "suites": ["climb"], "capabilities": ["restore"]})
    else:
        send({"id": request["id"], "results": [play(request, case) for case in request["cases"]]})

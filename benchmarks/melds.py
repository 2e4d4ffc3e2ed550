"""Whole bot games a second on one core, in each language, and the simulator's time for 1,000 games.

Both adapters play the same games and must end in the same states. Start-up is left out; the protocol is not.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

from impl_python import melds
from impl_python.tools.melds.simulation import game_seed

ROOT = Path(__file__).parent.parent
GAMES = 1000
ADAPTERS = [[sys.executable, "-m", "impl_python", "serve"], ["node", "impl_ts/dist/adapter.mjs"]]
CONFIGS: dict[str, dict[str, Any]] = {
    "4 players": {"players": 4},
    "4 players, all options": {"players": 4, "wilds": True, "tasks": True, "effects": True},
}


def request_for(written: dict[str, Any]) -> str:
    config, cases = melds.load(written), []
    for number in range(1, GAMES + 1):
        seed, commands = game_seed(1, number), []
        game = melds.start(config, seed)
        while not game.over:
            melds.step(config, game, "bot")
            commands.append("bot")
        cases.append({"seed": seed, "commands": commands})
    return json.dumps({"op": "run", "id": 1, "suite": "melds", "config": written, "cases": cases})


def timed_reply(command: list[str], request: str) -> tuple[float, object]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, encoding="utf-8") as adapter:
        assert adapter.stdin
        assert adapter.stdout
        print('{"op":"hello","protocol":1}', file=adapter.stdin, flush=True)
        adapter.stdout.readline()
        start = perf_counter()
        print(request, file=adapter.stdin, flush=True)
        reply = adapter.stdout.readline()
        return perf_counter() - start, json.loads(reply)


def simulator_seconds(jobs: int) -> float:
    command = [sys.executable, "-m", "impl_python", "melds", "simulate", f"--games={GAMES}", f"--jobs={jobs}"]
    start = perf_counter()
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return perf_counter() - start


def main() -> int:
    subprocess.run(["node", "impl_ts/build.mjs"], cwd=ROOT, check=True)
    print(f"{'games a second':<24}{'Python':>8}{'TypeScript':>12}{'ratio':>7}")
    for name, config in CONFIGS.items():
        request = request_for(config)
        (python, expected), (typescript, actual) = (timed_reply(command, request) for command in ADAPTERS)
        if actual != expected:
            print(f"{name}: the languages ended in different states", file=sys.stderr)
            return 1
        print(f"{name:<24}{GAMES / python:>8.0f}{GAMES / typescript:>12.0f}{python / typescript:>7.1f}")
    cores = os.cpu_count() or 1
    alone, together = simulator_seconds(1), simulator_seconds(cores)
    print(f"\nsimulate, {GAMES} games: {alone:.1f} s on 1 core, {together:.1f} s on {cores}", end=" ")
    print(f"({alone / together:.1f} times as fast)")
    return 0


if __name__ == "__main__":
    sys.exit(main())

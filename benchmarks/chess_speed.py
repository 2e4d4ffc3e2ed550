"""Playing chess against a bare loop over the slower engine, and the memory of a run ten times as long.

The bare loop plays random legal moves in one process and takes every state. The harness's rate is the
difference between a long and a short `fuzz` on two cores, which leaves out its start.
"""

import runpy
import subprocess
import time
from random import Random
from unittest.mock import patch

from _measuring import ROOT, measured

EXAMPLE = ROOT / "examples/chess"
CONFIG = {"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"}
PLIES, GAME = 10_000, 200
CASES = 256
JAVASCRIPT_LOOP = f"""
import {{ start, step, save }} from "./engine.mjs";
const started = performance.now();
for (let plies = 0; plies < {PLIES}; ) {{
  let state = start({{ fen: "{CONFIG["fen"]}" }});
  for (let ply = 0, {{ legal }} = save(state); ply < {GAME} && legal.length; ply++, plies++) {{
    const [, from, to, promotion] = legal[Math.floor(Math.random() * legal.length)].match(/(..)(..)(.)?/);
    state = step(null, state, {{ from, to, promotion }});
    ({{ legal }} = save(state));
  }}
}}
console.log({PLIES} / (performance.now() - started) * 1000);
"""


def python_loop() -> float:
    with patch("conformance.adapter.serve"):
        engine = runpy.run_path(str(EXAMPLE / "main.py"))["Chess"]()
    random, plies, started = Random(0), 0, time.perf_counter()
    while plies < PLIES:
        board = engine.start(CONFIG, 0)
        while board.ply() < GAME and (moves := engine.moves(CONFIG, board)):
            engine.save(engine.step(CONFIG, board, random.choice(moves)))
            plies += 1
    return plies / (time.perf_counter() - started)


def javascript_loop() -> float:
    command = ["node", "--input-type=module", "--eval", JAVASCRIPT_LOOP, "-", "1.2.0"]
    return float(subprocess.check_output(command, cwd=EXAMPLE))


def main() -> None:
    measured("vectors", "--project", EXAMPLE)
    certify = measured("certify", "--project", EXAMPLE)
    fuzz = "fuzz", "--project", EXAMPLE, "--where", f"/fen={CONFIG['fen']}", "--seed", 0, "--jobs", 2
    short, long = (measured(*fuzz, "--cases", cases) for cases in (CASES, 10 * CASES))
    loops = {"python-chess": python_loop(), "chess.js": javascript_loop()}
    rate = (long.report["commands"] - short.report["commands"]) / (long.seconds - short.seconds)
    for name, loop in loops.items():
        print(f"bare loop on {name}: {loop:,.0f} plies a second")
    print(f"fuzz: {rate:,.0f} commands a second, {rate / min(loops.values()):.2f} of the slower loop")
    print(f"certify: {certify.seconds:.0f} s")
    print(
        f"peak memory: {short.peak_mib:.0f} MiB for {CASES} games, {long.peak_mib:.0f} for ten times as many"
    )


if __name__ == "__main__":
    main()

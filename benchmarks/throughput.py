"""Commands compared a second on Ashdeck, side by side in one run, and the fuzzer's memory.

(a) is the loop that teams write by hand, (b) the Python engine alone on the fuzzer's cases, (c) the fuzzer.
Times for (c) are of the whole command, with its build, start-up and drawing.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from _measuring import ROOT, Measured, measured
from deepdiff import DeepDiff
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance.commands.fuzz.campaign import Campaign
from conformance.commands.fuzz.workers import Worker
from conformance.corpus.store import read_vectors
from conformance.generation.pool import load_pool, starting_points
from conformance.project.project import find_project
from conformance.session.loop import RunLoop
from conformance.session.session import Selection, open_session
from conformance.session.workers import InThisProcess
from conformance.transport.connection import Connection
from conformance.transport.launcher import Launcher, Timeouts
from conformance.transport.protocol import Request
from impl_python import ashdeck
from impl_python.errors import InvalidInput

CASES = 200_000
SEED = 1  # Not 0, whose pool is cached.
SAMPLING_INTERVAL = 20


def hand_written_loop(examples: int = 3000) -> float:
    config = json.loads((ROOT / "spec/ashdeck/cases/published.json").read_bytes())["config"]
    rules = ashdeck.load(config)
    commands = st.lists(st.sampled_from(["e", "p0", "p1", "p2", "p3", "p4"]), min_size=20, max_size=20)
    compared = 0
    adapter = ["node", "impl_ts/dist/adapter.mjs"]
    with subprocess.Popen(
        adapter, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as node:

        @settings(
            max_examples=examples, database=None, deadline=None, suppress_health_check=list(HealthCheck)
        )
        @given(st.integers(1, 2**31 - 2), commands)
        def agree(seed: int, played: list[str]) -> None:
            nonlocal compared
            assert node.stdin
            assert node.stdout
            cases = [{"seed": seed, "commands": played}]
            request = {
                "op": "run",
                "id": 1,
                "suite": "ashdeck",
                "config": config,
                "trace": False,
                "cases": cases,
            }
            node.stdin.write(json.dumps(request) + "\n")
            game = ashdeck.start(rules, seed)
            for command in played:
                game = ashdeck.step(rules, game, command)
            assert not DeepDiff(
                ashdeck.save(game), json.loads(node.stdout.readline())["results"][0]["states"][0]
            )
            compared += len(played)

        started = time.perf_counter()
        agree()
        return compared / (time.perf_counter() - started)


def campaign_requests() -> list[Request]:
    """An even sample of the quick cases of the benchmark's campaign, which are nearly all its cases."""
    sent: list[Request] = []

    class Recorded(Connection):
        def send(self, request: Request) -> None:
            if "seed" in request.cases[0] and not request.trace:
                sent.append(request.with_cases(request.cases[::SAMPLING_INTERVAL]))
            super().send(request)

    with Launcher(Timeouts()) as launcher:
        session = open_session(find_project(ROOT), Selection(["ashdeck"], ["typescript"]), launcher)
        [suite] = session.suites
        pool = load_pool(session, suite, SEED, starting_points(read_vectors(suite)))
        connections = {
            "python": session.connect("python"),
            "typescript": Recorded(launcher, session.implementations["typescript"]),
        }
        worker = Worker({suite.name: suite}, {suite.name: pool}, connections)
        Campaign(suite, [*connections], SEED, CASES).run(InThisProcess(worker), RunLoop())
    return sent


def games(requests: list[Request]) -> Iterator[tuple[ashdeck.Rules, ashdeck.Game, list[str]]]:
    for request in requests:
        try:
            rules = ashdeck.load(request.config)
        except InvalidInput:
            continue
        for case in request.cases:
            yield rules, ashdeck.start(rules, case["seed"]), case["commands"]


def engine_alone(requests: list[Request]) -> float:
    count, started = 0, time.perf_counter()
    for rules, game, commands in games(requests):
        for command in commands:
            ashdeck.step(rules, game, command)
        ashdeck.save(game)
        ashdeck.digest(rules, game)
        count += len(commands)
    return count / (time.perf_counter() - started)


def effective_share(requests: list[Request]) -> float:
    count = changed = 0
    for rules, game, commands in games(requests):
        for command in commands:
            before = ashdeck.save(game)
            changed += before != ashdeck.save(ashdeck.step(rules, game, command))
        count += len(commands)
    return changed / count


def fuzz(cases: int, *options: Any) -> Measured:
    return measured(
        "fuzz", "--suite", "ashdeck", "--impl", "typescript", "--seed", SEED, "--cases", cases, *options
    )


@contextmanager
def dask_cluster(workers: int) -> Iterator[str]:
    """A scheduler and single-threaded workers, all bound to 127.0.0.1."""
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with TemporaryDirectory() as folder:
        file = Path(folder, "scheduler.json")
        roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * workers]
        commands = [
            [sys.executable, "-m", "dask", *role, *local, "--scheduler-file", str(file)] for role in roles
        ]
        processes = [subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) for command in commands]
        try:
            from distributed import Client

            with Client(scheduler_file=str(file)) as client:  # type: ignore[no-untyped-call]
                client.wait_for_workers(workers, timeout=60)
            yield json.loads(file.read_bytes())["address"]
        finally:
            for process in processes:
                process.kill()
                process.wait()


def main() -> None:
    requests = campaign_requests()
    loop, engine = hand_written_loop(), engine_alone(requests)
    two_jobs, small = fuzz(CASES, "--jobs", 2), fuzz(CASES // 10, "--jobs", 2)
    rates = {
        "(a) hand-written loop": loop,
        "(b) Python engine alone": engine,
        "(c) fuzz --jobs 2": two_jobs.rate,
    }
    rates["    fuzz --jobs 1"] = fuzz(CASES // 2, "--jobs", 1).rate
    with dask_cluster(workers=2) as address:
        rates["    fuzz on 2 Dask workers"] = fuzz(CASES // 2, "--scheduler", address).rate
    print(f"{'':28}{'commands/s':>12}{'/ (a)':>8}{'/ (b)':>8}")
    for name, rate in rates.items():
        print(f"{name:28}{rate:12,.0f}{rate / loop:8.1f}{rate / engine:8.2f}")
    share = effective_share(requests)
    print(
        f"commands that change the state: {share:.0%}, or {share * two_jobs.rate:,.0f} a second at two jobs"
    )
    print(f"commands in a case: {two_jobs.report['commands'] / two_jobs.report['cases']:.0f}")
    print(f"failures in {two_jobs.report['cases']:,} cases: {len(two_jobs.report['failures'])}")
    for cases, run in ((CASES // 10, small), (CASES, two_jobs)):
        print(
            f"peak memory at {cases:,} cases: {run.peak_mib:.0f} MiB, {run.own_mib:.0f} without the adapters"
        )


if __name__ == "__main__":
    main()

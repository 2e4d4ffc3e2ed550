import asyncio
import json
import shutil
import signal
import subprocess
import sys

import pytest

from tests.bindings.studio import conformance
from tests.games.scoring import make_project

FUZZ = ("fuzz", "--seed", 0, "--cases", 160)
RARE_FAULT = ("        total = 0\n", "        total = int(total > 8 and rng == 3)\n")
FUZZ_FOR_A_RARE_FAULT = ("fuzz", "--seed", 0, "--cases", 400)
LOG_CASES = (
    "    states = [",
    "    if request['trace']:\n"
    "        print(json.dumps([config, case]), file=open('cases-%d' % __import__('os').getpid(), 'a'))\n"
    "    states = [",
)


def findings(report):
    return {
        name: report[name]
        for name in ("ok", "complete", "cases", "refused", "commands", "results", "failures")
    }


def logged_cases(toy):
    paths = list(toy.root.glob("cases-*"))
    lines = sorted(line for path in paths for line in path.read_text().splitlines())
    for path in paths:
        path.unlink()
    return lines


def test_the_cases_are_the_same_at_any_job_count_and_in_shards(toy):
    toy.edit("port.py", *LOG_CASES)
    whole = toy.report(*FUZZ, "--jobs", 1).report
    cases = logged_cases(toy)
    assert len(cases) == whole["cases"] == 160
    assert len(set(cases)) > 120
    assert findings(toy.report(*FUZZ, "--jobs", 2).report) == findings(whole)
    assert logged_cases(toy) == cases
    for index in (1, 2, 3):
        toy.run(*FUZZ, "--jobs", 1, "--shard", f"{index}/3", "--json", f"{index}.json")
    assert logged_cases(toy) == cases
    assert findings(toy.report("merge", "3.json", "1.json", "2.json").report) == findings(whole)

    assert toy.report("merge", "1.json", "3.json").report["omissions"][0]["name"] == "2/3"
    assert toy.run("merge", "1.json", "3.json").status == 1
    assert "given twice" in toy.refusal("merge", "1.json", "1.json")
    toy.append("port.py", "# changed\n")
    toy.run(*FUZZ, "--jobs", 1, "--shard", "2/3", "--json", "2.json")
    assert "differ in their implementations" in toy.refusal("merge", "1.json", "2.json")


@pytest.mark.search
def test_shards_in_processes_of_their_own_add_up_to_the_whole_run(tmp_path):
    """Each process has another hash seed, and other ids in its requests."""
    make_project(
        "dungeon", tmp_path, moves=True, ports=["none"], settings="fuzz.cases = 200\nvectors.search = 6000"
    )
    conformance(tmp_path, "vectors")

    def report(name, *words):
        conformance(tmp_path, *map(str, words), "--json", name)
        fields = json.loads((tmp_path / name).read_bytes())
        return fields["cases"], fields["commands"], fields["reach"]

    shards = [report(f"{index}.json", *FUZZ, "--jobs", "1", "--shard", f"{index}/3") for index in (1, 2, 3)]
    assert (
        report("all.json", "merge", "1.json", "2.json", "3.json") == report("whole.json", *FUZZ) != shards[0]
    )


@pytest.mark.e2e
def test_the_findings_are_the_same_at_any_job_count(toy):
    toy.edit("port.py", *RARE_FAULT)
    one, two = (toy.report(*FUZZ_FOR_A_RARE_FAULT, "--jobs", jobs) for jobs in (1, 2))
    assert one.failure["case"]["commands"][-1] == "reset"
    assert findings(one.report) == findings(two.report)


def test_a_time_limit_that_cuts_a_campaign_short_says_so_and_can_be_resumed(toy):
    whole = toy.report(*FUZZ, "--jobs", 1).report
    assert toy.run(*FUZZ, "--jobs", 1, "--seconds", 0.0001, "--json", "part.json").status == 0
    part = json.loads((toy.root / "part.json").read_text("utf-8"))
    assert not part["complete"]
    assert 0 < part["cases"] < 160
    assert findings(toy.report("fuzz", "--resume", "part.json", "--jobs", 1).report) == findings(whole)
    assert "differ in their" in toy.refusal("fuzz", "--resume", "part.json", "--cases", 700)


@pytest.mark.e2e
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_reports_what_was_found(toy, jobs):
    toy.edit("port.py", 'command["add"]', '1 + command["add"]')
    toy.edit(
        "port.py",
        "    request = json.loads(line)\n",
        "    request = json.loads(line)\n    if request.get('id', 0) > 2000: open('busy', 'w')\n",
    )
    harness = toy.spawn("fuzz", "--seed", 0, "--cases", 10**9, "--jobs", jobs, "--json", "-")
    toy.wait_until((toy.root / "busy").exists)
    harness.send_signal(signal.SIGINT)
    report = json.loads(harness.communicate()[0])
    assert (harness.returncode, report["complete"]) == (130, False)
    assert report["cases"] > 0
    assert len(report["failures"][0]["case"]["commands"]) == 1


@pytest.mark.e2e
@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("command.schema.json", '{"type": "integer", "minimum": 5, "maximum": 4}', "no value could be found"),
        ("command.schema.json", '{"type": "array", "items": {"$ref": "#"}, "minItems": 1}', "no value could"),
        ("generators.py", "from hypothesis import strategies as st\nconfigs = lambda: st.just({})", "breaks"),
    ],
)
def test_inputs_that_cannot_be_drawn_are_explained(toy, file, text, message):
    toy.write(f"spec/climb/{file}", text)
    shutil.rmtree(toy.root / "vectors")
    assert message in toy.refusal(*FUZZ)


class Cluster:
    """A real scheduler and workers, bound to 127.0.0.1."""

    def __init__(self, toy):
        self.toy = toy
        self.processes = []
        file = toy.root / "scheduler.json"
        self.start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        toy.wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *arguments, folder=None):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        self.processes.append(
            subprocess.Popen(command, cwd=folder or self.toy.root, stderr=subprocess.DEVNULL)
        )
        return self.processes[-1]

    def worker(self, folder=None):
        options = ("--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0")
        return self.start("worker", self.address, *options, folder=folder)


@pytest.fixture
def cluster(toy):
    pytest.importorskip("distributed")
    started = Cluster(toy)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.mark.e2e
def test_a_cluster_finds_the_same_though_a_worker_is_killed(toy, cluster, tmp_path):
    # The first worker's adapter stalls in mid-campaign, which makes sure that it dies holding a batch.
    stall = "    if request.get('id', 0) > 60 and __import__('os').path.exists('doomed'):\n"
    stall += "        open('stalled', 'w'); sys.stdin.read(); break\n"
    toy.edit("port.py", *RARE_FAULT, '    if request["op"]', f'{stall}    if request["op"]')
    local = toy.report(*FUZZ_FOR_A_RARE_FAULT, "--jobs", 1).report
    copy = shutil.copytree(toy.root, tmp_path / "another machine")
    (copy / "doomed").touch()
    doomed = cluster.worker(copy)
    harness = toy.spawn(
        *FUZZ_FOR_A_RARE_FAULT, "--scheduler", cluster.address, "--timeout", 600, "--json", "-"
    )
    toy.wait_until((copy / "stalled").exists)
    cluster.worker()
    doomed.kill()
    out, err = harness.communicate()
    assert out, err
    remote = json.loads(out.replace(" --timeout 600", ""))
    assert local["failures"]
    assert findings(remote) == findings(local)


@pytest.mark.e2e
def test_a_batch_that_is_slow_to_cross_the_network_still_arrives(toy, cluster, monkeypatch):
    client = pytest.importorskip("distributed").Client
    gather = client._gather

    async def slowly(*arguments, **options):
        await asyncio.sleep(0.3)
        return await gather(*arguments, **options)

    monkeypatch.setattr(client, "_gather", slowly)
    cluster.worker()
    assert toy.report(*FUZZ, "--scheduler", cluster.address).report["cases"] == 160


@pytest.mark.e2e
def test_a_worker_with_another_implementation_is_refused(toy, cluster, tmp_path):
    cluster.worker(shutil.copytree(toy.root, tmp_path / "another machine"))
    toy.edit("port.py", *RARE_FAULT)
    assert "the implementation port" in toy.refusal(*FUZZ, "--scheduler", cluster.address)

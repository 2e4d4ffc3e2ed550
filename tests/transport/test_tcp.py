"""Adapters that listen, whether the harness starts them or not."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.core.cases import Case
from conformance.core.errors import InputError
from conformance.project.addresses import Address
from conformance.project.project import find_project
from conformance.transport.connection import Connection
from conformance.transport.launcher import Launcher, Timeouts
from conformance.transport.protocol import Request

COMMAND = 'command = ["{python}", "-S", "port.py"]'
RESET = "        total = 0\n"
MAIN = """\
def answer(line):
    request = json.loads(line)
    if request["op"] == "hello":
        return b'{"protocol":1,"suites":["climb"],"capabilities":["restore"]}\\n'
    results = [play(request, case) for case in request["cases"]]
    return json.dumps({"id": request["id"], "results": results}).encode() + b"\\n"

import listening
listening.listen(answer)
"""
LEAK = (
    *("def start(config, seed):", "seen = []\ndef start(config, seed):\n    seen.append(seed)"),
    *(RESET, "        total = int(len(seen) > 1)\n"),
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def listener(toy):
    """The toy, with a port that listens."""
    shutil.copy(Path(__file__).with_name("listening.py"), toy.root)
    text = (toy.root / "port.py").read_text(encoding="utf-8")
    toy.write("port.py", text[: text.index("for line in sys.stdin")] + MAIN)
    return toy


@pytest.fixture
def editor(listener):
    """`editor(old, new, ...)` edits the port and starts it, and registers its address with no command."""
    started = []

    def start(*replacements):
        listener.edit("port.py", *replacements)
        started.append(subprocess.Popen([sys.executable, "-S", "port.py", "0"], stdout=subprocess.PIPE))
        listener.edit("conformance.toml", COMMAND, f"connect = {int(started[0].stdout.readline())}")
        return started[0]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.mark.e2e
def test_an_editor_that_takes_one_client_is_checked_with_any_number_of_jobs(toy, editor):
    process = editor()
    for words in (["certify"], ["fuzz", "--cases", 48], ["explore", toy.case([], goal=3)]):
        run = toy.report(*words, "--jobs", 3)
        assert run.statuses()["port"] == "passed"
        [warning] = [text for text in run.report["warnings"] if "port cannot be restarted" in text]
        assert "fresh process" in warning
    assert process.poll() is None


@pytest.mark.e2e
def test_an_editor_can_be_the_reference(toy, editor):
    editor()
    toy.edit("model.py", RESET, "        total = 1\n")
    failure = toy.report("fuzz", "--reference", "port", "--seed", 0, "--cases", 48).failure
    assert (failure["implementation"], failure["case"]["commands"]) == ("model", ["reset"])


def test_a_fault_in_an_editor_is_shrunk(toy, editor):
    editor(RESET, "        total = 1\n")
    failure = toy.report("certify").failure
    assert (failure["kind"], failure["case"]["commands"]) == ("divergence", ["reset"])


def test_an_exception_in_an_editor_is_shrunk_and_shown_with_its_log(toy, editor):
    editor(RESET, "        total = 1 // 0\n")
    failure = toy.report("certify").failure
    assert (failure["kind"], failure["case"]["commands"]) == ("crash", ["reset"])
    assert failure["message"] == "closed the connection before it could reply"
    assert failure["stderr"].startswith("ZeroDivisionError")


def test_a_leak_in_an_editor_fails_without_a_claim_about_fresh_processes(toy, editor):
    editor(
        "def start(", "seen = []\ndef start(", RESET, "        seen.append(1); total = int(len(seen) == 60)\n"
    )
    failure = toy.report("certify").report["failures"][0]
    assert failure["kind"] == "nondeterminism"
    assert "fresh" not in failure["message"]


@pytest.mark.parametrize(
    ("end", "kind"), [("__import__('os')._exit(1)", "crash"), ("__import__('time').sleep(600)", "timeout")]
)
def test_an_editor_that_is_lost_fails_with_the_case_that_it_was_given(toy, editor, end, kind):
    editor(RESET, f"        {end}\n")
    fatal, lost = toy.report("certify", "--timeout", 2, "--startup-timeout", 1).report["failures"]
    assert fatal["kind"] == kind
    assert "reset" in fatal["case"]["commands"]
    assert "lost before it was shrunk" in fatal["hint"]
    assert lost["message"].startswith("no longer answers at 127.0.0.1:")
    assert lost["case"] is None


def test_a_reply_that_is_owed_survives_another_connection_taking_its_turn(toy, editor):
    editor(RESET, "        __import__('time').sleep(0.2); total = 0\n")
    port = find_project().implementation("port")
    slow, quick = (Request.of([Case("climb", {"goal": 9}, 1, [one])]) for one in ("reset", {"add": 4}))
    with Launcher(Timeouts()) as launcher, Connection(launcher, port) as a, Connection(launcher, port) as b:
        a.send(slow)
        b.send(quick)
        replies = [a.receive(slow), b.receive(quick), a.ask(quick)]
    assert [reply.outcomes[0].digest for reply in replies] == ["total=0", "total=4", "total=4"]


def test_nobody_listening_is_a_fault_of_the_set_up_unless_it_is_optional(toy):
    toy.append("conformance.toml", f"[implementations.editor]\nconnect = {(port := free_port())}\n")
    assert f"editor is not listening at 127.0.0.1:{port}" in toy.refusal("certify", "--startup-timeout", 1)
    toy.append("conformance.toml", "optional = true\n")
    assert toy.report("certify").statuses()["editor"] == "skipped"


@pytest.mark.parametrize("port", [lambda: 0, free_port], ids=["any port", "a fixed port"])
@pytest.mark.e2e
def test_an_adapter_that_the_harness_starts_gets_every_check(listener, port):
    listener.append("conformance.toml", f'connect = "127.0.0.1:{port()}"\n')
    run = listener.report("certify", "--jobs", 2)
    assert run.statuses()["port"] == "passed"
    assert not any("restarted" in warning for warning in run.report["warnings"])

    listener.edit("port.py", RESET, "        total = int('sk_SK' in __import__('os').getenv('LC_ALL', ''))\n")
    assert listener.report("certify").failure["cause"]["id"] == "locale"


@pytest.mark.e2e
@pytest.mark.parametrize(
    ("fault", "cause"),
    [(LEAK, "leak"), ((RESET, "        total = hash('x') % 9\n"), "unseeded")],
    ids=["a leak", "a hash seed"],
)
def test_one_process_at_a_time_still_tells_faults_of_the_process_apart(listener, fault, cause):
    listener.append("conformance.toml", f"connect = {free_port()}\n")
    listener.edit("port.py", *fault)
    assert cause in [f["cause"] and f["cause"]["id"] for f in listener.report("certify").report["failures"]]


def test_an_adapter_that_exits_is_started_again_to_shrink_the_case(listener):
    listener.edit("conformance.toml", COMMAND, f'{COMMAND[:-1]}, "{{port}}"]\nconnect = {free_port()}')
    listener.edit("port.py", RESET, "        print('bye', flush=True); __import__('os')._exit(7)\n")
    failure = listener.report("certify").failure
    assert (failure["case"]["commands"], failure["stderr"][-3:]) == (["reset"], "bye")
    assert failure["message"] == "exited with status 7 before it could reply"


@pytest.mark.parametrize(
    ("start", "message"),
    [("sys.exit(3)", "exited with status 3"), ("__import__('time').sleep(600)", "did not start to listen")],
)
def test_a_command_that_never_listens_fails(listener, start, message):
    listener.append("conformance.toml", "connect = 0\n")
    listener.edit("port.py", "import listening", start)
    assert message in listener.report("certify", "--startup-timeout", 2).failure["message"]


def test_a_program_that_already_has_the_port_is_not_taken_for_the_command(toy, editor):
    editor()
    toy.append("conformance.toml", COMMAND)
    assert "something other than port already listens" in toy.refusal("certify")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("optional = true", "needs a `command`"),
        ("connect = 0", "cannot be reached at port 0"),
        ('connect = "editor"', "'editor' is not an address"),
        ('connect = 7777\n[implementations.twin]\nconnect = "localhost:7777"', "port and twin are both at"),
    ],
)
def test_an_address_that_cannot_work_is_refused(toy, table, message):
    toy.edit("conformance.toml", COMMAND, table)
    assert message in toy.refusal("certify")


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("7777", "127.0.0.1:7777"),
        (":7777", "127.0.0.1:7777"),
        (" tcp://localhost:7777/ ", "localhost:7777"),
        ("[::1]:7777", "[::1]:7777"),
    ],
)
def test_an_address_as_people_write_it(text, address):
    assert str(Address.parse(text)) == address


@pytest.mark.parametrize(
    "text", ["", "host", "host:", "host:70000", "-1", "http://host:80", "a..b:1", "h:1/x"]
)
def test_what_is_not_an_address(text):
    with pytest.raises(InputError, match="is not an address"):
        Address.parse(text)


def test_a_listener_that_is_busy_with_another_run_is_no_failure_of_the_port(toy):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        toy.edit("conformance.toml", COMMAND, f"connect = {busy.getsockname()[1]}")
        case = toy.case([])
        assert "did not answer hello" in toy.refusal("replay", case, "--impl", "port", "--startup-timeout", 1)

"""Modules in real browsers."""

import http.client
import os
import shutil
import subprocess
import sys
import tempfile
from functools import reduce
from pathlib import Path

import psutil
import pytest
import tomli_w

from conformance.project.project import find_project
from conformance.transport.channels.browser.programs import browser_command
from conformance.transport.channels.browser.site import Site

ROOT = Path(__file__).parents[2]
STOP = 'if (command === "stop") return { ...state, x: 0 };'
WAITING = """
import time
from conformance.project.project import find_project
from conformance.transport.connection import Connection
from conformance.transport.launcher import Launcher, Timeouts
web = Connection(Launcher(Timeouts(startup=120)), find_project().implementation("web"))
print(web.hello().description, flush=True)
time.sleep(120)
"""
DRIFT = "config.speed * Math.sin(heading)"
TOLERANCE = '[tolerance]\n"/x" = 1e-9\n'


def needs(*programs):
    missing = not any(map(shutil.which, programs)) and not os.environ.get("CI")
    return [pytest.mark.browsers, pytest.mark.skipif(missing, reason=f"needs {programs[0]}")]


NEEDS = {"chromium": needs("chromium", "google-chrome"), "firefox": needs("firefox", "firefox-esr")}
in_each_browser = pytest.mark.parametrize(
    "browser", [pytest.param(name, marks=marks) for name, marks in NEEDS.items()]
)


def in_chromium(test):
    return reduce(lambda marked, mark: mark(marked), NEEDS["chromium"], test)


@pytest.fixture
def orbit(open_project, monkeypatch):
    """A JavaScript game under Node and in Chromium. No process or profile may outlive a run."""
    project = open_project(Path(__file__).with_name("orbit"))
    shutil.copy(ROOT / "conformance/adapter.mjs", project.root)
    with tempfile.TemporaryDirectory() as scratch:  # Short, so that the profiles are put there.
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        yield project
        assert not list(Path(scratch).glob("conformance-*"))


def certify_with(orbit, stop, *options):
    """Certify with this code run in the browser alone, at each command to stop."""
    orbit.edit(
        "orbit.mjs",
        "Math.sin",
        "Math.abs",
        STOP,
        f'if (command === "stop" && !globalThis.process) {{ {stop} }}\n{STOP}',
    )
    assert orbit.run("vectors").status == 0
    return orbit.report("certify", *options)


def write_case(orbit, commands):
    return orbit.write(
        "case.json", {"suite": "orbit", "config": {"speed": 1}, "seed": 1, "commands": commands}
    )


def replay(orbit, *options):
    return ("replay", write_case(orbit, ["stop"]), "--impl", "web", *options)


@in_chromium
def test_math_sin_fails_between_node_and_chromium_and_passes_with_a_tolerance(orbit):
    assert orbit.run("vectors").status == 0
    failure = orbit.report("certify").failure
    assert (failure["implementation"], failure["cause"]["id"]) == ("web", "math-library")
    assert "Math.sin" in failure["cause"]["title"]
    orbit.append("spec/orbit/suite.toml", TOLERANCE)
    assert orbit.report("certify").statuses() == {"node": "passed", "web": "passed"}


@in_chromium
@pytest.mark.parametrize(("reference", "port"), [("node", "web"), ("web", "node")])
def test_math_sin_is_named_whatever_the_game_makes_of_it(orbit, reference, port):
    noise = "Math.floor((Math.sin(heading * 1.5 - 3.6) * 2 ** 53) % 1000)"
    orbit.edit("orbit.mjs", DRIFT, f"Math.round(Math.cos(heading)) + {noise}")
    case = write_case(orbit, [{"turn": turn} for turn in range(-40, 91)])
    assert (
        "evidence: In web, Math.sin("
        in orbit.run("replay", case, "--reference", reference, "--impl", port).out
    )


@in_chromium
def test_a_rule_that_is_off_by_one_in_the_browser_is_not_blamed_on_math(orbit):
    orbit.edit("orbit.mjs", DRIFT, "Math.floor(Math.pow(2, 3)) + !globalThis.process")
    run = orbit.run("replay", write_case(orbit, [{"turn": 10}]), "--impl", "web")
    assert "diverges at step 1" in run.out
    assert "Math.pow" not in run.out


@pytest.mark.parametrize("suite", [pytest.param("ashdeck", marks=NEEDS["firefox"])])
def test_a_built_in_suite_passes_in_firefox(orbit, suite):
    built = {"build": ["node", "build.mjs"], "cwd": str(ROOT / "impl_ts")}
    web = {**built, "browser": "firefox", "module": "dist/suites.mjs", "suites": [suite]}
    node = {"command": ["node", "main.mjs"], "suites": ["orbit"]}
    project = {"reference": "node", "include": [suite], "implementations": {"node": node, "web": web}}
    orbit.write("conformance.toml", tomli_w.dumps(project))
    run = orbit.report("certify", "--suite", suite, "--impl", "web", "--startup-timeout", 120)
    assert run.statuses() == {"web": "passed"}
    assert run.report["versions"]["web"].startswith("firefox ")


@in_chromium
def test_one_browser_serves_every_worker_process(orbit):
    orbit.write("counting.sh", f'echo >> starts; exec {shutil.which("chromium") or "google-chrome"} "$@"')
    orbit.append("conformance.toml", 'command = ["sh", "counting.sh"]')
    orbit.append("spec/orbit/suite.toml", TOLERANCE)
    assert orbit.run("vectors").status == 0
    assert orbit.report("fuzz", "--cases", 600, "--jobs", 2).statuses()["web"] == "passed"
    assert (orbit.root / "starts").read_text() == "\n"


@in_chromium
def test_an_exception_is_shrunk_and_shown_with_the_console(orbit):
    failure = certify_with(orbit, 'console.warn("stopping", { at: state.x }); state.mast.lower();').failure
    assert (failure["kind"], failure["case"]["commands"]) == ("crash", ["stop"])
    assert failure["stderr"].startswith('stopping {"at":0}\nTypeError')
    assert "(orbit.mjs:" in failure["stderr"]


@in_chromium
@pytest.mark.parametrize("loop", ['console.log("spinning"); for (;;);', 'for (;;) console.log("spinning");'])
def test_an_endless_loop_is_a_timeout_with_the_console(orbit, loop):
    orbit.edit("orbit.mjs", STOP, f"if (!globalThis.process) {{ {loop} }}")
    orbit.edit("orbit.mjs", "command.turn / 10", "1")
    failure = orbit.report(*replay(orbit, "--timeout", 2)).failure
    assert (failure["kind"], failure["stderr"][-8:]) == ("timeout", "spinning")


@in_chromium
@pytest.mark.parametrize(
    ("stop", "cause"),
    [
        ('if ("ch".localeCompare("d") > 0) return { ...state, x: 1 };', "locale"),
        (
            "if ((globalThis.first ??= config.speed) !== config.speed) return { ...state, x: 1 };",
            "leak",
        ),
        ("if ((globalThis.first ??= config) !== config) return { ...state, x: 1 };", "leak"),
    ],
    ids=["locale", "a leaked value", "a leaked object"],
)
def test_a_fresh_worker_does_what_a_fresh_process_does(orbit, stop, cause):
    assert certify_with(orbit, stop).report["failures"][0]["cause"]["id"] == cause


@in_chromium
def test_a_page_that_runs_out_of_memory_fails_and_the_browser_is_started_again(orbit, monkeypatch):
    # Each attempt at shrinking costs a new browser.
    monkeypatch.setattr("conformance.triage.confirming._SHRINKING_SECONDS", 30)
    orbit.append(
        "conformance.toml",
        f'command = ["{shutil.which("chromium") or "google-chrome"}", "--js-flags=--max-old-space-size=32"]',
    )
    run = certify_with(orbit, "for (const all = []; ; ) all.push(new Array(1e5).fill(0.5));", "--timeout", 60)
    assert (run.failure["kind"], run.failure["case"]["commands"][-1]) == ("crash", "stop")
    assert "runs out of memory" in run.failure["stderr"]


@in_chromium
@pytest.mark.parametrize(
    ("module", "said"),
    [
        ('import "./shield.mjs";', "Not served: shield.mjs"),
        ('import "lodash";', "no package by name"),
        ("\nconst speed = ;", "at web.mjs:2"),
        ('Promise.reject(new Error("no level")); await new Promise(() => {});', "Error: no level"),
        ("document.title;", "document is not defined"),
        ("export const orbit = {};", "The default export must map"),
    ],
)
def test_a_module_that_cannot_load_says_why(orbit, module, said):
    orbit.write("web.mjs", module)
    orbit.edit("conformance.toml", "suites.mjs", "web.mjs")
    assert said in orbit.report(*replay(orbit)).failure["stderr"]


THREADED = """
export { default } from "../suites.mjs";
const { answer } = await (await fetch("rules.json")).json();
const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
const thread = new Worker("thread.js");
thread.postMessage(memory);
await new Promise((resolve, reject) => Object.assign(thread, { onmessage: resolve, onerror: reject }));
if (new Int32Array(memory.buffer)[0] !== answer) throw new Error("the memory is not shared");
"""


@in_each_browser
def test_a_module_fetches_from_beside_itself_and_shares_memory_with_a_thread(orbit, browser):
    orbit.write("web #1/main.mjs", THREADED)
    orbit.write("web #1/rules.json", {"answer": 42})
    orbit.write(
        "web #1/thread.js", "onmessage = ({ data }) => postMessage(new Int32Array(data.buffer)[0] = 42);"
    )
    orbit.edit("conformance.toml", "suites.mjs", "web #1/main.mjs", "chromium", browser)
    run = orbit.run(*replay(orbit, "--startup-timeout", 120))
    assert run.status == 0, run.out


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts shell scripts on a PATH that has nothing else but Node."""
    (tmp_path / "node").symlink_to(shutil.which("node"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CONFORMANCE_CHROMIUM", raising=False)
    monkeypatch.delenv("CONFORMANCE_FIREFOX", raising=False)

    def add(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return add


def test_chrome_is_preferred_since_ubuntu_allows_it_a_sandbox(orbit, programs):
    _, chrome = programs("chromium"), programs("google-chrome")
    assert browser_command(find_project().implementation("web")) == (chrome,)


@pytest.mark.parametrize(
    ("program", "script", "command", "shared"),
    [
        ("firefox", "# Starts /snap/bin/firefox", "", "snap/firefox/common"),
        ("flatpak", "", '"flatpak", "run", "org.mozilla.firefox"', ".var/app/org.mozilla.firefox/cache"),
    ],
)
def test_a_packaged_browser_gets_a_profile_that_it_can_see(
    orbit, programs, monkeypatch, tmp_path, program, script, command, shared
):
    monkeypatch.setenv("HOME", str(tmp_path))
    programs(program, f'{script}\necho "$HOME: $*"; exit 1')
    orbit.edit(
        "conformance.toml", '"chromium"', '"firefox"' + (f"\ncommand = [{command}]" if command else "")
    )
    said = orbit.report(*replay(orbit)).failure["stderr"]
    assert said.startswith(f"{tmp_path}: ")
    assert f"--profile {tmp_path / shared}/conformance-" in said
    assert not list((tmp_path / shared).iterdir())


@in_chromium
def test_a_temporary_folder_with_a_long_path_does_not_stop_chromium(orbit, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp("-long" * 20))
    assert orbit.run(*replay(orbit)).status == 0


@in_each_browser
def test_a_browser_does_not_outlive_a_harness_that_is_killed(orbit, browser):
    orbit.edit("conformance.toml", "chromium", browser)
    orbit.write("waiting.py", WAITING)
    with subprocess.Popen([sys.executable, "waiting.py"], stdout=subprocess.PIPE, text=True) as harness:
        try:
            assert harness.stdout.readline().startswith(browser)
            children = psutil.Process(harness.pid).children()
            [started] = [child for child in children if not child.cmdline()[-1].endswith("watchdog.py")]
            profiles = Path(started.environ()["HOME"]).parent
        finally:
            harness.kill()
    orbit.wait_until(lambda: not orbit.leftovers())
    shutil.rmtree(profiles)


def test_a_browser_that_exits_at_once_is_shown_with_its_log(orbit):
    orbit.append("conformance.toml", """command = ["{python}", "-c", "raise SystemExit('no display')"]""")
    assert orbit.report(*replay(orbit)).failure["stderr"] == "no display\nThe browser exited with status 1."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("suites.mjs", "suits.mjs", "needs the module suits.mjs, which does not exist"),
        ("suites.mjs", "conformance.toml", "to be JavaScript"),
        ("suites.mjs", "../outside.mjs", "Set `cwd`"),
        ('module = "suites.mjs"', "", "'module' is a dependency of 'browser'"),
        ("module =", "connect = 7777\nmodule =", "cannot have both"),
        ("{python}", "no-such-browser", "`no-such-browser`, which is not on the PATH"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused(orbit, old, new, message):
    orbit.write("../outside.mjs", "")
    orbit.append("conformance.toml", 'command = ["{python}"]')
    orbit.edit("conformance.toml", old, new)
    assert message in orbit.refusal(*replay(orbit))


def test_only_the_files_of_the_project_are_served(orbit):
    orbit.write("../private.json", "1")
    orbit.write(".env", "1")
    orbit.write(".build/a b.mjs", "1")
    (orbit.root / "link.json").symlink_to(orbit.root.parent / "private.json")
    site = Site(find_project().implementation("web"))
    top = site.socket.removesuffix("/socket")
    refused = ["../private.json", "%2e%2e%2fprivate.json", "link.json", ".env", "spec", "%00", ""]
    for path in [*(f"{top}/project/{name}" for name in refused), "/guess/project/orbit.mjs", "/", "*"]:
        assert site.response(path).status_code == http.client.NOT_FOUND, path
    assert site.response(f"{top}/project/.build/a%20b.mjs?v=2").body == b"1"

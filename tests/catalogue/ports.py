"""Builds the catalogue's faulty ports, and holds `certify` to each.

A file in faults/ is named for a suite. Each of its tables is one fault: `edits` are pairs of old and new
source text in `file`, and `cause` is what must be named, if anything.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tests.games.locating import changed_lines, holds_the_line

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
USERS_GAME = "caravan"

_BUNDLE = """
const [entry, outfile] = process.argv.slice(1);
const { buildSync } = require("esbuild");
buildSync({ entryPoints: [entry], outfile, bundle: true, format: "esm", platform: "node", sourcemap: true });
"""


@dataclass(frozen=True)
class Fault:
    suite: str
    name: str
    file: str
    edits: list[list[str]]
    cause: str | None = None
    kind: str | None = None

    @property
    def id(self) -> str:
        return f"{self.suite}/{self.name}"

    def source(self) -> str:
        text = (ROOT / self.file).read_text(encoding="utf-8")
        for old, new in self.edits:
            if text.count(old) != 1:
                raise LookupError(f"{self.id}: {old!r} is in {self.file} {text.count(old)} times, not once")
            text = text.replace(old, new)
        return text


@dataclass(frozen=True)
class Finding:
    """What `certify` made of a fault, and whether `replay` showed each failure again."""

    fault: Fault
    failures: list[dict]
    replayed: bool

    @property
    def causes(self) -> list[str]:
        return [failure["cause"]["id"] for failure in self.failures if failure["cause"]]

    @property
    def length(self) -> int:
        return min(len(failure["case"]["commands"]) for failure in self.failures if failure["case"])

    @property
    def wrong_causes(self) -> list[str]:
        return [cause for cause in self.causes if cause != self.fault.cause]

    @property
    def located(self) -> bool:
        """Whether an edited line is among a failure's first suspects."""
        source = (ROOT / self.fault.file).read_text(encoding="utf-8")
        lines = [
            line for old, new in self.fault.edits for line in changed_lines(source, source.replace(old, new))
        ]
        return any(
            holds_the_line(failure.get("suspects", []), f"{self.fault.id}/{self.fault.file}", lines)
            for failure in self.failures
        )

    def shortcomings(self) -> list[str]:
        fault, kinds = self.fault, [failure["kind"] for failure in self.failures]
        checks = {
            "not caught": not self.failures,
            f"{len(self.failures)} failures": len(self.failures) > 1,
            "does not replay": not self.replayed,
            f"wrong cause {self.wrong_causes}": self.wrong_causes,
            f"{fault.cause} not named": fault.cause and fault.cause not in self.causes,
            f"{kinds}, not {fault.kind}": fault.kind and fault.kind not in kinds,
        }
        return [shortcoming for shortcoming, found in checks.items() if found]


def _read(path: Path) -> list[Fault]:
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    file = tables.pop("file")
    return [Fault(path.stem, name, **{"file": file, **fields}) for name, fields in tables.items()]


FAULTS = {fault.id: fault for path in sorted((HERE / "faults").glob("*.toml")) for fault in _read(path)}


def make_users_project(folder: Path, settings: str) -> None:
    shutil.copytree(HERE / USERS_GAME, folder, dirs_exist_ok=True)
    with (folder / "spec" / USERS_GAME / "suite.toml").open("a") as file:
        file.write(settings)
    subprocess.run(
        [sys.executable, "-m", "conformance", "vectors"], cwd=folder, check=True, capture_output=True
    )


def build(fault: Fault, folder: Path) -> list[str]:
    """Makes the port in an empty folder, and returns the command that starts it."""
    top = Path(fault.file).parts[0]
    tree = {"impl_ts": "impl_ts/src", "impl_python": top}.get(top, str(Path(fault.file).parent))
    shutil.copytree(ROOT / tree, folder / tree)
    (folder / fault.file).write_text(fault.source(), encoding="utf-8")
    if top == "impl_python":
        main = folder / "main.py"
        main.write_text("from impl_python.adapter import main\n\nmain()\n", encoding="utf-8")
        return [sys.executable, str(main)]
    if top != "impl_ts" and fault.file.endswith(".py"):
        return [sys.executable, str(folder / fault.file)]
    (folder / "conformance").mkdir()
    shutil.copy(ROOT / "conformance" / "adapter.mjs", folder / "conformance")
    if top != "impl_ts":
        return ["node", str(folder / fault.file)]
    if not (ROOT / top / "node_modules" / "esbuild").exists():
        subprocess.run(["node", "build.mjs"], cwd=ROOT / top, check=True)
    bundle = folder / "adapter.mjs"
    subprocess.run(["node", "-e", _BUNDLE, folder / tree / "adapter.ts", bundle], cwd=ROOT / top, check=True)
    return ["node", str(bundle)]


def certify(fault: Fault, folder: Path, project: Path) -> Finding:
    failures = failures_of(fault, folder, project)
    return Finding(fault, failures, all(_replays(project, failure) for failure in failures))


def failures_of(fault: Fault, folder: Path, project: Path, *options: str) -> list[dict]:
    """Makes the port in an empty folder, and gives the failures of `certify` with these options."""
    adapter = shlex.join(Path(word).as_posix() for word in build(fault, folder))
    _, report = _conformance(
        project, ["certify", "--suite", fault.suite, "--adapter", adapter, "--json", "-", *options]
    )
    return json.loads(report)["failures"]


def _replays(project: Path, failure: dict) -> bool:
    """Whether the printed command fails too, and names the same cause or none."""
    words = shlex.split(failure["reproduce"])[1:]
    status, output = _conformance(project, words)
    named = failure["cause"]["title"] in output if failure["cause"] else "usual fix:" not in output
    return words[0] == "replay" and status == 1 and named


def _conformance(project: Path, words: list[str]) -> tuple[int, str]:
    command = [sys.executable, "-m", "conformance", *words]
    run = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8")
    if run.returncode not in (0, 1):
        raise RuntimeError(f"{shlex.join(command)} exited with status {run.returncode}:\n{run.stderr}")
    return run.returncode, run.stdout

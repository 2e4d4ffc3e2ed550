"""Puts a prebuilt copy of this project in the wheel, for `--builtin` and `include`.

An editable install gets none: the harness then uses the checkout, and so never runs a stale bundle.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import tomli_w
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLE = "impl_ts/dist/adapter.mjs"
READ_BY_TOOLS = ("spec/battle/cases/*.json", "spec/ashdeck/config.schema.json", "spec/cases.schema.json")


class BuiltinProjectHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root, scratch = Path(self.root), Path(self.scratch.name)
        build_bundle(root, scratch / "node")
        # Copied first, since hatchling moves what is forced in: impl_python would leave the top level.
        stage(root, scratch / "wheel")
        build_data["force_include"][str(scratch / "wheel")] = "/"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def build_bundle(root: Path, spare_node: Path) -> None:
    subprocess.run([sys.executable, root / "scripts" / "provide_node.py", spare_node], check=True)
    path = os.pathsep.join([str(spare_node / "bin"), str(spare_node / "Scripts"), *os.get_exec_path()])
    node = shutil.which("node", path=path) or "node"
    subprocess.run([node, root / "impl_ts" / "build.mjs"], env=os.environ | {"PATH": path}, check=True)


def stage(root: Path, wheel: Path) -> None:
    builtin = wheel / "conformance" / "builtin"
    for folder in ("spec", "vectors", "impl_python"):
        if (root / folder).exists():
            shutil.copytree(root / folder, builtin / folder)
    for file in (file for pattern in READ_BY_TOOLS for file in root.glob(pattern)):
        for top in (wheel, builtin):
            copy = top / "impl_python/tools" / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    (builtin / BUNDLE).parent.mkdir(parents=True)
    shutil.copy(root / BUNDLE, builtin / BUNDLE)
    project = tomllib.loads((root / "conformance.toml").read_text(encoding="utf-8"))
    (builtin / "conformance.toml").write_bytes(tomli_w.dumps(prebuilt(project)).encode())


def prebuilt(project: dict[str, Any]) -> dict[str, Any]:
    """The project file of the copy: only the two implementations that it holds, with nothing to build."""
    python, typescript = (project["implementations"][name] for name in ("python", "typescript"))
    bundled = {key: value for key, value in typescript.items() if key != "build"} | {"sources": [BUNDLE]}
    return project | {"implementations": {"python": python, "typescript": bundled}}

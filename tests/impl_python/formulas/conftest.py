import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
ADAPTER = """
import { serve } from "../../conformance/adapter.mjs";
import { InvalidInput } from "./errors.ts";
import * as formulas from "./formulas/index.ts";
await serve({ formulas }, { refusal: InvalidInput });
"""
BUNDLE = """
const [, entry, outfile] = process.argv;
const options = { entryPoints: [entry], outfile, bundle: true, format: "esm", platform: "node" };
require("esbuild").buildSync(options);
"""


@pytest.fixture(scope="session")
def typescript(tmp_path_factory):
    """`typescript(program)` bundles a program with a copy of the engine, and gives its command.

    The program defaults to an adapter.
    """
    if not (ROOT / "impl_ts/node_modules/esbuild").exists():
        subprocess.run(["node", ROOT / "impl_ts/build.mjs"], check=True)

    def bundle(program=ADAPTER):
        folder = tmp_path_factory.mktemp("formulas")
        source = folder / "impl_ts/src"
        shutil.copytree(ROOT / "impl_ts/src/formulas", source / "formulas")
        shutil.copy(ROOT / "impl_ts/src/errors.ts", source)
        (folder / "conformance").mkdir()
        shutil.copy(ROOT / "conformance/adapter.mjs", folder / "conformance")
        (source / "main.ts").write_text(program, encoding="utf-8")
        command = ["node", "-e", BUNDLE, source / "main.ts", folder / "main.mjs"]
        subprocess.run(command, cwd=ROOT / "impl_ts", check=True)
        return ["node", str(folder / "main.mjs")]

    return bundle

"""Installs a pinned Node with nodeenv, unless the PATH already has a suitable Node and npm.

It goes into the folder given, or else into the running virtual environment. NODEJS_ORG_MIRROR names another
place to download it from.
"""

import os
import re
import shutil
import subprocess
import sys

OLDEST_MAJOR = 20
PINNED = "22.20.0"


def suitable_node_on_path() -> bool:
    node = shutil.which("node")
    if not node or not shutil.which("npm"):
        return False
    version = re.match(
        r"v(\d+)\.", subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    )
    return version is not None and int(version[1]) >= OLDEST_MAJOR


def main(folder: str | None = None) -> int:
    if suitable_node_on_path():
        return 0
    command = [sys.executable, "-m", "nodeenv", "--force", "--clean-src", "--node", PINNED]
    if mirror := os.environ.get("NODEJS_ORG_MIRROR"):
        command += ["--mirror", mirror]
    if subprocess.run([*command, folder or "--python-virtualenv"]).returncode == 0:
        return 0
    print(
        f"error: the PATH has no Node {OLDEST_MAJOR} or later with npm, and downloading Node {PINNED} failed."
        " Install Node, or set NODEJS_ORG_MIRROR to a mirror that you can reach.",
        file=sys.stderr,
    )
    return 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Runs `go vet` and `gofmt` on every Go module that git knows of. Only outside CI may Go be missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def modules() -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":(glob)**/go.mod"]
    paths = subprocess.check_output(listing, encoding="utf-8").split("\0")
    return [Path(path).parent for path in paths if path]


def is_clean(module: Path) -> bool:
    print(f"go vet and gofmt: {module}", flush=True)
    vetted = subprocess.run(["go", "vet", "./..."], cwd=module).returncode == 0
    changes = subprocess.run(
        ["gofmt", "-d", "."], cwd=module, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout
    print(changes, end="")
    return vetted and not changes


def main() -> int:
    if shutil.which("go"):
        unclean = [module for module in modules() if not is_clean(module)]
        return 1 if unclean else 0
    if os.environ.get("CI"):
        print("error: Go is not on the PATH, and CI must check the Go code", file=sys.stderr)
        return 2
    print("Go is not on the PATH, so the Go code was not checked")
    return 0


if __name__ == "__main__":
    sys.exit(main())

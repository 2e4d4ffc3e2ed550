"""Runs the named scripts of benchmarks/, or all of them, one at a time so that none disturbs another."""

import subprocess
import sys
from pathlib import Path


def main(names: list[str]) -> int:
    scripts = {path.stem: path for path in sorted(Path("benchmarks").glob("[!_]*.py"))}
    chosen = [Path(name).stem for name in names] or list(scripts)
    if unknown := [name for name in chosen if name not in scripts]:
        print(f"error: no benchmark {unknown[0]!r}; choose from {', '.join(scripts)}", file=sys.stderr)
        return 2
    failed = []
    for name in chosen:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, scripts[name]]).returncode != 0:
            failed.append(name)
    if failed:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

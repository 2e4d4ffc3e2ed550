"""Starts a Python reference with one source file swapped for a mutated copy, or to see what it runs.

    python mutant_main.py PLAN (-m MODULE | SCRIPT) [ARGUMENTS]

It runs in the reference's own interpreter, which need not have the harness. PLAN is a JSON file, written by
`variants.py`.
"""

import json
import os
import runpy
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from os.path import realpath
from pathlib import Path
from types import CodeType
from typing import Any

MEMORY_LIMIT = 4 << 30  # Far more than an engine needs, and less than a machine has.
LOAD_FAILURE = "A module failed to load."
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Audit events that change files, with how many of their first arguments are paths.
_CHANGES = {
    "os.mkdir": 1,
    "os.remove": 1,
    "os.rename": 2,
    "os.rmdir": 1,
    "os.truncate": 1,
    "shutil.rmtree": 1,
}


def forbid_writes(project: str, scratch: str) -> None:
    """Refuse changes to the project's files, since a mutant may take a branch that overwrites one."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        count = 1 if event == "open" and arguments[2] & _WRITING else _CHANGES.get(event, 0)
        for target in arguments[:count]:
            if not isinstance(target, int):
                path = Path(realpath(os.fsdecode(target)))
                if path.is_relative_to(project) and not path.is_relative_to(scratch):
                    raise PermissionError(f"`conformance mutate` lets nothing in the project change: {path}")

    sys.addaudithook(audit)


def limit_memory() -> None:
    """Cap this process's memory, so that an endless loop cannot fill the machine."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # There is a lower limit already, or the system has none.
            resource.setrlimit(
                resource.RLIMIT_DATA, (MEMORY_LIMIT, resource.getrlimit(resource.RLIMIT_DATA)[1])
            )


def substitute(original: str, copy: str) -> None:
    """Make imports of `original` read `copy`. `__file__` is unchanged, so data beside it is still found."""
    get_code = SourceFileLoader.get_code

    def swapped(loader: SourceFileLoader, name: str) -> CodeType | None:
        if realpath(loader.path) == original:
            return compile(Path(copy).read_bytes(), loader.path, "exec")
        return get_code(loader, name)

    SourceFileLoader.get_code = swapped  # type: ignore[assignment, method-assign]


def run(arguments: list[str]) -> None:
    """Do what `python ARGUMENTS` would, but load a script like an import, so that it can be swapped."""
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        sys.path.insert(0, str(Path.cwd()))
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        script = realpath(arguments[0])
        sys.path.insert(0, str(Path(script).parent))
        module = sys.modules["__main__"] = type(sys)("__main__")
        module.__file__ = script
        SourceFileLoader("__main__", script).exec_module(module)


def run_measured(arguments: list[str], record: str, counter_folder: str) -> None:
    """Run the program with its code counted, and write the counts to the file `record`."""
    sys.path.insert(0, counter_folder)
    counter = import_module("conformance_counter").install()
    sys.path.remove(counter_folder)
    try:
        run(arguments)
    finally:
        counts = {"ran": counter.ran(), "points": counter.new_points()}
        Path(record).write_text(json.dumps(counts), encoding="utf-8")


def run_mutated(arguments: list[str], original: str, copy: str) -> None:
    """Run the program with the file `copy` in place of `original`."""
    substitute(original, copy)
    try:
        run(arguments)
    except Exception as error:
        # A module that is imported late fails to load after hello, which must not pass for a kill.
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if any(
            one.f_code.co_name == "<module>" and one.f_globals.get("__name__") != "__main__" for one in frames
        ):
            traceback.print_exc()
            sys.exit(LOAD_FAILURE)
        raise


def main(plan_file: str, *arguments: str) -> None:
    """Run the program as the plan says."""
    plan = json.loads(Path(plan_file).read_bytes())
    sys.path[:] = [entry for entry in sys.path if realpath(entry) != str(Path(realpath(__file__)).parent)]
    sys.pycache_prefix = str(Path(plan["scratch"], "bytecode"))
    sys.dont_write_bytecode = False
    forbid_writes(plan["project"], plan["scratch"])
    limit_memory()
    if "record" in plan:
        run_measured(list(arguments), *plan["record"])
    else:
        run_mutated(list(arguments), *plan["substitute"])


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Finds the programs that an implementation needs, and says what to install if one is missing."""

import shutil
import sys
from pathlib import Path

from ..core.errors import InputError, MissingProgram
from ..project.implementation import Implementation

_WHAT_TO_INSTALL = {
    "node": "Node.js 20 or later (`pip install nodeenv` and `nodeenv DIR` fetch one)",
    "npm": "Node.js 20 or later, with npm",
    "cmake": "CMake and a C++ compiler",
    "go": "Go",
    "cargo": "Rust, with rustup",
    "java": "a JDK, 17 or later",
    "mvn": "Maven",
    "dotnet": "the .NET SDK",
    "lua": "Lua 5.4",
    "godot": "Godot",
    "mono": "Mono",
}


def locate(program: str, implementation: Implementation) -> str:
    """The path of a program. One that is named with a folder is relative to the implementation's."""
    program = program.replace("{python}", sys.executable)
    if Path(program).name != program:
        path = implementation.working_folder / program
        if found := shutil.which(path) or shutil.which(f"{path}.exe"):
            return found
        problem = "is not executable" if path.exists() else "does not exist"
        hint = "Build it first, or put its interpreter before it in the command."
        raise InputError(f"{implementation.name} needs {program}, which {problem}", hint)
    if found := shutil.which(program, path=implementation.env.get("PATH")):
        return str(Path(found).absolute())
    wanted = _WHAT_TO_INSTALL.get(program, program)
    raise MissingProgram(
        f"{implementation.name} needs `{program}`, which is not on the PATH",
        f"Install {wanted}, or mend the command.",
    )

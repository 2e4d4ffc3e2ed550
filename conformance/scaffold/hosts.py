"""Fits a binding into its host: the Go module, .NET solution or game project that its folder lies in.

The binding can then use the rules that are there. None of the host's files is changed.
"""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr

from ..core.errors import InputError
from ..core.files import read_json, read_text, shown
from .binding import Binding
from .go_workspace import Workspace
from .repository import found_above, path_from
from .template import TEMPLATES

GODOT_PROGRAMS = ("godot", "godot4", "godot3-server")

_PROJECT_IN_SOLUTION = re.compile(r'"([^"]+\.csproj)"')
_NOT_A_PLAIN_LIBRARY = re.compile(
    r"<OutputType>\s*(Win)?Exe|Microsoft\.NET\.Test\.Sdk|-windows", re.IGNORECASE
)


def fit_into_host(binding: Binding) -> None:
    """Change a binding's files and settings to suit the project that its folder lies in."""
    if fit := _FITTINGS.get(binding.language):
        fit(binding)


def _fit_go(binding: Binding) -> None:
    if module := next(found_above(binding.folder, "go.mod"), None):
        del binding.files[binding.folder / "go.mod"]
        # Go names a program after its package's folder.
        binding.settings["command"] = [binding.path_to(binding.folder / "build" / binding.folder.name)]
        binding.settings["sources"] = [binding.path_to(module.parent)]
        binding.notes.append(f"It is a package of {shown(module)}, and can import the others.")
    # Go looks for this file beyond the repository too.
    if file := next(filter(Path.is_file, (one / "go.work" for one in binding.folder.parents)), None):
        _fit_go_workspace(binding, file, module or binding.folder / "go.mod")


def _fit_go_workspace(binding: Binding, file: Path, go_mod: Path) -> None:
    """Give a binding that the host's `go.work` does not list one of its own, since Go heeds the nearest."""
    workspace = Workspace.read(file)
    listed = go_mod.parent in workspace.modules
    if file not in found_above(binding.folder, file.name):  # Other clones will not have its modules.
        workspace = Workspace()
    others = [binding.path_to(one) for one in workspace.modules]
    binding.settings["sources"] = list(dict.fromkeys([*binding.settings["sources"], *others]))
    if not listed:
        text = binding.files.get(go_mod) or read_text(go_mod)
        binding.files[binding.folder / file.name] = workspace.joined_by(go_mod.parent, text, binding.folder)
        uses = ", and can import that one's modules" if others else ""
        binding.notes.append(f"It has a go.work of its own, since {shown(file)} does not list it{uses}.")


def _fit_dotnet(binding: Binding) -> None:
    if outer := next(filter(_is_sdk_style, found_above(binding.folder, "*.csproj")), None):
        _keep_out_of(outer, binding)
    projects = [outer] if outer else list(_libraries_of_solution(binding.folder))
    if not projects:
        return
    paths = (quoteattr(path_from(binding.folder, project)) for project in projects)
    items = "".join(f"    <ProjectReference Include={path} />\n" for path in paths)
    own = binding.folder / "Adapter.csproj"
    binding.files[own] = binding.files[own].replace(
        "</Project>", f"  <ItemGroup>\n{items}  </ItemGroup>\n</Project>"
    )
    folders = [project.parent for project in projects] + ([] if outer else [binding.folder])
    binding.settings["sources"] = [binding.path_to(folder) for folder in folders]
    binding.notes.append(f"It refers to {', '.join(map(shown, projects))}, and can use what is public there.")


def _is_sdk_style(project: Path) -> bool:
    """Whether `dotnet` can build a project, as it cannot the older kind that Unity generates."""
    return "Sdk=" in read_text(project)


def _libraries_of_solution(folder: Path) -> Iterator[Path]:
    if solution := next(found_above(folder, "*.sln", "*.slnx"), None):
        for listed in _PROJECT_IN_SOLUTION.findall(read_text(solution)):
            project = (solution.parent / listed.replace("\\", "/")).resolve()
            text = read_text(project) if project.is_file() else ""
            if '"Microsoft.NET.Sdk"' in text and not _NOT_A_PLAIN_LIBRARY.search(text):
                yield project


def _keep_out_of(project: Path, binding: Binding) -> None:
    """Exclude the binding's files from a project, which compiles every source under its folder."""
    files = quoteattr(f"{path_from(project.parent, binding.folder)}/**")
    targets = project.with_name("Directory.Build.targets")
    if any(f"Remove={files}" in read_text(one) for one in (project, targets) if one.exists()):
        return
    if targets.exists():
        raise InputError(
            f"{shown(project)} would compile the binding's files as its own",
            f"Name a folder outside {shown(project.parent)}, or first add "
            f"<ItemGroup><Compile Remove={files} /></ItemGroup> to that project.",
        )
    binding.files[targets] = read_text(TEMPLATES / "Directory.Build.targets.in").format(files=files)
    binding.notes.append(f"The new file {shown(targets)} keeps it out of that folder's project.")


def _fit_godot(binding: Binding) -> None:
    game = binding.folder
    if project := next(found_above(binding.folder, "project.godot"), None):
        game = project.parent
        del binding.files[binding.folder / "project.godot"], binding.files[binding.folder / ".gitignore"]
        binding.notes.append(f"It runs in {shown(project)}, and can load its scripts.")
    program = next(filter(shutil.which, GODOT_PROGRAMS), GODOT_PROGRAMS[0])
    script = f"res://{(binding.folder / 'main.gd').relative_to(game).as_posix()}"
    binding.settings["command"] = [program, "--headless", "--path", binding.path_to(game), "--script", script]
    binding.settings["sources"] = [binding.path_to(game)]


def _fit_unity(binding: Binding) -> None:
    for version in found_above(binding.folder, "ProjectSettings/ProjectVersion.txt"):
        if binding.folder.is_relative_to(assets := version.parents[1] / "Assets"):
            del binding.settings["build"], binding.settings["command"]
            binding.settings |= {"connect": "127.0.0.1:7777", "sources": [binding.path_to(assets)]}
            binding.notes.append(
                "It is checked in the editor: add the package com.unity.nuget.newtonsoft-json, "
                "and tick Tools > Conformance > Listen."
            )
            definitions = found_above(binding.folder, "*.asmdef", "*.asmref")
            if outer := next((one for one in definitions if one.is_relative_to(assets)), None):
                _keep_out_of_assembly(outer, binding)


def _keep_out_of_assembly(definition: Path, binding: Binding) -> None:
    """Give the binding an editor's assembly, or the `definition` above it would put it in every build."""
    fields = read_json(definition)
    key = "name" if definition.suffix == ".asmdef" else "reference"
    if not isinstance(fields, dict) or not isinstance(fields.get(key), str):
        raise InputError(f"{shown(definition)} has no {key!r}", "Mend it, or name a folder outside its own.")
    name = ".".join(("Conformance", *re.findall(r"\w+", binding.folder.name), "Editor"))
    assembly = {"name": name, "references": [fields[key]], "includePlatforms": ["Editor"]}
    own = binding.folder / "Editor" / f"{name}.asmdef"
    binding.files[own] = json.dumps(assembly, indent=4, ensure_ascii=False) + "\n"
    binding.notes.append(
        f"{shown(own)} keeps it out of your builds, and lets it use the assembly of {shown(definition)}."
    )


_FITTINGS: dict[str, Callable[[Binding], None]] = {
    "csharp": _fit_dotnet,
    "go": _fit_go,
    "godot": _fit_godot,
    "unity": _fit_unity,
}

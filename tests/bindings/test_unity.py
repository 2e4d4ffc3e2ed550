"""The parts of the Unity binding that its build for Mono does not show."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.bindings.conversation import check_capabilities
from tests.bindings.studio import HERE, add_engines, conformance, require

pytestmark = pytest.mark.bindings

MONO = Path("/usr/lib/mono/4.5")
NEWTONSOFT = Path("/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll")


def sdk_folder():
    version, _, folder = (
        subprocess.check_output(["dotnet", "--list-sdks"], text=True).splitlines()[-1].partition(" ")
    )
    return Path(folder.strip("[]"), version)


def compile_for_the_editor(binding, program, *references):
    sources = [*binding.glob("Editor/**/*.cs"), HERE / "unity_api/Editor.cs"]
    options = ["-langversion:9", "-define:UNITY_EDITOR", "-nostdlib", "-warnaserror", f"-out:{program}"]
    compiler = ["dotnet", sdk_folder() / "Roslyn/bincore/csc.dll"]
    subprocess.run([*compiler, *options, *(f"-r:{path}" for path in references), *sources], check=True)


@pytest.fixture
def binding(tmp_path):
    require("dotnet", "mono")
    conformance(tmp_path, "init", ".", "--no-sample")
    conformance(tmp_path, "new", "unity", "port")
    add_engines("tally", "unity", tmp_path / "port", "tally", "hidden")
    return tmp_path / "port"


def test_it_compiles_as_csharp_9_against_net_standard(binding):
    """The SDK carries .NET Standard 2.0, which is a subset of Unity's 2.1."""
    standard = [sdk_folder() / "ref" / name for name in ("netstandard.dll", "mscorlib.dll")]
    # Debian's Newtonsoft refers to these. Under an alias, they are out of the binding's reach.
    hidden = (f"hidden={MONO}/{name}.dll" for name in ("System", "System.Core"))
    compile_for_the_editor(binding, binding / "standard.exe", *standard, *hidden, NEWTONSOFT)


def test_an_editor_with_newtonsoft_13_listens_again_after_its_scripts_are_reloaded(binding):
    newtonsoft = shutil.copy(
        sdk_folder() / "Sdks/Microsoft.NET.Sdk/tools/net472/Newtonsoft.Json.dll", binding
    )
    names = ("mscorlib", "System", "System.Core", "System.Numerics")
    libraries = (f"{MONO}/{name}.dll" for name in names)
    compile_for_the_editor(binding, binding / "editor.exe", *libraries, newtonsoft)
    check_capabilities(["mono", "editor.exe"], binding, listens=True)

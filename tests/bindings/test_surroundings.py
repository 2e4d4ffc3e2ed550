"""Bindings in repositories that set their toolchains up in their own way, and in another locale."""

import subprocess

import pytest

from conformance.commands.init import start_project
from conformance.commands.new import add_binding
from conformance.project.implementation import Implementation
from conformance.project.project import find_project
from conformance.session.locales import OTHER_LOCALE
from conformance.transport.connection import Connection
from conformance.transport.environment import environment_of
from conformance.transport.launcher import Launcher, Timeouts
from tests.bindings.studio import replace, require

pytestmark = pytest.mark.bindings


@pytest.fixture
def root(tmp_path):
    start_project(tmp_path, sample=False)
    return tmp_path


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def built(root):
    port = find_project(root).implementation("port")
    with Launcher(Timeouts()) as launcher:
        launcher.build(port)
        with Connection(launcher, port) as connection:
            assert "rng" in connection.hello().suites
    return port


def test_go_builds_under_a_workspace_and_imports_its_modules(root):
    require("go")
    rules = {"rules/go.mod": "module rules\ngo 1.21\n", "rules/rules.go": "package rules\n"}
    write(root, {"go.work": "go 1.21\nuse ./rules\n", **rules})
    add_binding(root, "go", root / "port", "port")
    write(root, {"port/game.go": 'package main\nimport _ "rules"\n'})
    built(root)


def test_rust_builds_for_this_machine_whatever_target_the_game_has(root):
    require("cargo")
    write(root, {".cargo/config.toml": '[build]\ntarget = "wasm32-unknown-unknown"\n'})
    add_binding(root, "rust", root / "port", "port")
    # With no dependencies, this builds in a second.
    manifest = root / "port/Cargo.toml"
    manifest.write_text(manifest.read_text().partition("[dependencies]")[0])
    hello = '{"protocol": 1, "suites": ["rng"]}'
    main = f'fn main() {{ for _ in std::io::stdin().lines() {{ println!("{{}}", r#"{hello}"#); }} }}'
    write(root, {"port/src/main.rs": main})
    built(root)


def test_java_takes_on_a_locale_that_the_system_lacks(root):
    require("java")
    main = 'public static void main(String[] words) { System.out.printf("%.1f", 1.5); }'
    write(root, {"Half.java": f"class Half {{ {main} }}"})
    environment = environment_of(Implementation("port", (), root), {}, OTHER_LOCALE)
    assert subprocess.check_output(["java", "Half.java"], cwd=root, env=environment, text=True) == "1,5"


def test_csharp_takes_on_the_locale_without_the_variables_that_windows_ignores(root):
    require("dotnet")
    add_binding(root, "csharp", root / "port", "port")
    replace(root / "port/Program.cs", "Protocol.Serve", "Console.Error.Write(1.5);\nProtocol.Serve")
    port = built(root)
    environment = environment_of(port, {}, OTHER_LOCALE) | {"LANG": "C", "LC_ALL": "C"}
    done = subprocess.run(port.command, cwd=root, env=environment, input="", capture_output=True, text=True)
    assert done.stderr == "1,5"

import subprocess
import sys
from pathlib import Path

import pytest

from conformance.commands.new import add_binding
from conformance.core.errors import InputError
from conformance.project.project import find_project
from conformance.scaffold.binding import LANGUAGES

ROOT = Path(__file__).parents[2]
SETTINGS = (
    '# Ours.\ninclude = ["canonical", "rng"]\n\n[implementations.model]\ncommand = ["model"] # Ours too.'
)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/conformance.toml").write_text(SETTINGS, encoding="utf-8")
    return tmp_path / "game"


def add(root, folder, language="lua"):
    name = Path(folder).name
    add_binding(root, language, root / folder, name)
    return find_project(root).implementations[name]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(root, folder, message, language="lua"):
    before = contents(root)
    with pytest.raises(InputError, match=message):
        add(root, folder, language)
    assert contents(root) == before


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_binding_is_registered_under_its_folders_name(root, language):
    added = add(root, "ports/client", language)
    assert (added.name, added.suites, added.sources) == ("client", ("canonical", "rng"), ("ports/client",))
    assert any(word.startswith("ports/client") for word in (added.cwd, *added.command))
    assert added.optional == (language != "python")
    marked = [text for text in contents(root / "ports").values() if text and b"To add a suite" in text]
    assert len(marked) == 1


@pytest.mark.parametrize(
    ("folder", "script"),
    [
        ("../beside", "../beside/main.lua"),
        ("v1.2", "v1.2/main.lua"),
        ("it's 🎲/port", "it's 🎲/port/main.lua"),
        ("-e/port", "./-e/port/main.lua"),
    ],
)
def test_an_awkward_path_is_registered_as_it_is(root, folder, script):
    assert add(root, folder).command == ("lua", script)
    assert (root / script).is_file()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_project_file_keeps_its_comments_and_line_ends(root, encoding, line_end):
    (root / "conformance.toml").write_text(SETTINGS, encoding=encoding, newline=line_end)
    add(root, "port")
    expected = f"{SETTINGS}\n\n[implementations.port]\n".replace("\n", line_end)
    assert (root / "conformance.toml").read_bytes().startswith(expected.encode())


def test_typescript_gets_the_one_adapter_library(root):
    add(root, "port", "typescript")
    assert (root / "port/src/adapter.mjs").read_bytes() == (ROOT / "conformance/adapter.mjs").read_bytes()


@pytest.mark.parametrize("existing", ["port", "port/main.go", "port/notes.txt", "port/.gitignore"])
def test_nothing_is_overwritten(root, existing):
    (root / existing).parent.mkdir(exist_ok=True)
    (root / existing).write_text("mine")
    assert_refused(root, "port", "already exists|is a file", "go")


@pytest.mark.parametrize(
    ("folder", "message"),
    [("model", "is taken"), ("builtin", "is taken"), ("my port", "must be"), ("-port", "must be")],
)
def test_an_unusable_name_is_refused(root, folder, message):
    assert_refused(root, folder, message)


def test_an_unknown_language_is_refused(root):
    assert_refused(root, "port", "Did you mean 'go'", "golang")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (SETTINGS.replace('"canonical", ', ""), r'include = \["canonical"\]'),
        ('include = ["canonical", "rng"]\nimplementations = {a = {command = ["a"]}}', "cannot be added"),
    ],
)
def test_a_project_that_cannot_take_a_binding_is_left_alone(root, settings, message):
    (root / "conformance.toml").write_text(settings)
    assert_refused(root, "port", message)


def test_the_command_takes_its_folder_from_the_caller_and_not_the_project(root):
    command = [sys.executable, "-m", "conformance", "new", "lua", "game/port", "--project", "game"]
    subprocess.run(command, cwd=root.parent, check=True)
    assert find_project(root).implementations["port"].command == ("lua", "port/main.lua")


def test_a_binding_takes_a_name(root):
    command = [sys.executable, "-m", "conformance", "new", "lua", "my port", "--name", "client"]
    subprocess.run(command, cwd=root, check=True)
    assert find_project(root).implementations["client"].command == ("lua", "my port/main.lua")


def test_only_the_first_implementation_becomes_the_reference(root):
    (root / "conformance.toml").write_text('include = ["canonical", "rng"]')
    add(root, "first")
    add(root, "second")
    assert find_project(root).reference == "first"


def test_the_go_implementation_is_the_generated_binding_with_one_suite_added(root):
    add(root, "port", "go")
    generated, ours = (
        {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir() if path.is_file()}
        for folder in (root / "port", ROOT / "impl_go")
    )
    del ours["ashdeck.go"]
    ours["main.go"] = ours["main.go"].replace('\t"ashdeck":   ashdeckEngine,\n', "")
    assert ours == generated

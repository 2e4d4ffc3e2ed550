"""`conformance init --gymnasium`, as its user runs it."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError
from pathlib import Path

import pytest
import yaml

from conformance.commands.init import start_gymnasium_project
from conformance.core.errors import InputError
from tests.bindings.studio import ROOT, certify, conformance, replace

HERE = Path(__file__).parent
SMALL_COUNTS = "[fuzz]\ncases = 30\n[vectors]\ngenerated = 8\nsearch = 1000\n"


@pytest.fixture
def studio(tmp_path, monkeypatch):
    """The current folder, which holds a module of environments."""
    (tmp_path / ".git").mkdir()
    shutil.copy(HERE / "studio_games.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def recorded_states(project, suite):
    """Run `vectors` with small counts, and give every state's changes."""
    with (project / "spec" / suite / "suite.toml").open("a") as settings:
        settings.write(SMALL_COUNTS)
    conformance(project, "vectors")
    vectors = json.loads((project / "vectors" / suite / "generated.json").read_bytes())["vectors"]
    return [changes for vector in vectors for changes in vector.get("changes", ())]


@pytest.mark.e2e
@pytest.mark.parametrize(
    ("environment_id", "suite"),
    [
        ("CartPole-v1", "cart-pole"),
        ("studio_games:Mirror-v0", "mirror"),
        ("Taxi", "taxi"),
        ("Blackjack-v1", "blackjack"),
        ("CliffWalking", "cliff-walking"),
        ("Pendulum-v1", "pendulum"),
        ("studio_games:studio/Stairs-v0", "stairs"),
    ],
)
def test_vectors_can_be_recorded_at_once(studio, environment_id, suite):
    start_gymnasium_project(studio / "ports", environment_id)
    assert any(
        path.startswith("/observation") for one in recorded_states(studio / "ports", suite) for path in one
    )


@pytest.mark.e2e
def test_a_port_can_be_added_and_certified(studio):
    assert "conformance vectors" in conformance(studio, "init", "lake", "--gymnasium", "FrozenLake-v1")
    project, port = studio / "lake", studio / "lake/port"
    assert any(changes.get("/terminated") for changes in recorded_states(project, "frozen-lake"))
    conformance(project, "new", "python", "port")
    shutil.copy(ROOT / "impl_python/pyrandom/numpy.py", port / "numpy_generator.py")
    shutil.copy(HERE / "frozen_lake.py", port)
    replace(port / "main.py", "serve({", 'import frozen_lake\nserve({"frozen-lake": frozen_lake, ')
    replace(project / "conformance.toml", 'suites = ["canonical", "rng"]', 'suites = ["frozen-lake"]')
    assert certify(project, "port", "--jobs", "1") == {"frozen-lake": "passed"}


def test_a_module_in_the_project_is_found_and_the_id_gets_its_version(studio):
    start_gymnasium_project(studio, "studio_games:Rng")
    assert '"rng-env": engine_for("studio_games:Rng-v0")' in (studio / "reference/main.py").read_text()
    assert 'env = { PYTHONPATH = "." }' in (studio / "conformance.toml").read_text()
    assert "studio_games" not in sys.modules
    steps = yaml.safe_load((studio / ".github/workflows/conformance.yml").read_text())["jobs"]["certify"][
        "steps"
    ]
    commands = [step.get("run") for step in steps]
    installing = commands.index("python -m pip install -r reference/requirements.txt")
    assert commands[installing + 1] == "conformance vectors --check"


@pytest.mark.parametrize(
    ("environment_id", "message"),
    [
        ("FrozenLak-v1", "(?s)Did you mean: `FrozenLake`.*name that module"),
        ("absent:Maze-v0", "No module named 'absent'"),
        ("studio_games:Queue-v0", r"Queue-v0: action_space\['orders'\] is a Sequence space"),
        ("studio_games:Live-v0", "registered as nondeterministic"),
        ("quitting:Maze-v0", "(?s)ended with status 1.*no licence"),
    ],
)
def test_an_environment_that_cannot_serve_is_explained_and_nothing_is_written(
    studio, environment_id, message
):
    (studio / "quitting.py").write_text("raise SystemExit('no licence')")
    with pytest.raises(InputError, match=message):
        start_gymnasium_project(studio / "ports", environment_id)
    assert not (studio / "ports").exists()


def test_without_gymnasium_the_extra_is_named(studio, monkeypatch):
    def version(package):
        raise PackageNotFoundError(package)

    monkeypatch.setattr("conformance.scaffold.gymnasium.project.version", version)
    with pytest.raises(InputError, match="Install the extra `gymnasium`"):
        start_gymnasium_project(studio / "ports", "CartPole-v1")


def test_the_command_imports_gymnasium_only_in_its_probe():
    program = "import sys, conformance.cli.init; print({'gymnasium', 'numpy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_project_that_is_there_is_left_alone(studio):
    (studio / "conformance.toml").write_text("mine")
    with pytest.raises(InputError, match=r"conformance\.toml already exists"):
        start_gymnasium_project(studio, "CartPole-v1")
    assert (studio / "conformance.toml").read_text() == "mine"
    assert not (studio / "spec").exists()

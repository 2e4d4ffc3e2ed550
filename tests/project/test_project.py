import subprocess
import sys

import pytest

import conformance
from conformance.core.schemas import load_schema

STATE = "spec/climb/state.schema.json"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("conformance.toml", '"model"', '"model', "line 1"),
        ("conformance.toml", '"model"', '"modle"', "Did you mean 'model'?"),
        ("conformance.toml", '"port.py"]', '"port.py"]\nsuite = []', "did you mean 'suites'?"),
        ("conformance.toml", '"port.py"]', '"port.py"]\nsuites = ["clim"]', "Did you mean 'climb'?"),
        ("conformance.toml", '["{python}", "-S", "port.py"]', '"node a.js"', "/implementations/port/command"),
        ("spec/climb/suite.toml", "cases = 48", "cases = 0", "at /fuzz/cases"),
        (STATE, '"integer"', '"int"', "at /properties/rng/type"),
        (STATE, '"type": "integer"', '"$ref": "#/$defs/gone"', "'#/$defs/gone' does not resolve"),
        (STATE, '"type": "integer"', '"$ref": "gone.schema.json"', "cannot be read"),
        (STATE, '"type": "integer"', '"$ref": "http://127.0.0.1:1/a.json"', "nothing is ever fetched"),
    ],
)
def test_a_broken_project_names_the_file_and_the_place(toy, file, old, new, message):
    toy.edit(file, old, new)
    error = toy.refusal("certify")
    assert file.rpartition("/")[2] in error
    assert message in error


@pytest.mark.parametrize(
    ("arguments", "nearest"),
    [
        (["certify", "--suite", "clmb"], "climb"),
        (["certify", "--impl", "Port"], "port"),
        (["certfy"], "certify"),
    ],
)
def test_a_mistyped_name_suggests_the_nearest(toy, arguments, nearest):
    assert f"Did you mean {nearest!r}?" in toy.refusal(*arguments)


def test_the_project_is_found_from_a_folder_inside_it(toy, monkeypatch):
    monkeypatch.chdir(toy.root / "spec" / "climb")
    assert toy.run("vectors", "--check").status == 0


def test_a_dollar_in_a_pattern_does_not_match_before_a_line_feed(toy):
    toy.write(
        "word.json", {"$schema": "https://json-schema.org/draft/2020-12/schema", "pattern": "^[e$]\\d?$"}
    )
    schema = load_schema(toy.root / toy.write("s.json", {"items": {"$ref": "word.json"}}))
    assert schema.admits(["e", "$1"])
    assert not schema.admits(["e\n"])
    assert not schema.admits(["e١"])


def test_help_imports_nothing_slow():
    code = "import sys, conformance.cli; print({'jsonschema', 'hypothesis', 'deepdiff'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_python_api(toy):
    assert all(getattr(conformance, name) for name in conformance.__all__)
    assert conformance.certify(toy.root).ok
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    [failure] = conformance.fuzz(cases=100, seed=0).failures
    assert (failure.implementation, failure.case.commands) == ("port", ["reset"])
    with pytest.raises(conformance.InputError, match="list of names"):
        conformance.certify(suites="climb")


def test_an_implementation_is_built_and_started_in_its_folder_with_its_variables(toy):
    toy.edit(
        "port.py", "import sys", "import os, sys\nassert open('built').read() == os.environ['EDITION'] == '2'"
    )
    toy.write("server/main.py", (toy.root / "port.py").read_text(encoding="utf-8"))
    build = "import os; open('built', 'w').write(os.environ['EDITION'])"
    toy.edit("conformance.toml", '"port.py"]', f'"main.py"]\nbuild = ["{{python}}", "-c", "{build}"]\n')
    toy.append("conformance.toml", 'env = {EDITION = 2}\ncwd = "servre"')
    assert "port needs the folder servre" in toy.refusal("certify")
    toy.edit("conformance.toml", "servre", "server")
    replay = ("replay", toy.case(["roll"]), "--impl", "port")
    assert "FileNotFoundError" in toy.run(*replay, "--no-build").out
    assert toy.run(*replay).status == 0

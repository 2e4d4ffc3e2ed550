"""What makes an implementation another one, so that a campaign cannot go on across the change."""

import pytest

from conformance.project.identity import implementation_hashes
from conformance.project.project import find_project


def is_noticed(toy, file):
    def hashed(text):
        toy.write(file, text)
        return implementation_hashes(find_project().implementations)["port"]

    return hashed("1") != hashed("2")


@pytest.mark.parametrize(
    ("file", "noticed"),
    [
        ("rules/combat.py", True),
        ("data/units.json", True),
        ("report.json", False),
        ("node_modules/a/index.js", False),
        (".conformance/cache.py", False),
    ],
)
def test_without_sources_it_is_all_the_code_and_the_data_that_the_code_names(toy, file, noticed):
    toy.append("port.py", "TABLE = 'data/units.json'\n")
    assert is_noticed(toy, file) == noticed


@pytest.mark.parametrize(
    ("file", "noticed"),
    [
        ("port/src/bin/adapter.rs", True),
        ("port/levels.dat", True),
        ("port/bin/adapter.dll", False),
        ("port/target/generated.rs", False),
        ("other.py", False),
    ],
)
def test_with_sources_it_is_those_without_what_a_build_made(toy, file, noticed):
    toy.append("conformance.toml", 'sources = ["port"]\n')
    toy.write("port/target/CACHEDIR.TAG", "")
    assert is_noticed(toy, file) == noticed


def test_a_campaign_is_not_resumed_after_an_edit_to_a_file_that_the_adapter_imports(toy):
    toy.write("rules.py", "BONUS = 0\n")
    toy.edit("port.py", "import json\n", "import json\nimport rules\n")
    assert toy.run("fuzz", "--jobs", 1, "--cases", 20, "--json", "first.json").status == 0
    toy.write("rules.py", "BONUS = 1\n")
    assert "differ in their implementations" in toy.refusal("fuzz", "--jobs", 1, "--resume", "first.json")

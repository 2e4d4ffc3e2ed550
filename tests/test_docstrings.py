"""The examples in the harness's docstrings give what they say."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "conformance").rglob("*.py"))
    if re.search(rb"(?m)^ +>>> ", path.read_bytes()) and "templates" not in path.parts
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_in_docstrings_hold(module):
    result = doctest.testmod(import_module(module))
    assert result.attempted
    assert not result.failed

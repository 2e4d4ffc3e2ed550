"""`mutate` on a reference whose Python is not the harness's."""

from conformance.commands.mutate.operators import mutants_of

# Stands in for a Python that has a statement which today's lack.
NEWER_PYTHON = """\
import ast, importlib.machinery
parse = ast.parse
ast.parse = lambda source, path: parse(source.replace(b"constant ", b""), path)
loader = importlib.machinery.SourceFileLoader
loader.source_to_code = lambda self, source, path, *_: compile(ast.parse(source, path), path, "exec")
import rules
"""


def test_syntax_that_the_harness_cannot_read_is_named_and_can_be_left_out(toy):
    toy.write("rules.py", "\nconstant FLOOR = 0\n")
    toy.edit("model.py", "import json\n", f"import json\n{NEWER_PYTHON}")
    toy.edit("conformance.toml", '"-S", "model.py"', '"model.py"')
    mutate = ("mutate", "--sample", 1, "--jobs", 1)
    assert "rules.py: line 2: the harness's Python" in toy.refusal(*mutate)
    assert toy.report(*mutate, "--exclude", "rules.py").report["mutants"] == 1


def test_a_mutant_keeps_the_spelling_of_f_strings_for_an_older_python(tmp_path):
    spellings = ["""f"é{hand['suit']:>{width}}\"""", """(f'{hand["rank"]}'\n    'é')"""]
    (tmp_path / "engine.py").write_text(f"name = {spellings[0]}\nrank = {spellings[1]}\nhp = 0\n", "utf-8")
    source = mutants_of(tmp_path / "engine.py")[-1].source()
    assert source.startswith(f"name = {spellings[0]}\nrank = {spellings[1]}\nhp = ")

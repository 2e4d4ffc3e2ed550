import datetime
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from impl_python.tools.formulas import main

ROOT = Path(__file__).parents[3]
LINES = "攻击 = 力量 * 1.5\nHP = (攻击 + 10) / 2\n"
CSV = "name,formula\n攻击,力量*1.5\nHP,(攻击+10)/2\n"
VALUES = {"攻击": "4.5", "力量": "3", "HP": "7.25"}


@pytest.fixture
def tool(tmp_path, capsys):
    """Runs the tool on a file of this content: text, bytes, or a workbook's rows by worksheet."""

    def run(name, content, *options):
        path = tmp_path / name
        if isinstance(content, dict):
            workbook = openpyxl.Workbook()
            for title, rows in content.items():
                worksheet = workbook.create_sheet(title)
                for row in rows:
                    worksheet.append(row)
            workbook.save(path)
        elif content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return main([str(path), *options]), *capsys.readouterr()

    return run


def test_a_workbook_without_openpyxl_names_the_extra(tool, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    status, out, error = tool("hero.xlsx", b"PK\x03\x04")
    assert (status, out) == (2, "")
    assert "the extra `xlsx`" in error


SAVED = {
    "lines.txt": LINES,
    "notepad.txt": "\ufeff# 属性\r\n\r\n" + LINES.replace("\n", "\r\n"),
    "wide.txt": "攻击\u3000＝\xa0力量×１．５\rＨＰ＝（攻击−−10）÷2",
    "clean.csv": CSV,
    "excel.csv": '\ufeff角色表,\r\n,\r\n Name ,FORMULA\r\n攻击,"=力量*1.5"\r\n,\r\nHP,"\'=(攻击+10)\n/2"\r\n',
    "semicolons.csv": "name;formula\n攻击;力量*1,5\nHP;(攻击+10)/2\n",
    "hinted.csv": "sep=;\n攻击;力量*1.5\nHP;(攻击+10)/2\n",
    "columns.csv": "备注,公式,名称\n甲,力量*1.5,攻击\n乙,,\n,,力量\n,(攻击+10)/2,HP\n",
    "headless.csv": "Hero\n攻击;力量*1,5\nHP;(攻击+10,0)/2\n",
    "one-column.csv": LINES,
    "unicode.txt": CSV.replace(",", "\t").encode("utf-16"),
    "unmarked.txt": LINES.encode("utf-16-be"),
    "gbk.csv": CSV.encode("gbk"),
    "book.xlsx": {
        "Notes": [["Read me"]],
        "Hero": [
            ["角色表"],
            [],
            [None, "name", "formula", "changed"],
            [None, "攻击", "=力量*1.5", datetime.date(2026, 1, 2)],
            [None, "HP", "（攻击＋10）／2"],
        ],
    },
}


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(tool, name):
    status, out, _ = tool(name, SAVED[name], "--set", "力量＝3", "--json", "-")
    assert (status, json.loads(out)) == (0, VALUES)


def test_an_ambiguous_encoding_is_asked_for(tool):
    content = "攻擊 = 力量 * 2".encode("big5")
    assert tool("a.txt", content, "--encoding", "big5")[:2] == (0, "攻擊 = 0\n力量 = 0\n")
    assert tool("a.txt", content, "--set", "力量=1")[:2] == (0, "攻擊 = 2\n力量 = 1\n")
    status, out, err = tool("a.txt", "力量 = 2".encode("gbk"))
    assert (status, out) == (2, "")
    assert "--encoding gbk (力量), --encoding big5 (薯講)" in err


def test_numeric_cells_keep_their_digits(tool):
    book = {"A": [["a", 0.1], ["b", -3], ["c", 1e-4]], "B": [["d", 1]]}
    assert tool("a.xlsx", book, "--worksheet", "A")[1] == "a = 0.1\nb = -3\nc = 0.0001\n"


REFUSED = [
    ("a.txt", "a = 1\n\n力量 = 1e3\n", [], "row 3, column 7: expected an operator, found 'e3' [syntax]"),
    ("a.txt", "力量 = 1e3\n", [], "\n  力量 = 1e3\n          ^\n"),
    ("a.txt", "z=1\nt=a\na=b\nb=a\n", [], "row 3: cycle a → b → a"),
    ("a.txt", "hp 100\na = 1\n", [], "row 1, column 4: expected '='"),
    ("a.txt", "a = \x1b[2J\n", [], "\n  a = \\x1b[2J\n"),
    ("a.txt", "\n", [], "no formulas"),
    ("missing.txt", None, [], "No such file"),
    ("a.csv", "Title\n\nname,formula\na,1\n\na,2\n", [], "row 6: a is already defined in row 4"),
    ("a.csv", "name,formula\na,b*1,5\n", [], "row 2 has more cells than the header"),
    ("a.csv", "a,b*1,5\n", [], "row 1 has more than two columns"),
    ("a.csv", "a,1\nname,formula\nz,a\n", [], "row 1 looks like a formula but is above the header"),
    ("a.csv", "a b*2\nz,a\n", [], "row 1, column 3: expected '='"),
    ("a.csv", 'name,formula,note\na,b,"open\nb,2,\n', [], "is a quotation mark unmatched?"),
    ("a.txt", "e\u0301 = 1", [], "U+0301 COMBINING ACUTE ACCENT"),
    ("a.csv", "name,formula\n,b*2\n", [], "row 2, column 2: expected a name"),
    ("a.csv", "name;formula\na;1,000\n", [], "1,000 is ambiguous: write 1.000 or 1000"),
    ("a.csv", "name,formula,formula\na,1,2\n", [], "more than one column"),
    ("a.csv", "a,1\n" * 20_001, [], "more than 20000 rows"),
    ("a.txt", " " * (8 << 20) + "\n", [], "larger than 8 MiB"),
    ("a.txt", b"a = \xff +", [], "give --encoding"),
    ("a.txt", b"a = \xff", ["--encoding", "utf-8"], "not valid utf-8"),
    ("a.txt", "a = 1", ["--encoding", "hex"], "not a known text encoding"),
    ("a.xls", b"\xd0\xcf\x11\xe0", [], "save it as plain xlsx"),
    ("a.xlsx", b"PK\x03\x04 cut short", [], "not a readable xlsx"),
    ("a.xlsx", {"A": [["a", 1], ["b", "=B1*2"]]}, [], "row 2: B1 is the address of a cell"),
    ("a.xlsx", {"A": [["a", datetime.date(2026, 1, 2)]]}, [], "format it as text"),
    ("a.xlsx", {"A": [["a", 1]], "B": [["b", 1]]}, [], "--worksheet: ['A', 'B']"),
    ("a.xlsx", {"A": [["a", 1]]}, ["--worksheet", "B"], "no worksheet 'B'"),
    ("a.txt", "a = b", ["--set", "a=1"], "a is computed"),
    ("a.txt", "a = b", ["--set", "c=1"], "no name 'c'"),
    ("a.txt", "a = b", ["--set", "b=0.00001"], "more than the 4 decimals"),
    ("a.txt", "a = b", ["--layered", "b", "--set", "b=1"], "its base is 基础b"),
    ("a.txt", "a = b", ["--layered", "a"], "--layered a: a is already defined in row 1"),
    ("a.txt", "a = b", ["--explain", "c"], "no name 'c'"),
]


@pytest.mark.parametrize(("name", "content", "options", "message"), REFUSED, ids=range(len(REFUSED)))
def test_bad_input_is_refused_with_its_cause(tool, name, content, options, message):
    status, out, err = tool(name, content, *options)
    assert (status, out) == (2, "")
    assert message in err


def test_a_workbook_that_unpacks_too_far_is_refused(tool, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(33 << 20))
    assert "unpacks to more than 32 MiB" in tool("a.xlsx", None)[2]


def test_the_sheet_is_never_overwritten(tool, tmp_path):
    assert tool("a.txt", LINES, "--json", str(tmp_path / "a.txt"))[0] == 2
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == LINES


def test_one_output_never_overwrites_the_other(tool, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        tool("a.txt", LINES, "--json", str(tmp_path / "out"), "--export", f"{tmp_path}/./out")
    assert "name the same file" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_failed_write_names_its_file(tool):
    status, _, err = tool("a.txt", LINES, "--json", "/dev/full")
    assert (status, err.partition(":")[0]) == (2, "/dev/full")


def test_values_are_exact_decimals_or_error_values(tool):
    out = tool("a.txt", "__proto__ = 0.1\nb = 1 / 0", "--mode", "binary32", "--json", "-")[1]
    assert json.loads(out) == {"__proto__": "0.100000001490116119384765625", "b": "div0"}


def test_an_export_is_a_config(tool):
    out = tool("a.csv", CSV, "--layered", "力量", "--export", "-")[1]
    formulas = ["攻击 = 力量*1.5", "HP = (攻击+10)/2"]
    assert json.loads(out) == {"mode": "fixed", "formulas": formulas, "layered": ["力量"]}


def test_a_long_chain_of_diamonds_is_explained_once(tool):
    chain = "\n".join(f"n{i} = n{i + 1} + 0 * n{i + 2}" for i in range(4000))
    lines = tool("a.txt", chain, "--set", "n4000=7", "--explain", "n0")[1].splitlines()
    assert len(lines) == 8001
    assert (lines[0], lines[-1]) == ("n0 = 7  [n1 + 0 * n2]", "  n2 = 7  [see above]")


def test_the_manuals_example_is_what_the_tool_prints(tmp_path):
    blocks = (ROOT / "docs/games/formulas.md").read_text(encoding="utf-8").split("```")
    sheet = tmp_path / "hero.csv"
    sheet.write_text(blocks[1].removeprefix("csv\n"), encoding="utf-8")
    for session in blocks[3].split("$ python ")[1:]:
        command, _, expected = session.partition("\n")
        arguments = [str(sheet) if word == sheet.name else word for word in command.split()]
        out = subprocess.check_output([sys.executable, *arguments], cwd=ROOT, encoding="utf-8")
        assert out.strip() == expected.strip()

"""A report says what it proves, alike in each rendering."""

import re
from html import unescape

import pytest

from conformance.core.reach import Finds
from conformance.render.claims import discoveries


@pytest.fixture
def said(toy):
    """What a command says in the terminal, the Markdown summary and the page, without their markup."""

    def texts(*arguments):
        run = toy.run(*arguments, "--html", "out.html", "--markdown", "out.md", "--badge", "out.svg")
        assert run.status == 0, run.err
        page, summary = ((toy.root / name).read_text("utf-8") for name in ("out.html", "out.md"))
        page = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)
        return run.out, summary.replace("\\", ""), " ".join(unescape(page).split())

    return texts


def test_a_pass_names_the_reference_the_checks_and_what_was_ignored(toy, said):
    toy.edit("port.py", '["restore"]', "[]")
    toy.write(
        "spec/climb/suite.toml", 'ignore = ["/ms"]\n' + (toy.root / "spec/climb/suite.toml").read_text()
    )
    toy.run("vectors")
    terminal, summary, page = texts = said("certify", "--verbose", "--junit", "out.xml")
    for text in texts:
        assert "port was compared with the reference, model, on climb." in text
        assert re.search(r"[Rr]ollback.*? cases,? not for port", text)
        assert "climb: ignored /ms." in text
        assert "The search met" in text
    assert "Not run: invariants." in terminal
    assert "Not run: invariants." in summary
    assert "invariants.py. not run" in page
    proof = "compared with the reference, model; vectors, repeatability, generated games; ignored /ms<"
    assert proof in (toy.root / "out.xml").read_text("utf-8")


def test_the_discoveries_of_a_search_that_a_failure_cut_short_are_left_out(toy):
    toy.edit("port.py", 'command["add"]', '1 + command["add"]')
    run = toy.run("fuzz", "--seed", 0, "--cases", 64, "--verbose", "--html", "out.html")
    assert "FAILED (64 run)" in run.out
    assert "The search met" not in run.out + (toy.root / "out.html").read_text("utf-8")


def test_the_reference_alone_does_not_look_like_a_comparison(toy, said):
    for text in said("certify", "--impl", "model"):
        assert "Passed, with the reference alone" in text
    assert "reference alone" in (toy.root / "out.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("seed", "subject", "heading"),
    [
        (1, [], "Replayed alone"),
        (0, [], "Refused with invalid_seed"),
        (0, ["--impl", "port"], "Refused by both with invalid_seed"),
    ],
)
def test_a_replay_that_was_refused_or_ran_alone_is_no_pass(toy, said, seed, subject, heading):
    for text in said("replay", toy.case([], seed=seed), *subject):
        assert heading in text
        assert "Passed" not in text


def test_a_passing_diff_names_both_logs_and_what_it_ignored(toy, said):
    logs = toy.write("server.jsonl", '{"x":1,"ms":3}\n'), toy.write("client.jsonl", '{"x":1,"ms":4}\n')
    for text in said("diff", *logs, "--ignore", "ms"):
        assert "server.jsonl and client.jsonl" in text
        assert "ignored /ms" in text


def test_discoveries_are_given_as_measured_with_no_forecast():
    finds = Finds(1000, {"door": 10, "key": 900})
    assert discoveries(finds) == "The search met 2 new situations in 1,000 cases, the last by case 900."
    assert discoveries(Finds(1000)) == "The search met 0 new situations in 1,000 cases."

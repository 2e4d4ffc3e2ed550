from dataclasses import replace

from markdown_it import MarkdownIt

from conformance.render.markdown import render


def test_the_summary_has_the_verdict_the_table_and_the_failure(failing):
    lines = render(failing).splitlines()
    assert lines[:10] == [
        "## conformance certify: 1 failure",
        "",
        "1,200 cases (14 refused), 24,310 commands, seed 7.",
        "",
        "| Suite | python | port | go |",
        "| --- | --- | --- | --- |",
        "| dice | passed, 1,200 cases | **failed**, 1,200 cases | skipped, go is not installed |",
        "| cards |  | not offered |  |",
        "",
        r"### port, dice: diverges at step 2\: /hp",
    ]
    assert lines[-2:] == ["  reproduce: conformance replay dice-3f9a1c.json --impl port", "```"]


def test_only_the_first_failures_are_spelled_out(failing, failure):
    text = render(replace(failing, failures=(failure,) * 23))
    assert text.count("### ") == 20
    assert "3 more failures" in text


def test_text_stays_text(awkward):
    notes = ("- item", "1. item", "    code", "---", "a\\|b", "![x](y)", "~~gone~~")
    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(render(replace(awkward, notes=awkward.notes + notes)).encode().decode())
    opened = [token.tag for token in tokens if token.type != "inline" and token.nesting >= 0]
    table = ["table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td"]
    assert opened == ["h2", "p", "p", *table, *["p"] * 8, "h3", "code"]
    inline = [child for token in tokens for child in token.children or ()]
    assert [child.type for child in inline if child.type != "text"] == ["strong_open", "strong_close"] * 2
    assert {note.strip() for note in notes} <= {child.content for child in inline}

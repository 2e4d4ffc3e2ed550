import json
import shlex
from collections import Counter
from dataclasses import replace

from conformance.core.differences import differences
from conformance.core.reach import Finds, Reach
from conformance.core.report import Report
from conformance.core.values import Difference

UNITS = [{"id": number, "hp": 10} for number in range(1, 201)]


def test_the_differing_fields_come_first_and_in_the_heading(show, failing):
    page = show(failing)
    assert page.locator("h1").inner_text() == "port diverges at step 2: /hp"
    assert page.title() == "conformance certify: port diverges at step 2: /hp"
    page.get_by_text("Copy", exact=True).click()
    assert page.evaluate("String(getSelection())") == failing.failures[0].reproduce
    text = page.locator("main").inner_text()
    order = ["seed 7", "-4\t-3", "Truncating division", "Use floor division.", "not offered"]
    assert sorted(order, key=text.index) == order


def test_a_missing_unit_is_one_row_and_leaves_the_winner_in_view(show, failure):
    theirs = [{**unit, "hp": 0} for unit in UNITS if unit["id"] != 96]
    places = differences({"units": UNITS, "winner": 1}, {"units": theirs, "winner": 2})
    page = show(Report("certify", failures=(replace(failure, differences=places, frames=()),) * 2))
    shown = page.locator("#failure-1 .differences tbody tr:visible").all_inner_texts()
    assert len(shown) == 8
    assert [row for row in shown if "unit 96 is missing" in row or "/winner" in row] == shown[-2:]
    assert page.locator("h1").inner_text() == "2 failures, in /units/*/hp"


def test_it_fits_a_phone_and_follows_dark_mode(show, failing):
    page = show(failing)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for scheme, colour in [("light", "rgb(246, 247, 249)"), ("dark", "rgb(14, 17, 22)")]:
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour


def test_text_stays_text(show, rows, awkward):
    page = show(awkward)
    assert rows(page)[0][0].startswith("/<~1script><img src=x>")
    assert (page.locator("img").count(), page.locator("script:not([type$=json])").count()) == (0, 1)
    assert page.locator("pre").inner_text() == (
        '</script><img src=x>"&amp;]]>|```\n# [a](b) *c* ' + r"\u0000\u001b[31m\u202e\ud800\uffff"
    )


def test_the_part_of_a_digest_that_differs_is_marked(show, failure):
    places = (Difference("", "a=1.5;b", "a=1,5;b"),)
    digests = replace(failure, aspect="digest", differences=places, frames=())
    assert show(Report("certify", failures=(digests,))).locator("mark").all_inner_texts() == [".", ","]


def test_a_case_is_shown_and_downloaded_whole(show, failure):
    case = replace(failure.case, config={"map": "#" * 5000 + "é", "salt": 2**63 + 1})
    page = show(Report("certify", failures=(replace(failure, case=case),)))
    page.get_by_text("The case: seed 1, 2 commands").click()
    assert case.config["map"] in page.locator(".failure").inner_text()
    with page.expect_download() as download:
        page.get_by_text("Download the case").click()
    assert json.loads(download.value.path().read_bytes()) == case.to_json()


def test_the_copied_command_works_wherever_the_page_was_saved(show, toy, tmp_path):
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    toy.run("replay", toy.case(["reset"]), "--impl", "port", "--html", "report.html")
    (toy.root / "case.json").unlink()
    page = show((toy.root / "report.html").rename(tmp_path / "it's $HOME (1).html"))
    words = shlex.split(page.locator(".reproduce code").inner_text())
    assert "diverges at step 1" in toy.run(*words[1:]).out


def test_reach_is_drawn(show, passing):
    reach = Reach(
        Counter(move=100, attack=400),
        Counter(move=75),
        goals=Counter(won=0, lost=4),
        required=frozenset({"won"}),
        lengths=Counter({2: 10, 8: 5}),
        finds=Finds(100, {"a": 10, "b": 10, "c": 10, "d": 50}),
    )
    page = show(replace(passing, reach={"dice": reach}))

    def bars(title):
        drawn = page.locator("figure", has_text=title).locator("tr")
        return [
            (*row.inner_text().split("\t")[::2], row.locator("rect").get_attribute("width"))
            for row in drawn.all()
        ]

    def words(title):
        return [tuple(part.strip() for part in bar) for bar in bars(title)]

    assert words("by kind") == [("attack", "0 of 400", "0.0%"), ("move", "75 of 100", "75.0%")]
    assert words("by length") == [
        ("2 to 3", "10", "100.0%"),
        ("4 to 7", "0", "0.0%"),
        ("8 to 15", "5", "50.0%"),
    ]
    assert words("each goal") == [("lost", "4", "100.0%"), ("won (required)", "0", "0.0%")]
    assert page.locator(".alarming th").all_inner_texts() == ["attack", "won (required)"]
    assert (
        "The search met 4 new situations in 100 cases, the last by case 50."
        in page.locator("main").inner_text()
    )
    assert "level" not in page.locator("main").inner_text()
    corners = page.locator("polyline").get_attribute("points")
    assert corners == "0.0,100.0 10.0,100.0 10.0,25.0 50.0,25.0 50.0,0.0 100.0,0.0"

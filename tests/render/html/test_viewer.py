import json
import re
from dataclasses import replace
from random import Random
from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from conformance.core import history
from conformance.core.differences import differences
from conformance.core.equality import Rules
from conformance.core.failure import Frame
from conformance.core.report import Report
from conformance.core.values import same
from conformance.render import html

pytestmark = pytest.mark.browsers


def army(step, *, dead=()):
    units = [{"id": number, "hp": 1000 - step * (number == 114)} for number in range(1, 201)]
    return {"units": [unit for unit in units if unit["id"] not in dead], "winner": 0}


def at_step(page, step):
    expect(page.locator(".caption b")).to_have_text(f"Step {step}")


def test_a_failure_opens_at_its_step_and_steps_by_keyboard_and_mouse(show, rows, failing):
    page = show(failing)
    assert rows(page) == [["/hp •", "-4", "-3"], ["/turn •", "1", "1"], ["/hand", "[1,2]", "[1,2]"]]
    assert rows(page, ".differs") == [["/hp •", "-4", "-3"]]
    assert page.locator(".fields thead").inner_text().split() == ["Field", "python", "port"]
    for key, step in [("ArrowLeft", 1), ("Home", 0), ("ArrowLeft", 0), ("End", 2), ("ArrowRight", 2)]:
        page.keyboard.press(key)
        at_step(page, step)
    page.get_by_label("Previous step").click()
    page.get_by_label("Only changes").check()
    assert rows(page) == [["/hp •", "-7", "-7"]]
    page.locator(".steps button").last.click()
    expect(page.locator(".caption")).to_have_text('Step 2 "halve"')
    page.keyboard.press("Home")
    at_step(page, 0)


def test_values_are_told_apart_by_type_absence_digits_and_what_cannot_be_seen(show, rows, failed):
    ours = {"a": True, "b": None, "c": 3.0, "d": [], "e": 2**63, "f": "xy", "g": "\xe9"}
    theirs = {"a": 1, "c": 3, "d": {}, "e": 2**63 + 1, "f": "x\u200by", "g": "e\u0301", "__proto__": 1}
    assert rows(show(failed(Frame(2, "x", ours, theirs))), ".differs") == [
        ["/a", "true", "1"],
        ["/b", "null", "(absent)"],
        ["/d", "[]", "{}"],
        ["/e", "9223372036854775808", "9223372036854775809"],
        ["/f", '"xy"', r'"x\u200by"'],
        ["/g", ANY, ANY],
        ["/__proto__", "(absent)", "1"],
    ]


def test_lists_are_lined_up_and_ignored_fields_are_not_red(show, rows, failed):
    ours, theirs = army(0) | {"ms": 16}, army(1, dead=[96]) | {"ms": 17, "winner": 2}
    page = show(
        failed(
            Frame(0, expected=ours | {"ms": 1}, actual=ours),
            Frame(1, "x", ours, theirs),
            rules=Rules(ignore=("/ms",)),
        )
    )
    assert rows(page, ".differs") == [
        ["/units/95 • unit 96 is missing", '{"id":96,"hp":1000}', "(absent)"],
        ["/winner •", "0", "2"],
        ["/units/113/hp • hp of unit 114", "1000", "999"],
    ]
    assert rows(page, ".allowed") == [["/ms • allowed to differ", "16", "17"]]
    page.keyboard.press("ArrowLeft")
    assert rows(page, ":is(.differs, .allowed)") == [["/ms allowed to differ", "1", "16"]]


def test_a_removal_is_a_change_and_what_only_shifts_is_not(show, rows):
    frames = Frame(0, expected=army(0) | {"boss": 1}), Frame(1, "x", army(0, dead=[96]))
    page = show(Report("replay", frames=frames, commands=1), "#step=1")
    page.get_by_label("Only changes").check()
    assert rows(page) == [
        ["/units/95 • unit 96, removed at this step", '{"id":96,"hp":1000}'],
        ["/boss • removed at this step", "1"],
    ]


def test_a_field_is_found_followed_by_its_id_and_sent_as_a_link(show, rows, failed):
    def frame(step):
        dead = [7] if step >= 100 else []
        return Frame(step, "tick", army(step // 200, dead=dead), army(step // 200 + (step == 600), dead=dead))

    page = show(failed(*map(frame, range(601))))
    page.get_by_label("Go to step").fill("50")
    page.keyboard.press("Enter")
    at_step(page, 50)
    page.get_by_label("Find a field").fill("hp unit 114")
    assert rows(page) == [["/units/113/hp hp of unit 114", "1000", "1000"]]
    page.get_by_role("button", name="/units/113/hp").click()
    page.get_by_text("from step 400").click()
    at_step(page, 400)
    page.get_by_text("Copy link").click()
    page.reload()
    assert rows(page) == [["/units/112/hp • hp of unit 114", "998", "998"]]
    expect(page.locator(".trace h3")).to_have_text("hp of unit 114 over time")
    assert [row.split()[2:] for row in page.locator(".changes tbody tr").all_inner_texts()] == [
        ["0", "1000", "1000"],
        ["200", "999", "999"],
        ["400", "998", "998"],
        ["600", "997", "996"],
    ]
    ours, theirs = (line.get_attribute("d") for line in page.locator(".trace path").all())
    assert (ours[-8:], theirs[-9:]) == ("V75H1000", "V100H1000")
    page.get_by_text("First differs at step 600").click()
    at_step(page, 600)


def test_every_field_is_reached_and_the_bar_and_headings_stay_in_view(show, rows, failed):
    cells = {f"cell{index}": index for index in range(1000)} | {"log": "a" * 999 + "z"}
    page = show(failed(Frame(0, expected=cells | {"last": 1}, actual=cells | {"last": 2})))
    assert rows(page)[0] == ["/last", "1", "2"]
    page.get_by_text("Show more of the 1,002 fields").click()
    expect(page.locator(":focus")).to_have_text("/cell59")
    page.get_by_text("Show more of the 1,002 fields").click()
    page.get_by_text("Show all").first.click()
    assert rows(page)[-1][:2] == ["/log", json.dumps(cells["log"]) + "Show less"]
    expect(page.get_by_label("Next step")).to_be_in_viewport()
    heading = page.locator(".fields thead th").first
    expect(heading).to_be_in_viewport()
    assert heading.bounding_box()["y"] >= page.locator(".bar").bounding_box()["height"] - 1


def test_a_link_opens_a_later_failure_at_its_step(show, failure):
    page = show(Report("certify", failures=(failure,) * 6), "#failure=6&step=1")
    expect(page.locator("#failure-6 .caption")).to_have_text('Step 1 "hit"')
    expect(page.locator("#failure-6 .caption")).to_be_in_viewport()


@pytest.fixture
def long_case(toy):
    """A thousand commands, on which the port goes wrong at step 701."""
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    commands = [{"add": 1}, {"add": -1}] * 500
    commands[700] = "reset"
    return toy.case(commands)


@pytest.mark.parametrize("subject", [[], ["--impl", "port"]], ids=["alone", "failing"])
def test_every_step_of_a_long_replay_is_in_its_page(show, toy, long_case, subject):
    toy.run("replay", long_case, *subject, "--html", "report.html")
    page = show(toy.root / "report.html")
    at_step(page, 701 if subject else 0)
    for key, step in [("End", 1000), ("Home", 0)]:
        page.locator(".viewer").press(key)
        at_step(page, step)
    assert "This page holds" not in page.locator("main").inner_text()


def test_every_tick_of_two_logs_is_in_their_page(show, rows, toy):
    for name, last in [("a", 0), ("b", 1)]:
        lines = [{"t": 10 * tick, "x": last * (tick == 299)} for tick in range(300)]
        toy.write(name, "".join(f"{json.dumps(line)}\n" for line in [*lines[:9], *lines[8:]]))
    toy.run("diff", "a", "b", "--tick", "t", "--html", "report.html")
    page = show(toy.root / "report.html", "#tick=85&find=x")
    expect(page.locator(".caption b")).to_have_text("Tick 80")
    assert [row[0].split()[0] for row in rows(page)] == ["/0/x", "/1/x"]
    page.locator(".field").first.click()
    page.get_by_text("First differs at tick 2990").click()
    expect(page.locator(".caption b")).to_have_text("Tick 2990")
    page.get_by_label("Go to tick").fill("120")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("#tick=120&"))
    assert not re.search("(?i)step", page.locator("main").inner_text())


@pytest.fixture
def match(toy):
    """Ticks 101 to 800, of three commands each. The port goes wrong at the second command of tick 700."""
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    ticks = {tick: [{"add": 1}, {"add": 1}, {"add": -2}] for tick in range(101, 801)}
    ticks[700][1] = "reset"
    lines = [{"suite": "climb", "config": {"goal": 20}, "seed": 1}]
    lines += ({"tick": tick, "commands": commands} for tick, commands in ticks.items())
    return toy.write("match.jsonl", "".join(f"{json.dumps(line)}\n" for line in lines))


def test_a_recorded_match_goes_by_ticks_and_its_shrunk_case_by_steps(show, rows, cells, toy, match):
    toy.run("verify", match, "--jobs", 1, "--html", "report.html")
    page = show(toy.root / "report.html")
    caption = page.locator(".caption").first
    expect(caption).to_have_text('Tick 700, command 2 of 3 "reset"')
    assert rows(page, ".differs") == [["/total •", "0", "1"]]
    assert page.locator("h1").inner_text() == "port diverges from model at tick 700: /total"
    assert cells(page, ".differences tbody tr:visible") == [["/total", "0", "1"]]
    assert page.locator(".extent").inner_text() == "This page holds the ticks from 200 to 750."
    assert not re.search(r"(?i)step \d", page.locator("main").inner_text())
    page.get_by_label("Go to tick").fill("300")
    page.keyboard.press("Enter")
    expect(caption).to_have_text('Tick 300, command 3 of 3 {"add":-2}')
    page.get_by_label("Previous tick").click()
    expect(page).to_have_url(re.compile("#tick=300&command=2$"))
    page.reload()
    expect(caption).to_have_text('Tick 300, command 2 of 3 {"add":1}')
    page.get_by_text("The case that the command above replays").click()
    expect(page.locator(".caption").last).to_have_text('Step 1 "reset"')


def test_a_side_that_leaves_a_recording_is_shown_alone(show, rows, toy):
    lines = [{"suite": "climb", "config": {"goal": 20}, "seed": 1}]
    lines += ({"tick": n, "commands": [{"add": 1}], "digest": f"total={min(n, 4)}"} for n in range(1, 9))
    toy.write("match.jsonl", "".join(f"{json.dumps(line)}\n" for line in lines))
    toy.run("verify", "match.jsonl", "--jobs", 1, "--html", "report.html")
    page = show(toy.root / "report.html", "#failure=2&tick=5&find=total")
    expect(page.locator("#failure-2 .fields tr")).to_have_text(["Fieldport", "/total •5"])
    expect(page.locator("#failure-2 .steps .differs b")).to_have_text("5")


def test_past_its_size_a_history_keeps_the_steps_around_the_failure(show, toy, long_case, monkeypatch):
    monkeypatch.setattr(history, "MAX_STEPS", 100)
    toy.run("replay", long_case, "--impl", "port", "--html", "report.html")
    said = show(toy.root / "report.html").locator("p.cut").inner_text()
    assert said == "This page holds 100 of the 1,001 steps: those around the failure, from 652 to 751."


def test_past_its_size_a_page_keeps_the_steps_around_the_failure(failed, failure, monkeypatch):
    monkeypatch.setattr(html, "MAX_REPLAY_BYTES", 30_000)
    frames = [Frame(step, "tick", {"noise": Random(step).random()}) for step in range(3000)]
    text = html.render(failed(*frames, step=1100, case=replace(failure.case, commands=["tick"] * 2999)))
    said = re.search(r"holds (\S+) of the 3,000 steps: those around the failure, from (\S+) to (\S+)\.", text)
    count, first, last = (int(number.replace(",", "")) for number in said.groups())
    assert 0 < first < 1100 < last < 2999
    assert count == last + 1 - first


VALUES = st.recursive(
    st.sampled_from([0, 1, True, None, "a", 0.5]),
    lambda parts: (
        st.lists(parts, max_size=4)
        | st.dictionaries(st.sampled_from(["a", "0", "__proto__", "length"]), parts, max_size=3)
        | st.lists(st.fixed_dictionaries({"id": st.integers(0, 4), "a": parts}), max_size=4)
    ),
    max_leaves=8,
)


def test_the_script_shows_the_states_that_were_packed_and_the_differences_that_were_found(show):
    """The states are read from the page's history of the whole state, which lists those of both sides."""
    pairs = []

    @settings(max_examples=100)
    @given(VALUES, VALUES)
    def draw(ours, theirs):
        pairs.append((ours, theirs))

    draw()
    # An ignored field must not sway which items are taken for partners.
    pairs.append(([{"a": [1, 2], "x": 1}, {"a": 0, "x": 2}], [{"a": 0, "x": 3}]))
    rules = Rules(unordered=("/1/a",), ignore=("/1/*/a",))
    frames = [Frame(step, "x", [step, ours], [step, theirs]) for step, (ours, theirs) in enumerate(pairs)]
    page = show(Report("replay", frames=frames, rules=rules), "#step=0&field=")
    expect(page.locator(".changes")).to_be_visible()
    shown = page.evaluate(
        """async (count) => {
          const viewer = document.querySelector(".viewer"), steps = [];
          const texts = (selector) => [...viewer.querySelectorAll(selector)].map((one) => one.textContent);
          while (steps.length < count) {
            steps.push([texts(".changes [aria-current=true] td"), texts(".fields .differs .field")]);
            viewer.querySelector("[data-move='1']").click();
            do await new Promise(setTimeout); while (viewer.ariaBusy === "true");
          }
          return steps;
        }""",
        len(frames),
    )
    for frame, (states, paths) in zip(frames, shown, strict=True):
        assert same(list(map(json.loads, states)), [frame.expected, frame.actual])
        assert sorted(paths) == sorted(one.path for one in differences(frame.expected, frame.actual, rules))

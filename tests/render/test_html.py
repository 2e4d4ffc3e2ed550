import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from conformance.core.report import Frame, Report
from conformance.core.values import Difference
from conformance.render.html import render


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and afterwards requires that the page asked for nothing else and logged nothing."""
    page = browser.new_page(offline=True)
    file = tmp_path / "report.html"
    events = []
    page.on("request", lambda request: request.url == file.as_uri() or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))

    def opened(report):
        file.write_text(render(report), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert events == []


def rows(page, selector="tr"):
    return [row.split("\t") for row in page.locator(f".fields tbody {selector}:visible").all_inner_texts()]


def test_a_failure_opens_at_its_step_and_steps_by_keyboard_and_mouse(show, failing):
    page = show(failing)
    caption = page.locator(".caption:visible")
    assert page.locator("h1").inner_text() == "1 failure"
    assert rows(page) == [["/hp", "-4", "-3"], ["/turn •", "1", "1"], ["/hand", "[1,2]", "[1,2]"]]
    assert rows(page, ".differs") == [["/hp", "-4", "-3"]]
    assert page.locator(".fields thead:visible").inner_text().split() == ["Field", "python", "port"]
    for key, step in [("ArrowLeft", 1), ("Home", 0), ("ArrowLeft", 0), ("End", 2), ("ArrowRight", 2)]:
        page.keyboard.press(key)
        assert caption.inner_text().startswith(f"Step {step}")
    page.get_by_label("Previous step").click()
    assert caption.inner_text() == 'Step 1 "hit"'
    page.get_by_label("Only changes").check()
    assert rows(page) == [["/hp •", "-7", "-7"]]
    page.locator(".steps button").last.click()
    assert caption.inner_text() == 'Step 2 "halve"'
    page.get_by_text("Copy").click()
    assert page.evaluate("String(getSelection())") == failing.failures[0].reproduce
    text = page.locator("main").inner_text()
    order = ["seed 7", "Truncating division", "Use floor division.", "not offered", "sha256:3f3f"]
    assert sorted(order, key=text.index) == order


def test_it_fits_a_phone_and_follows_dark_mode(show, failing):
    page = show(failing)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for scheme, colour in [("light", "rgb(246, 247, 249)"), ("dark", "rgb(14, 17, 22)")]:
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour


def test_text_stays_text(show, awkward):
    page = show(awkward)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator("pre").inner_text() == (
        '</script><img src=x>"&amp;]]>|```\n# [a](b) *c* ' + r"\u0000\u001b[31m\u202e\ud800\uffff"
    )


def test_types_and_absence_are_told_apart(show, failure):
    frame = Frame(2, "x", {"a": True, "b": None, "c": 3.0, "d": []}, {"a": 1, "c": 3, "d": {}})
    page = show(Report("certify", failures=(replace(failure, frames=(frame,)),)))
    assert rows(page, ".differs") == [["/a", "true", "1"], ["/b", "null", "(absent)"], ["/d", "[]", "{}"]]


def test_the_part_of_a_digest_that_differs_is_marked(show, failure):
    digests = replace(
        failure, aspect="digest", differences=(Difference("", "a=1.5;b", "a=1,5;b"),), frames=()
    )
    assert show(Report("certify", failures=(digests,))).locator("mark").all_inner_texts() == [".", ","]


def test_a_replay_of_one_side_opens_at_the_start(show):
    page = show(Report("replay", frames=(Frame(0, expected={"hp": 9}), Frame(1, "hit", {"hp": 2}))))
    assert rows(page) == [["/hp", "9"]]
    page.keyboard.press("ArrowRight")
    assert rows(page) == [["/hp •", "2"]]


def test_a_long_replay_and_a_large_state_keep_the_difference_in_a_small_page(failure):
    cells = {f"cell{index}": index for index in range(5000)}
    frames = [Frame(step, "tick", {}, {}) for step in range(5000)]
    frames.append(Frame(5000, "tick", {**cells, "last": "left"}, {**cells, "last": "right"}))
    text = render(Report("replay", failures=(replace(failure, step=5000, frames=tuple(frames)),)))
    assert "/last" in text
    assert "Showing 25 of 5,001 steps" in text
    assert "4,601 more fields not shown" in text
    assert len(text) < 200_000

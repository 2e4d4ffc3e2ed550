import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from conformance.core.report import Report
from conformance.render.html import render

NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
DESKTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def tab():
    """One page of one browser, which a module's tests share, with all that it asked for and logged."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=NO_BACKGROUND_TRAFFIC)
        page, events = browser.new_page(offline=True), []
        page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error.message))
        yield page, events


@pytest.fixture
def show(tab, tmp_path):
    """Opens a report or its file, and afterwards requires that it asked for nothing and logged nothing."""
    page, events = tab
    events.clear()
    page.set_viewport_size(DESKTOP)

    def opened(file, link=""):
        if isinstance(file, Report):
            report, file = file, tmp_path / "report.html"
            file.write_text(render(report), encoding="utf-8")
        page.goto("about:blank")
        page.goto(file.resolve().as_uri() + link)
        return page

    yield opened
    assert events == []


@pytest.fixture
def cells():
    """The texts of the cells of the table rows that a selector finds."""

    def of(page, selector):
        read = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"
        return [[" ".join(text.split()) for text in row] for row in page.locator(selector).evaluate_all(read)]

    return of


@pytest.fixture
def rows(cells):
    """The texts of the replay's rows, once it has drawn a step. A field's name in words follows its path."""

    def of(page, selector="tr"):
        expect(page.locator(".viewer").first).to_have_attribute("aria-busy", "false")
        return cells(page, f".fields tbody {selector}")

    return of


@pytest.fixture
def failed(failure):
    """The report of a failure at the last of these frames."""

    def report(*frames, **changes):
        changes = {"step": frames[-1].step, "frames": frames} | changes
        return Report("certify", failures=(replace(failure, **changes),))

    return report

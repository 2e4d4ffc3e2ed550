import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from conformance.core.report import Report
from conformance.render.html import render

NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=NO_BACKGROUND_TRAFFIC)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report or its file, and afterwards requires that it asked for nothing and logged nothing."""
    page = browser.new_page(offline=True)
    events = []
    page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))

    def opened(file, link=""):
        if isinstance(file, Report):
            report, file = file, tmp_path / "report.html"
            file.write_text(render(report), encoding="utf-8")
        page.goto("about:blank")
        page.goto(file.resolve().as_uri() + link)
        return page

    yield opened
    page.close()
    assert events == []


@pytest.fixture
def rows():
    """The texts of the replay's rows, once it has drawn a step. A field's name in words follows its path."""

    def of(page, selector="tr"):
        expect(page.locator(".viewer").first).to_have_attribute("aria-busy", "false")
        texts = page.locator(f".fields tbody {selector}").all_inner_texts()
        return [[" ".join(cell.split()) for cell in row.split("\t")] for row in texts]

    return of

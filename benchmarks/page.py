"""The HTML page of a long replay of 200 units: its size, and how soon Chromium shows what is asked of it."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from conformance.core.failure import Frame
from conformance.core.report import Report
from conformance.render.html import render

UNITS = 200
LENGTHS = (10, 5000)
RUNS = 3
"""With the median of three, one slow run does not count."""
NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def battle(steps: int) -> Iterator[Frame]:
    """At each step half of the units move, some are hit, and now and then one is replaced."""
    random = Random(0)
    units = [{"id": n, "owner": n % 2, "x": 50_000, "y": 50_000, "hp": 900, "cool": 0} for n in range(UNITS)]
    for step in range(steps + 1):
        units = [dict(unit) for unit in units]
        for unit in random.sample(units, UNITS // 2):
            unit["x"] += random.randint(-400, 400)
            unit["y"] += random.randint(-400, 400)
        for unit in random.sample(units, UNITS // 10):
            unit["hp"] -= 1
            unit["cool"] = random.randrange(8)
        if step % 100 == 99:
            units.append(units.pop(random.randrange(1, UNITS)) | {"id": UNITS + step})
        state = {"tick": step, "units": units}
        yield Frame(step, {"op": "tick"}, state, state)


def timed(page: Page, action: Callable[[], object], shown: str) -> float:
    """The seconds from an action until the page has an element that matches `shown`."""
    started = time.perf_counter()
    action()
    page.wait_for_function("shown => document.querySelector(shown)", arg=shown, timeout=0)
    return time.perf_counter() - started


def visit(page: Page, file: Path) -> tuple[float, float, float]:
    """The seconds to open a page, to jump to its last step, and to follow a field."""
    page.goto("about:blank")
    drawn = ".viewer[aria-busy=false] .fields tbody tr"
    return (
        timed(page, lambda: page.goto(file.as_uri(), timeout=0), drawn),
        timed(page, lambda: page.locator(".viewer").press("End"), drawn),
        timed(page, lambda: page.locator(".field").first.dispatch_event("click"), ".changes"),
    )


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("error: chromium is not on the PATH")
    print(" steps   MiB  CPU s to make  s to open  ratio  s to jump  s to follow")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=NO_BACKGROUND_TRAFFIC).new_page()
        shortest = 0.0
        for steps in LENGTHS:
            file, frames = Path(folder, f"{steps}.html"), list(battle(steps))
            started = time.process_time()
            file.write_text(render(Report("replay", commands=steps, frames=frames)), encoding="utf-8")
            making = time.process_time() - started
            opening, jump, follow = map(median, zip(*(visit(page, file) for _ in range(RUNS)), strict=True))
            shortest = shortest or opening
            print(
                f"{steps:6,}{file.stat().st_size / 2**20:6.1f}{making:15.1f}{opening:11.2f}"
                f"{opening / shortest:7.1f}{jump:11.2f}{follow:13.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Take the README's picture of a failure's page, in Chromium.

Without a page, the failure is what `certify` finds once the starter project's port has `>` for `>=`.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "docs/images/report.png"
WIDTH, MOST_HEIGHT = 960, 1200
"""The width is that of a README on the web, so that the picture's text is not scaled."""
NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def page_of_a_planted_fault() -> str:
    """The HTML that `certify` writes for the faulty starter project."""
    conformance = [sys.executable, "-m", "conformance"]
    with TemporaryDirectory() as folder:
        subprocess.run([*conformance, "init", "."], cwd=folder, check=True)
        subprocess.run([*conformance, "vectors"], cwd=folder, check=True)
        port = Path(folder, "javascript/pig.mjs")
        port.write_text(port.read_text("utf-8").replace(">= config.target", "> config.target"), "utf-8")
        if subprocess.run([*conformance, "certify", "--html", "report.html"], cwd=folder).returncode != 1:
            sys.exit("error: certify did not report the planted fault")
        return Path(folder, "report.html").read_text("utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", nargs="?", type=Path, help="a page with a failure, written by --html")
    file = parser.parse_args().page
    if not (chromium := shutil.which("chromium")):
        sys.exit("error: chromium is not on the PATH")
    html = file.read_text("utf-8") if file else page_of_a_planted_fault()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=NO_BACKGROUND_TRAFFIC)
        page = browser.new_page(viewport={"width": WIDTH, "height": MOST_HEIGHT}, offline=True)
        page.set_content(html)  # Opened as a file, the page would show its path on this machine.
        page.wait_for_selector(".viewer[aria-busy=false]")
        bottom = page.locator(".failure").first.evaluate("card => card.getBoundingClientRect().bottom")
        page.screenshot(path=PICTURE, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 14})


if __name__ == "__main__":
    main()

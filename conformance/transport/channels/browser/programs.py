"""Finds a browser, and starts it headless, on a throwaway profile, with no traffic of its own."""

import json
import os
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from ....core.errors import MissingProgram
from ....project.addresses import LOOPBACK
from ....project.implementation import Implementation

_USUAL_PLACES = {
    "chromium": (
        # Chrome comes first, since Ubuntu allows it a sandbox and denies one to a Chromium that is no Snap.
        *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"),
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    ),
    "firefox": (
        *("firefox", "firefox-esr"),
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ),
}

_CHROMIUM_OPTIONS = (
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-component-extensions-with-background-pages",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-features=MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,Translate",
    "--disable-quic",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    # Whatever the switches above miss can find no host to talk to.
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
)

_FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.allow_scripts_to_close_windows": True,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "termsofuse.bypassNotification": True,
    # Whatever the switches above miss can find no host to talk to.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}

_LONGEST_TEMPORARY_PATH = 24
"""Chromium makes a socket some 80 bytes further down, and Linux allows a socket's path 107."""
_SNAP = re.compile(r"/snap/bin/([\w-]+)")
_FLATPAK = re.compile(r"\bflatpak\b.*?[\s/]((?:org|com|io)\.[\w.-]+\.[\w-]+)")
_LAUNCHER_BYTES = 2**14  # Enough for a wrapper script, without reading all of a binary.


def folder_for_profiles(command: Sequence[str]) -> TemporaryDirectory[str]:
    """A temporary folder that the browser can see."""
    if parent := _folder_of_package(command):
        parent.mkdir(parents=True, exist_ok=True)
    elif sys.platform == "linux" and len(os.fsencode(gettempdir())) > _LONGEST_TEMPORARY_PATH:
        parent = Path("/tmp")
    return TemporaryDirectory(prefix="conformance-", dir=parent, ignore_cleanup_errors=True)


def _folder_of_package(command: Sequence[str]) -> Path | None:
    """For a Snap or a Flatpak, which has a /tmp of its own, the folder that it shares with its user."""
    if not (program := shutil.which(command[0])):
        return None
    with suppress(OSError), Path(program).open("rb") as file:
        start = file.read(_LAUNCHER_BYTES)
        # Ubuntu's /usr/bin/firefox is a script that starts the Snap.
        script = start.decode(errors="replace") if start.startswith(b"#!") else ""
        if snap := _SNAP.search(f"{program} {script}"):
            return Path.home() / "snap" / snap[1] / "common"
    flatpak = _FLATPAK.search(" ".join((program, *command[1:])))
    return Path.home() / ".var/app" / flatpak[1] / "cache" if flatpak else None


def browser_command(implementation: Implementation) -> tuple[str, ...]:
    """The program, and any options of the user's. The variable comes first, since it is this machine's."""
    browser = implementation.browser
    variable = f"CONFORMANCE_{browser.upper()}"
    if named := os.environ.get(variable):
        return named, *implementation.command[1:]
    if implementation.command:
        return implementation.command
    if found := next(filter(None, map(shutil.which, _USUAL_PLACES[browser])), None):
        return (found,)
    raise MissingProgram(
        f"{implementation.name} needs `{browser}`, which is not on the PATH",
        f"Install it, or give its path in the variable {variable}.",
    )


def showing(url: str, implementation: Implementation, profile: Path) -> Implementation:
    """The browser as a program to start. All that it writes goes under `profile`."""
    if implementation.browser == "firefox":
        lines = (
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX_PREFERENCES.items()
        )
        (profile / "user.js").write_text("".join(lines), encoding="utf-8")
        options = ["--headless", "--no-remote", "--profile", str(profile)]
    else:
        options = [*_CHROMIUM_OPTIONS, f"--user-data-dir={profile}"]
        if sys.platform == "linux" and os.geteuid() == 0:
            options.append("--no-sandbox")  # Chromium refuses to start as root with its sandbox.
    command = browser_command(implementation)
    # A package's launcher needs the real folders, and gives the browser others itself.
    loose = sys.platform == "linux" and not _folder_of_package(command)
    folders = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME") if loose else ()
    return replace(
        implementation,
        command=(*command, *options, url),
        env={**dict.fromkeys(folders, str(profile)), "MOZ_CRASHREPORTER_DISABLE": "1", **implementation.env},
    )

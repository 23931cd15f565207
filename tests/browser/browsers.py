"""The browsers that the tests drive. Run as a program, it gets Chromium if that is missing."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

from playwright.sync_api import Error, sync_playwright

from logitbook.site.programs import BuildError, find_chromium

# A rule for the whole browser, because Playwright's routes do not see a shared worker.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
# Nobody sees the address bar's own pages, and each new window would spend a second on them.
NO_FRILLS = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,MediaRouter"
# A reader's pages then share the compiled Python, which costs each process three seconds.
ONE_PROCESS = "--process-per-site"
PACKAGE_MANAGERS = {
    "apt-get": ["update -qq", "install -qq --yes --no-install-recommends chromium"],
    "dnf": ["install --quiet --assumeyes chromium"],
    "pacman": ["--sync --refresh --noconfirm chromium"],
    "zypper": ["--non-interactive install chromium"],
}


class NoBrowserError(Exception):
    """Neither the system's copy of a browser nor Playwright's would start."""


def launch(playwright, name):
    """The system's browser of this name or else Playwright's own, running, and its path."""
    engine = getattr(playwright, name)
    own = {"executable_path": engine.executable_path}
    if name == "firefox":
        path = shutil.which("firefox") or shutil.which("firefox-esr")
        # Keys and the mouse do not reach a frame that has a process of its own.
        system = {"channel": "moz-firefox", "firefox_user_prefs": {"fission.autostart": False}}
        ways = [system | {"executable_path": path}, own] if path else [own]
    else:
        ways = [own | {"args": [LOOPBACK_ONLY, NO_FRILLS, ONE_PROCESS]}]
        with suppress(BuildError):
            ways.insert(0, ways[0] | {"executable_path": find_chromium()})
    for options in ways:
        with suppress(Error):
            return engine.launch(**options), options["executable_path"]
    raise NoBrowserError(
        f"{name.title()} would not start. Install it from your system's packages, "
        f"or with: .venv/bin/playwright install {name}"
    )


def has_chromium():
    with sync_playwright() as playwright, suppress(NoBrowserError):
        launch(playwright, "chromium")[0].close()
        return True
    return False


def ways_to_get_chromium():
    """Lists of commands, to try in turn. Only root touches the system, so none needs sudo."""
    download = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    if os.name == "posix" and os.geteuid() == 0:
        for manager in filter(shutil.which, PACKAGE_MANAGERS):
            yield [[manager, *step.split()] for step in PACKAGE_MANAGERS[manager]]
        # Ubuntu's package is a snap, which does not start in a container.
        yield [download, [sys.executable, "-m", "playwright", "install-deps", "chromium"]]
    else:
        yield [download]


def get_chromium():
    """Failure is left for the tests to report, since most of them need no browser."""
    for commands in ways_to_get_chromium():
        if has_chromium():
            return
        for command in commands:
            print("Getting Chromium:", *command, flush=True)
            subprocess.run(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


if __name__ == "__main__":
    get_chromium()

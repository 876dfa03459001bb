"""A real formkit server and a real Chromium, for tests and benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

LAPTOP, PHONE = {"width": 1366, "height": 680}, {"width": 390, "height": 760}
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Server:
    """`with Server("review", folder) as server:` runs that command, whose page is at `server.url`."""

    def __init__(self, *arguments, **options):
        command = [sys.executable, "-m", "formkit", *map(str, arguments), "--no-open"]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
        )
        self.output = ""
        for line in self.process.stdout:
            self.output += line
            if address := re.search(r"http://\S+", line):
                self.url = address[0]
                return
        self.stop()
        raise AssertionError(f"The server did not start:\n{self.output}")

    def stop(self, *, kill=False):
        """End it as Ctrl+C would, or as a crash would. `output` then holds all that it printed."""
        if self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
            with self.process:
                self.output += self.process.stdout.read()
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        assert "File " not in self.output, self.output


@contextmanager
def chromium():
    """Only one can be open at a time, so give its fixture the scope of a module."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Install Chromium (apt-get install chromium), or set CHROMIUM to its path."
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=OFFLINE) as it,
    ):
        yield it


@contextmanager
def tab(browser, url, size=LAPTOP, **options):
    """A page with its own storage. Script errors, breaches of policy and outside requests fail the test."""
    faults = []

    def heed(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(viewport=size, **options) as context:
        context.set_default_timeout(30_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", heed)
        page.on("request", lambda r: r.url.startswith((url, "blob:", "data:")) or faults.append(r.url))
        page.goto(url)
        try:
            yield page
        finally:
            assert not faults, faults

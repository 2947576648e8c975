"""The real app, in a process of its own and in Chromium."""

import shutil
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.common import RISROS

URL = "http://127.0.0.1:8591"


def until(condition, seconds=300) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    raise TimeoutError


@contextmanager
def running(memory):
    """Gives a page, and a list that grows by `memory(server)` twice a second."""
    command, samples = (*RISROS, "serve", "--port", URL[-4:]), []

    def watch() -> None:
        while server.is_running():
            with suppress(psutil.Error):
                samples.append(memory(server))
            time.sleep(0.5)

    with psutil.Popen(command, stdout=subprocess.DEVNULL) as server, sync_playwright() as driver:
        try:
            threading.Thread(target=watch, daemon=True).start()
            until(lambda: urlopen(f"{URL}/_stcore/health"))
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=URL, viewport={"width": 1360, "height": 1000})
            page.set_default_timeout(180_000)
            yield page, samples
        finally:
            server.terminate()

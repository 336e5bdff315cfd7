"""Serves the built page on loopback and drives it in headless Chromium."""

import json
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

PATIENCE_MS = 300_000
# A person takes longer than this between two actions, and the page uses the time to start its workers.
PAUSE_MS = 1000
HAS_ENDED = """() => performance.getEntriesByName('overview-complete').length
    || [...document.querySelectorAll('[role=alert]')].some(alert => alert.textContent.trim())"""
MARKS = "Object.fromEntries(performance.getEntriesByType('mark').map(mark => [mark.name, mark.startTime]))"


class Refused(Exception):
    """The page showed a refusal or a question instead of results."""


class Seconds(NamedTuple):
    first_results: float
    overview: float


class SilentHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


@dataclass
class Site:
    browser: Browser
    url: str

    @contextmanager
    def visit(self, prepare: Callable[[Page], object] = lambda _: None) -> Iterator[Page]:
        """A first visit, with nothing cached. `prepare` runs before the page is fetched."""
        with self.browser.new_context(viewport={"width": 1440, "height": 900}) as context:
            page = context.new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.add_init_script(path=Path(__file__).with_name("probe.js"))
            prepare(page)
            page.goto(self.url)
            page.wait_for_selector("input[type=file]", state="attached")
            page.wait_for_timeout(PAUSE_MS)
            yield page


@contextmanager
def serve(dist: Path) -> Iterator[Site]:
    if not (dist / "index.html").exists():
        raise SystemExit(f"{dist} holds no built page: run scripts/build")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SilentHandler, directory=str(dist)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        # On macOS, Chrome is not on the path, but Playwright knows where to look.
        browser = playwright.chromium.launch(executable_path=program, channel=None if program else "chrome")
        try:
            yield Site(browser, f"http://127.0.0.1:{server.server_port}/")
        finally:
            server.shutdown()


def hand_over(page: Page, path: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(path)


def await_overview(page: Page) -> Seconds:
    """The times come from the page's own marks, so slow polling costs no accuracy and spares the cores."""
    page.wait_for_function(HAS_ENDED, polling=100)
    marks = page.evaluate(MARKS)
    if "overview-complete" not in marks:
        raise Refused(" ".join(" ".join(page.get_by_role("alert").all_inner_texts()).split()))
    start = marks["file-opened"]
    return Seconds((marks["first-results"] - start) / 1000, (marks["overview-complete"] - start) / 1000)


def open_file(page: Page, path: Path) -> Seconds:
    hand_over(page, path)
    return await_overview(page)


def report(page: Page) -> Any:
    with page.expect_download() as download:
        page.get_by_role("button", name="Download JSON").first.click()
    return json.loads(Path(download.value.path()).read_bytes())

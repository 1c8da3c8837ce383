"""Chromium for tests: `with open_page(live_server) as page`."""

import os
import shutil
from contextlib import contextmanager
from unittest import mock

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
# The path of a Firefox to use instead. Playwright 1.60 can drive Firefox ESR 153, and 1.66 cannot.
FIREFOX = os.environ.get("TEST_FIREFOX")
ARGUMENTS = [
    *["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    *["--disable-component-update", "--disable-sync"],
]
PASTE = """(area, encoded) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "shot.png", {type: "image/png"}));
    area.dispatchEvent(Object.assign(new Event("paste", {cancelable: true}), {clipboardData}));
}"""


@contextmanager
def open_page(live_server, *, keeps_pages=False, **options):
    """A page on the server. The test fails if one of the page's scripts does.

    `keeps_pages` turns on the back/forward cache, which Playwright turns off.
    """
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), sync_playwright() as driver:
        if FIREFOX:
            # Playwright loses track of a page that Back brings out of memory.
            prefs = {"browser.sessionhistory.max_total_viewers": 0}
            browser = driver.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=prefs
            )
        else:
            browser = driver.chromium.launch(
                executable_path=CHROMIUM,
                args=ARGUMENTS,
                ignore_default_args=["--disable-back-forward-cache"] * keeps_pages,
            )
        page = browser.new_context(base_url=live_server.url, **options).new_page()
        errors = []
        page.context.on("weberror", lambda event: errors.append(event.error))
        yield page
        browser.close()
    assert errors == []

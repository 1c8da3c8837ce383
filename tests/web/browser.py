"""Chromium for tests: `with open_page(live_server) as page`."""

import os
import shutil
from contextlib import contextmanager
from unittest import mock

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
ARGUMENTS = [
    *["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    *["--disable-component-update", "--disable-sync"],
]


@contextmanager
def open_page(live_server, **options):
    """A page on the server. The test fails if one of the page's scripts does."""
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=ARGUMENTS)
        page = browser.new_page(base_url=live_server.url, **options)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert errors == []

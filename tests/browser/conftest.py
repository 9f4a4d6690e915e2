import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import NO_CHROME, QUIET, VIEWPORT, find_chrome

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # Playwright's event loop must be gone before other tests run.
def browser():
    # The whole browser builds a window for each page, which takes a second even without a screen.
    chrome = find_chrome("chromium-headless-shell")
    if not chrome:
        (pytest.fail if os.environ.get("LECTUREKIT_REQUIRE_ALL") else pytest.skip)(NO_CHROME)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chrome, args=QUIET)


@pytest.fixture
def open_page(browser):
    """Return a maker of pages. An uncaught JavaScript error in any of them fails the test."""
    pages, errors = [], []

    def make(**options):
        page = browser.new_page(**{"viewport": VIEWPORT, **options})
        page.on("pageerror", lambda error: errors.append(error.stack or error))
        pages.append(page)
        return page

    yield make
    for page in pages:
        page.close()
    assert not errors

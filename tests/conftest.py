"""Fixtures for tests that need a browser or the reference data. In CI they may not skip."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from tests import browser as driver

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
expect.set_options(timeout=60_000)


def need(thing, reason):
    if not thing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets, which are not part of this project."""
    folder = os.environ.get("LAB_REFERENCE_DATA")
    need(folder and Path(folder).is_dir(), "set LAB_REFERENCE_DATA to the reference data folder")
    return Path(folder)


@pytest.fixture(scope="session")
def browser():
    need(driver.CHROMIUM, "install chromium, or set LAB_CHROMIUM to its path")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url(browser):
    with driver.serve() as url:
        yield url


@pytest.fixture
def page(browser):
    """A new visitor, whose page must raise no JavaScript error."""
    page, errors = driver.new_page(browser), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.context.close()
    assert not errors

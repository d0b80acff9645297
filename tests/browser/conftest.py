import os

import pytest

from tests.browser.lab import CHROMIUM, chromium, running_lab


@pytest.fixture(scope="session")
def needs_chromium():
    if not CHROMIUM:
        reason = "Chromium is not on the PATH; install it, or set CHROMIUM to its location"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser(needs_chromium):
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(needs_chromium, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("course")) as lab:
        yield lab
        assert lab.hosts <= {"localhost", None}  # None is an inlined picture

import os

import pytest

from tests.browser.lab import CHROMIUM, running_lab


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    if not CHROMIUM:
        reason = "Chromium is not on the PATH; install it, or set CHROMIUM to its location"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_lab(tmp_path_factory.mktemp("course")) as lab:
        yield lab
        assert lab.hosts <= {"localhost", None}  # None is an inlined picture

import pytest

from tests.browser.lab import running_lab
from tests.browser.servers import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("course")) as lab:
        yield lab
        assert lab.hosts <= {"localhost", None}  # None is an inlined picture

import os

import pytest

from lesson_lib.grading.classroom.confinement import Confined

collect_ignore = ["format_1"]  # its notebooks are data


@pytest.fixture(scope="session")
def flags():
    """What `lessons grade` needs on this machine."""
    return ["--unconfined"] if Confined([]).obstacle() else []


@pytest.fixture(scope="session")
def confined():
    if obstacle := Confined([]).obstacle():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(obstacle)

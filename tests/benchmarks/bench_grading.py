"""Marking a class against stock nbgrader, on the same files. GRADING_CLASS sets its size."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from lesson_lib.grading.attempts import quietly
from lesson_lib.grading.release import nbgrader_source
from tests.benchmarks.timing import Row
from tests.grading.classes import SET, Class, lost
from tests.grading.notebooks import COURSE

LESSONS = [sys.executable, "-c", "from lesson_lib.course.cli import main; main()"]
NBGRADER = [sys.executable, "-m", "nbgrader"]


def seconds(command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def rows():
    size = int(os.environ.get("GRADING_CLASS", 40))
    with tempfile.TemporaryDirectory() as scratch:
        students = [f"s{number:03}" for number in range(size)]
        with quietly():
            group = Class(Path(scratch), students)
        stock = group.root / "inbox"
        for student in students:
            group.submit(f"submitted/{student}/{SET}/{SET}.ipynb", group.solved(student))
        grade = [*LESSONS, "grade", SET, stock / "submitted", "--again"]
        grade += ["--class-folder", group.folder.parent]
        ours, alone = (seconds(grade + jobs, COURSE) for jobs in ([], ["--jobs=1"]))
        assert not any(map(lost, group.grades().values()))

        (source := stock / "source" / SET).mkdir(parents=True)
        notebook = nbgrader_source(COURSE, SET)
        nbformat.write(notebook, source / f"{SET}.ipynb")
        seconds([*NBGRADER, "generate_assignment", SET], stock)
        theirs = seconds([*NBGRADER, "autograde", SET], stock)
        assert len(list((stock / "autograded").glob("*/*/*.ipynb"))) == size

    yield Row(f"Mark {size} submissions", ours, "nbgrader autograde", theirs, 2, "s")
    yield Row(f"Mark {size}, one at a time", alone, "nbgrader autograde", theirs, unit="s")

"""A problem set as it is handed out, taken from where no learner has worked."""

from pathlib import Path
from typing import Any

import nbformat

from ...grading.release import exercise_of, worked_in
from ...grading.release import notebook_path as path_of
from ..folders import PACKAGE


def blank_set(course: Path, name: str) -> Any | None:
    """A clone's `exercises/` is never read, because learners save their answers there."""
    if path_of(course, "solutions", name).is_file():
        return exercise_of(course, name)
    shipped = path_of(course, "exercises", name)
    if shipped.resolve().is_relative_to(PACKAGE) and not worked_in(shipped):
        return nbformat.read(shipped, 4)
    return None

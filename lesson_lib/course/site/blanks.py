"""A problem set as it is handed out, taken from where no learner has worked."""

from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat

from ...errors import InputError
from ...grading.release import REGION, _stub, _worked_in, answered_in, nbgrader_source
from ...grading.release import notebook_path as path_of
from ...grading.sets import FORMAT, questions_of
from .digests import LIBRARY


def blank_set(course: Path, name: str) -> Any | None:
    """A clone's `exercises/` is never read, because learners save their answers there."""
    if path_of(course, "solutions", name).is_file():
        return _from_solution(course, name)
    shipped = path_of(course, "exercises", name)
    if shipped.resolve().is_relative_to(LIBRARY) and not _worked_in(shipped):
        return nbformat.read(shipped, 4)
    return None


def _from_solution(course: Path, name: str) -> Any:
    """What `lessons exercises` writes, without its need for nbgrader."""
    questions, notebook = questions_of(name), nbgrader_source(course, name)
    for cell in notebook.cells:
        if question := answered_in(cell.source, questions):
            before, _, after = REGION.split(cell.source)
            margin = cell.source.removeprefix(before).partition("#")[0]
            cell.source = before + indent(_stub(question), margin) + after
        elif "BEGIN SOLUTION" in cell.source or "END SOLUTION" in cell.source:
            raise InputError(f"In solutions/{name}, markers do not pair up:\n{cell.source}")
        cell.source = cell.source.rstrip().replace(
            f'll.problem_set("{name}")', f'll.problem_set("{name}", format={FORMAT})'
        )
        if roles := cell.metadata.get("nbgrader"):
            cell.metadata.update(
                deletable=False, **({"editable": False} if roles["locked"] else {})
            )
    return notebook

"""Which notebooks the site holds, and in what order."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat

from ...errors import InputError
from ...grading.release import notebook_path
from ...grading.sets import set_names
from ..folders import START
from .blanks import blank_set

LESSON = re.compile(r"\d\d_\w+\.ipynb")  # so not Jupyter's 03_linkage-Copy1.ipynb
NEEDS_ANSWERS = re.compile(r"\bwork\.(check|watch|progress)\(")


@dataclass(frozen=True)
class Page:
    path: PurePosixPath  # of the notebook, within the course
    notebook: Any
    folder: Path  # where its code runs
    download: bytes | None = None  # a problem set's notebook

    @property
    def name(self) -> str:
        """Its address in the site, without `.html`."""
        if self.path.as_posix() == START.as_posix():
            return "index"
        return f"{self.path.parts[0]}/{self.path.stem}"

    @property
    def code(self) -> list[Any]:
        return [cell for cell in self.notebook.cells if cell.cell_type == "code"]


def pages_of(course: Path) -> list[Page]:
    """The start page comes first."""
    lectures = course / START.parent
    others = {path for path in lectures.iterdir() if LESSON.fullmatch(path.name)} - {course / START}
    found = [_lesson(course, path) for path in [course / START, *sorted(others)]]
    found += [_problem_set(course, name) for name in set_names()]
    return [page for page in found if page]


def _lesson(course: Path, path: Path) -> Page | None:
    within = PurePosixPath(path.relative_to(course).as_posix())
    try:
        notebook = nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"{within} is not a readable notebook: {error}") from None
    page = Page(within, notebook, path.parent)
    if any(re.search(r"\bproblem_set\(|### BEGIN SOLUTION", cell.source) for cell in page.code):
        print(f"Left out {within}: it is a problem set, and may hold answers.", file=sys.stderr)
        return None
    return page


def _problem_set(course: Path, name: str) -> Page | None:
    path = notebook_path(course, "exercises", name)
    if not path.is_file():
        return None
    within = PurePosixPath(path.relative_to(course).as_posix())
    if (notebook := blank_set(course, name)) is None:
        print(
            f"Left out {within}: it may hold a learner's answers, and there is no "
            f"solutions/{name} to make a blank one from.",
            file=sys.stderr,
        )
        return None
    download = (nbformat.writes(notebook) + "\n").encode()
    for cell in notebook.cells:
        if NEEDS_ANSWERS.search(cell.source):  # a check's feedback would give answers away
            cell.metadata.tags = ["skip-execution"]
    return Page(within, notebook, path.parent, download)

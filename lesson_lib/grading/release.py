"""Turn a worked solution into the notebook that learners get."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat

from ..errors import InputError
from .questions import Function, Question, Repair, Written
from .sets import FORMAT, questions_of, set_names

WORKED = ("**Worked solution.**", "# Worked solution")
REGION = re.compile(r"^ *### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION", re.S | re.M)
CHECK = re.compile(r'work\.check\("(\w+)"\)')


def notebook_path(course: Path, folder: str, name: str) -> Path:
    return course / folder / name / f"{name}.ipynb"


def write_exercises(course: Path, names: list[str]) -> None:
    for name in names or set_names():
        text = nbformat.writes(exercise_of(course, name)) + "\n"
        path = notebook_path(course, "exercises", name)
        if path.exists() and worked_in(path):
            raise InputError(f"{path} was worked in, and may hold answers. Move it away first.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(path.relative_to(course))


def worked_in(path: Path) -> bool:
    """Whether an exercise has been run, or one of its blanks typed over."""
    questions = questions_of(path.stem)
    for cell in nbformat.read(path, 4).cells:
        question = questions.get(cell.metadata.get("nbgrader", {}).get("grade_id"))
        if cell.get("execution_count") or (question and _stub(question) not in cell.source):
            return True
    return False


def answered_in(source: str, questions: dict[str, Question]) -> Question | None:
    """The question whose solution a cell holds."""
    if not REGION.search(source):
        return None
    found = [
        q for name, q in questions.items() if re.search(rf"^(def {name}\(|{name} =)", source, re.M)
    ]
    if len(found) != 1 or len(REGION.findall(source)) != 1:
        raise InputError(f"A solution cell must answer one question in one region:\n{source}")
    return found[0]


def nbgrader_source(course: Path, name: str) -> Any:
    """The solution without its explanations, and with the metadata that nbgrader reads."""
    questions = questions_of(name)
    path = notebook_path(course, "solutions", name)
    if not path.is_file():
        raise InputError(f"There is no {path}. Run this in a clone that has the solutions.")
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(WORKED)]
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec}
    notebook.metadata["lessons"] = {"format": FORMAT, "set": name}
    for cell in notebook.cells:
        cell.metadata = {}
        if cell.cell_type != "code":
            continue
        cell.outputs, cell.execution_count = [], None
        roles = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        if question := answered_in(cell.source, questions):
            cell.metadata["nbgrader"] = roles | {"grade_id": question.name, "solution": True}
        elif check := CHECK.fullmatch(cell.source):
            cell.metadata["nbgrader"] = roles | {
                "grade_id": f"check_{check[1]}",
                "grade": True,
                "locked": True,
                "points": questions[check[1]].points,
            }
    return notebook


def exercise_of(course: Path, name: str) -> Any:
    """Each solution becomes a blank, and the cells are locked as nbgrader would lock them."""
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
            cell.metadata.deletable = False
            if roles["locked"]:
                cell.metadata.editable = False
    return notebook


def _stub(question: Question) -> str:
    if isinstance(question, Repair):
        return ""
    if isinstance(question, Function):
        return "return ...  # your code here"
    if isinstance(question, Written):
        return f'{question.name} = r"""\n...\n"""'
    return f"{question.name} = ...  # your answer here"

"""`lessons assign`: a copy of a problem set for each student, with numbers of their own."""

import copy
import hmac
import json
import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from ...errors import InputError
from ..release import exercise_of
from ..sets import FORMAT, answers_of, draw_variant
from ..values import unpack
from .files import read_record, read_table, write, write_record

STUDENT_ID = re.compile(r"\w[\w.@+-]{0,63}")  # it becomes the name of a file
FOR_CREDIT = (
    "\n\n**This copy has your own numbers.** Their checks test only the form of an answer. "
    "It is marked by running it from top to bottom, so use *Restart Kernel and Run All Cells* "
    "before you hand it in."
)


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    secret: bytes
    students: dict[str, dict[str, Any]]  # by id: name, lms_id and numbers
    shows_only: list[str]  # the handed-out cells that marking need not run

    def seed(self, *purpose: str) -> int:
        message = json.dumps([self.name, *purpose]).encode()
        return int.from_bytes(hmac.digest(self.secret, message, "sha256"))

    def save(self) -> None:
        record = {"set": self.name, "students": self.students, "shows_only": self.shows_only}
        write_record(self.folder / "assignment.json", record | {"seal": hex(self.seed("seal"))})


def load_assignment(class_folder: Path, name: str) -> Assignment:
    answers_of(name)  # refuses an unknown name before it is used as a path
    path = class_folder / name / "assignment.json"
    if not path.is_file():
        raise InputError(f"There is no {path}. Run `lessons assign` first, or give --class-folder.")
    record = read_record(path)
    secret = _secret(class_folder)
    assignment = Assignment(name, path.parent, secret, record["students"], record["shows_only"])
    if record["seal"] != hex(assignment.seed("seal")):
        raise InputError(f"{path} was made with another secret. Restore {class_folder}/secret.")
    return assignment


def _secret(class_folder: Path) -> bytes:
    path = class_folder / "secret"
    if not path.exists():
        if any(class_folder.glob("*/assignment.json")):
            raise InputError(f"{path} is missing, and sets were assigned with it. Restore it.")
        if not class_folder.exists():
            class_folder.mkdir(mode=0o700, parents=True)
            write(class_folder / ".gitignore", "*\n")
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32) + "\n")
    if len(secret := path.read_bytes().strip()) < 16:
        raise InputError(f"{path} needs at least 16 characters, or it could be guessed.")
    return secret


def read_roster(path: Path) -> dict[str, dict[str, Any]]:
    roster: dict[str, dict[str, Any]] = {}
    for row in read_table(path, "id"):
        student = row.get("id", "")
        if not STUDENT_ID.fullmatch(student):
            raise InputError(
                f"The id {student!r} in {path} must start with a letter or a digit, and hold at "
                "most 64 letters, digits and the signs . _ @ + -"
            )
        if student.casefold() in map(str.casefold, roster):
            raise InputError(f"The id {student!r} is in {path} twice.")
        roster[student] = {"name": row.get("name", ""), "lms_id": row.get("lms_id", "")}
    if not roster:
        raise InputError(f"{path} lists no students.")
    return roster


def assign(course: Path, name: str, roster_path: Path, class_folder: Path) -> Assignment:
    """Students who already have numbers keep them, so a latecomer can be added at any time."""
    questions, roster = answers_of(name), read_roster(roster_path)
    exercise = exercise_of(course, name)
    if (class_folder / name / "assignment.json").exists():
        assignment = load_assignment(class_folder, name)
    else:
        assignment = Assignment(name, class_folder / name, _secret(class_folder), {}, [])
    students = assignment.students
    for student, details in roster.items():
        if student not in students and student.casefold() in map(str.casefold, students):
            raise InputError(f"The id {student!r} was assigned before, in other capitals.")
        students.setdefault(student, {"numbers": {}}).update(details)

    for key, question in questions.items():
        print(f"Drawing numbers for {key}", flush=True)
        have = [details["numbers"] for details in students.values()]
        taken = [question.expected(unpack(numbers[key])) for numbers in have if key in numbers]
        shared = 0
        for student in sorted(s for s in students if key not in students[s]["numbers"]):
            packed, right = draw_variant(question, assignment.seed("numbers", student, key), taken)
            shared += any(question.agree(other, right) for other in taken)
            students[student]["numbers"][key] = packed
            taken.append(right)
        if shared:
            print(f"  {shared} students share their answer with another: it has too few variants.")

    assignment.shows_only[:] = _shows_only(exercise)
    assignment.save()
    for student in roster:
        handout = _handout(exercise, name, student, students[student]["numbers"])
        write(assignment.folder / "handouts" / student / f"{name}.ipynb", nbformat.writes(handout))
    print(f"{len(roster)} copies are in {assignment.folder / 'handouts'}. Keep the rest private.")
    return assignment


def _shows_only(exercise: Any) -> list[str]:
    sources = [cell.source for cell in exercise.cells if cell.cell_type == "code"]
    return [source for source in sources if re.fullmatch(r"(ll|work)\.[\w.]+\(.*\)", source)]


def _handout(exercise: Any, name: str, student: str, numbers: dict[str, Any]) -> Any:
    notebook = copy.deepcopy(exercise)
    notebook.metadata.lessons["student"] = student
    notebook.cells[0].source += FOR_CREDIT
    opening = f'll.problem_set("{name}", format={FORMAT}'
    own = f', student="{student}", numbers={json.dumps(numbers)!r}'
    for cell in notebook.cells:
        cell.source = cell.source.replace(opening, opening + own)
        if cell.cell_type == "markdown":  # a handout may be opened anywhere, so links would break
            cell.source = re.sub(r"\[([^\]]+)\]\(\.\./[^)]+\)", r"\1", cell.source)
    return notebook

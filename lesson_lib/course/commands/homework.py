"""The instructor's commands: `lessons assign` and `lessons grade`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..folders import clone_folder, course_folder


def add_commands(commands: Any) -> None:
    assign = commands.add_parser("assign", help="write each student's copy of a problem set")
    grade = commands.add_parser("grade", help="mark the submissions to a problem set")
    for command in assign, grade:
        command.add_argument("set", help="such as 03_linkage")
        command.add_argument(
            "--class-folder",
            type=Path,
            default=Path("class"),
            metavar="FOLDER",
            help="holds the secret, the handouts and the grades (default: class)",
        )
    assign.add_argument("roster", type=Path, help="a CSV file with the columns id and name")
    grade.add_argument("submissions", type=Path, help="a folder, or the zip from an LMS")
    for flag, meaning in [
        ("--seconds", "processor time for one cell (default: 10)"),
        ("--megabytes", "memory for one submission (default: 2000)"),
        ("--jobs", "submissions to run at once (default: one a core, up to 4)"),
    ]:
        grade.add_argument(flag, type=int, metavar="N", help=meaning)
    grade.add_argument("--again", action="store_true", help="also rerun unchanged submissions")
    grade.add_argument(
        "--unconfined", action="store_true", help="run submitted code with your own rights"
    )
    assign.set_defaults(run=_assign)
    grade.set_defaults(run=_grade)


def _assign(options: Namespace) -> None:
    from ...grading.classroom.assignment import assign

    assign(clone_folder(), options.set, options.roster, options.class_folder)


def _grade(options: Namespace) -> None:
    from ...grading.classroom.marking import Options, grade

    names = Options.__annotations__
    chosen = Options(**{k: v for k, v in vars(options).items() if k in names and v is not None})
    grade(course_folder(), options.set, options.submissions, options.class_folder, chosen)

"""The commands that regenerate committed files: `lessons refresh` and `lessons exercises`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..folders import clone_folder


def add_commands(commands: Any) -> None:
    refresh = commands.add_parser("refresh", help="run lectures and store their outputs")
    refresh.add_argument("notebooks", nargs="*", type=Path, help="default: every lecture")
    refresh.set_defaults(run=_refresh)

    exercises = commands.add_parser("exercises", help="generate exercises/ from solutions/")
    exercises.add_argument("sets", nargs="*", help="such as 03_linkage; default: every set")
    exercises.set_defaults(run=_exercises)


def _refresh(options: Namespace) -> None:
    from ..refresh import refresh_lectures

    refresh_lectures(options.notebooks)


def _exercises(options: Namespace) -> None:
    from ...grading.release import write_exercises

    write_exercises(clone_folder(), options.sets)

"""The learner's commands: `lessons open`, `lessons copy` and `lessons doctor`."""

import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..copying import copy_course
from ..folders import RECORD, START, USUAL_COPY, check_outside_package, is_original, working_folder


def add_commands(commands: Any) -> None:
    opening = commands.add_parser(
        "open", help="open the course (the default); see `lessons open --help`", allow_abbrev=False
    )
    opening.add_argument(
        "--hub", action="store_true", help="be a learner's server, started by JupyterHub"
    )
    copy = commands.add_parser("copy", help="make or update your copy, without opening it")
    doctor = commands.add_parser("doctor", help="find out why widgets or imports do not work")
    for command, run in (opening, _open), (copy, _copy), (doctor, _doctor):
        command.add_argument(
            "--folder",
            type=lambda text: Path(text).expanduser().absolute(),
            help=f"your copy of the course (default: the one that you are in, or {USUAL_COPY})",
        )
        command.set_defaults(run=run)


def _own_copy(options: Namespace) -> Path:
    folder = options.folder or working_folder()
    return folder if options.folder or not is_original(folder) else USUAL_COPY.expanduser()


def _copy(options: Namespace) -> None:
    copy_course(_own_copy(options))


def _open(options: Namespace) -> None:
    from ..launch import open_course, serve_for_hub

    if options.hub and "JUPYTERHUB_SERVICE_URL" not in os.environ:
        raise InputError("--hub is for JupyterHub to give, in its Spawner.cmd. Leave it out.")
    folder = _own_copy(options) if options.hub else options.folder or working_folder()
    check_outside_package(folder)
    if (folder / RECORD).is_file() or not (folder / START).is_file():  # others open as they are
        _update(folder)
    (serve_for_hub if options.hub else open_course)(folder, options.for_jupyter)


def _update(folder: Path) -> None:
    try:
        copy_course(folder)
    except (InputError, OSError) as error:
        if not (folder / START).is_file():
            raise
        print(f"Opening {folder} without updating it: {error}")  # a full disk locks nobody out
    if folder != USUAL_COPY.expanduser():
        print("To come back to this copy, run `lessons` inside it, or give it as --folder.")


def _doctor(options: Namespace) -> None:
    from ..doctor import examine

    if not examine(options.folder or working_folder()):
        sys.exit(1)

"""The learner's command: `lessons open`."""

from argparse import Namespace
from typing import Any


def add_commands(commands: Any) -> None:
    commands.add_parser("open", help="open the course (the default)").set_defaults(run=_open)


def _open(options: Namespace) -> None:
    from ..launch import open_course

    open_course(options.for_jupyter)

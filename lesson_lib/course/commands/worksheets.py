"""The command for paper tutorials: `lessons worksheet`."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    command = commands.add_parser("worksheet", help="write problems to trace by hand, with a key")
    command.add_argument(
        "lesson", nargs="?", help="such as 3, 03_linkage or its notebook; leave it out for a list"
    )
    command.add_argument(
        "--variants", type=int, default=1, metavar="N", help="how many, up to 500 (default: 1)"
    )
    command.add_argument(
        "--seed", type=int, default=0, metavar="N", help="chooses the numbers (default: 0)"
    )
    command.add_argument(
        "--only", action="append", default=[], metavar="PROBLEM", help="may be given again"
    )
    command.add_argument(
        "--folder", type=Path, default=Path(), help="for the two files (default: this one)"
    )
    command.set_defaults(run=_worksheet)


def _worksheet(options: Namespace) -> None:
    from ..worksheets.printing import list_worksheets, write_worksheets

    if options.lesson is None:
        list_worksheets()
    else:
        write_worksheets(
            options.lesson, options.variants, options.seed, options.only, options.folder
        )

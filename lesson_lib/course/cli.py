"""The `lessons` command."""

import argparse
import sys
from pathlib import Path

from ..errors import InputError
from . import homework


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="lessons",
        description="Open the course in JupyterLab. Options that are not listed here, such as "
        "--no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("open", help="open the course (the default)")
    refresh = commands.add_parser("refresh", help="run lectures and store their outputs")
    refresh.add_argument("notebooks", nargs="*", type=Path, help="default: every lecture")
    homework.add_commands(commands)

    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["open", *arguments]
    options, for_jupyter = parser.parse_known_args(arguments)
    try:
        # Each command imports only what it needs, so that `--help` answers at once.
        if options.command == "refresh":
            from .refresh import refresh_lectures

            refresh_lectures(parser.parse_args(arguments).notebooks)
        elif options.command in homework.COMMANDS:
            homework.run_command(parser.parse_args(arguments))
        else:
            from .launch import open_course

            open_course(for_jupyter)
    except InputError as error:
        sys.exit(f"lessons: {error}")

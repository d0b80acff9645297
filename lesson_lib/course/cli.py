"""The `lessons` command."""

import argparse
import io
import sys

from ..errors import InputError
from .commands import authoring, homework, opening, publishing, worksheets

GROUPS = (
    opening,
    authoring,
    homework,
    worksheets,
    publishing,
)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have letters that the console lacks
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    parser = argparse.ArgumentParser(
        prog="lessons",
        description="Open the course in JupyterLab. Options that are not listed here, such as "
        "--no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(dest="command")
    for group in GROUPS:
        group.add_commands(commands)

    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["open", *arguments]
    options, for_jupyter = parser.parse_known_args(arguments)
    if for_jupyter and options.command != "open":
        parser.error(f"unrecognized arguments: {' '.join(for_jupyter)}")
    options.for_jupyter = for_jupyter
    try:
        options.run(options)
    except (InputError, OSError) as error:
        sys.exit(f"lessons: {error}")
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command to go on from here.", file=sys.stderr)
        sys.exit(130)

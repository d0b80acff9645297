"""The command that makes the static site: `lessons publish`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..folders import course_folder


def add_commands(commands: Any) -> None:
    publish = commands.add_parser("publish", help="build the course as a static site")
    publish.add_argument("folder", type=Path, metavar="DIR", help="new, empty, or an earlier site")
    publish.add_argument(
        "--jobs", type=int, metavar="N", help="notebooks to run at once (default: up to 4)"
    )
    publish.set_defaults(run=_publish)


def _publish(options: Namespace) -> None:
    from ..site.publish import publish

    publish(course_folder(), options.folder, options.jobs)

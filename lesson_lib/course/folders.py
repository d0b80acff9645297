"""Find the course on disk."""

from pathlib import Path

from ..errors import InputError

START = Path("lectures", "00_start.ipynb")


def course_folder() -> Path:
    """The course that holds the current folder or, failing that, the one that holds this code."""
    for folder in [Path.cwd(), *Path.cwd().parents, Path(__file__).resolve().parents[2]]:
        if (folder / START).is_file():
            return folder
    raise InputError(f"There is no {START} here or above. Run this in your clone of the course.")

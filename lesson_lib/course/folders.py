"""Find the course on disk: in a clone, inside the installed package, or in a learner's copy."""

from pathlib import Path

from ..errors import InputError

START = Path("lectures", "00_start.ipynb")
RECORD = ".lessons-copy.json"  # at the top of a learner's copy
USUAL_COPY = Path("~", "clustering-course")
PACKAGE = Path(__file__).resolve().parents[1]
SHIPPED = PACKAGE / "shipped"  # only a wheel has it; an editable install uses its clone


def installed_course() -> Path:
    """The course that came with this code."""
    return SHIPPED if SHIPPED.is_dir() else PACKAGE.parent


def is_copy(folder: Path) -> bool:
    """Whether a folder holds a learner's work. Its hidden record may have been lost in a move."""
    for_learners = (folder / START).is_file() and (folder / "exercises").is_dir()
    for_authors = (folder / "solutions").is_dir() or (folder / "pyproject.toml").is_file()
    return (folder / RECORD).is_file() or (for_learners and not for_authors)


def is_original(folder: Path) -> bool:
    """Whether a folder holds a course of its own, as a clone does."""
    return (folder / START).is_file() and not is_copy(folder)


def course_folder() -> Path:
    """The clone that holds the current folder, or else the installed course. Never a copy."""
    return next(filter(is_original, _upwards(Path.cwd())), installed_course())


def clone_folder() -> Path:
    """The course, for a command that changes it or needs its solutions."""
    if (folder := course_folder()) == SHIPPED:
        raise InputError(
            "This command needs a clone of the course. The installed package and a learner's "
            "copy have no solutions, and are never rewritten. Run it inside a clone."
        )
    return folder


def working_folder() -> Path:
    """What `lessons` opens unless it is told: a clone or a copy, which may not exist yet."""
    folder = _course_around(Path.cwd()) or installed_course()
    return USUAL_COPY.expanduser() if folder == SHIPPED else folder


def check_outside_package(path: Path) -> None:
    if path.resolve().is_relative_to(PACKAGE):
        raise InputError(f"{path} is inside the installed package, which an upgrade replaces.")


def check_outside_copies(path: Path) -> None:
    if (folder := _course_around(path.resolve().parent)) and is_copy(folder):
        raise InputError(f"{path} is in a learner's copy, {folder}. This command needs a clone.")


def _course_around(place: Path) -> Path | None:
    return next((f for f in _upwards(place) if is_original(f) or is_copy(f)), None)


def _upwards(folder: Path) -> list[Path]:
    return [folder, *folder.parents]

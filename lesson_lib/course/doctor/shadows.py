"""Python looks beside a notebook first, so a learner's own numpy.py hides NumPy."""

from collections.abc import Iterator
from pathlib import Path

from .faults import Fault
from .kernel import LIBRARIES

NAMES = [*LIBRARIES, "latex2mathml", "openpyxl", "PIL", "seaborn", "tqdm", "xopen"]


def shadow_faults(course: Path) -> Iterator[Fault]:
    notebooks = (path for depth in range(3) for path in course.glob("*/" * depth + "*.ipynb"))
    for folder in sorted({Path.cwd(), course, *(path.parent for path in notebooks)}):
        for name in NAMES:
            is_source = name == "lesson_lib" and (folder / "pyproject.toml").is_file()
            package = folder / name
            if (module := folder / f"{name}.py").is_file():
                yield _hiding(module, name)
            elif (package / "__init__.py").is_file() and not is_source:
                yield _hiding(package, name)


def _hiding(path: Path, name: str) -> Fault:
    cause = f"Notebooks beside {path} import it in place of {name}."
    return Fault(cause, f"Rename it, to my_{path.name} for example.")

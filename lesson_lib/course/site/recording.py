"""Runs inside a page's kernel. It has widgets shown in their site form, and notes what is read."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import ipywidgets
from IPython import get_ipython
from IPython.display import display

from .players import site_form

opened: set[str] = set()


def begin() -> None:
    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(ipywidgets.Widget, site_form)
    sys.addaudithook(_note_opening)


def report_files_read(roots: dict[str, str]) -> None:
    """Display them as JSON, each by its path within one of `roots`."""
    modules = [
        getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]
    ]
    paths = {Path(name).resolve() for name in [*opened, *modules] if isinstance(name, str)}
    paths.add(Path(roots["library"], "__init__.pyi"))  # it was read before the hook was set
    paths = {p for p in paths if p.suffix != ".pyc" and "__pycache__" not in p.parts}
    read = {}
    for root, folder in roots.items():
        within = {path for path in paths if path.is_relative_to(folder)}
        names = (path.relative_to(folder).as_posix() for path in within)
        read[root] = sorted(name for name in names if "site-packages" not in name)  # as in .venv
        paths -= within
    display({"text/plain": json.dumps(read)}, raw=True)


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(arguments[0], str | os.PathLike):
        opened.add(os.path.abspath(arguments[0]))

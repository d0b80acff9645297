"""Run lectures and store their outputs, in a form that reads well with no kernel."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from ..data.saving import write_whole
from ..errors import InputError
from ..widgets.stepper import FOR_READERS
from .folders import START, check_outside_copies, check_outside_package, clone_folder

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh_lectures(paths: list[Path]) -> None:
    for path in paths or sorted((clone_folder() / START.parent).glob("[0-9][0-9]_*.ipynb")):
        refresh(path)
        print(f"{path.name}: {path.stat().st_size // 1000} kB")


def refresh(path: Path) -> None:
    """Only outputs change, and only if every cell runs."""
    check_outside_package(path)
    check_outside_copies(path)
    try:
        before = path.read_bytes()
        notebook = nbformat.reads(before.decode(), as_version=4)
        where = {"metadata": {"path": path.parent}}
        NotebookClient(
            notebook,
            store_widget_state=False,
            record_timing=False,
            coalesce_streams=True,
            resources=where,
        ).execute(env={**os.environ, FOR_READERS: "1", "TQDM_DISABLE": "1"})
    except (OSError, ValueError, CellExecutionError) as error:
        raise InputError(f"{path} was left as it was: {error}") from None
    notebook.metadata.language_info.pop("version", None)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A stored widget has no kernel behind it, and would hide its still picture.
            output.get("data", {}).pop(LIVE_WIDGET, None)
    if path.read_bytes() != before:
        raise InputError(f"{path} was edited while it ran, so it was left as it is. Try again.")
    write_whole(path, f"{nbformat.writes(notebook)}\n".encode())

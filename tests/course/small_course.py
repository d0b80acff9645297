"""A course of a few cells, for tests of `lessons publish`."""

import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[2]


def write_lesson(course, name, prose, *code):
    path = course / "lectures" / f"{name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def add_set(course, name, folders=("exercises", "solutions")):
    for folder in folders:
        shutil.copytree(ROOT / folder / name, course / folder / name)
    return course / "exercises" / name / f"{name}.ipynb"


def files_in(site, kept_runs=False):
    paths = (path for path in site.rglob("*") if path.is_file())
    return {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in paths
        if kept_runs or "runs" not in path.relative_to(site).parts
    }

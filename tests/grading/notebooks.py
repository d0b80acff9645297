"""Run a problem set's notebook in this process, as a kernel would."""

import ast
import time
from pathlib import Path

import nbformat

from lesson_lib.grading.attempts import quietly
from lesson_lib.grading.release import notebook_path

COURSE = Path(__file__).parents[2]


def read(folder, name):
    return nbformat.read(notebook_path(COURSE, folder, name), 4)


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def run(sources):
    """The namespace, and for each cell the value that it ends on and its processor time."""
    namespace, cells = {"__name__": "__main__", "_ih": []}, {}
    for source in sources:
        namespace["_ih"].append(source)
        body = ast.parse(source).body
        last = body.pop().value if body and isinstance(body[-1], ast.Expr) else ast.Constant(None)
        start = time.process_time()
        with quietly():
            exec(compile(ast.Module(body, []), "cell", "exec"), namespace)
            cells[source] = eval(ast.unparse(last), namespace), time.process_time() - start
    return namespace, cells

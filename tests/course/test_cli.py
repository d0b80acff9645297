import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lesson_lib.course.cli import main


def notebook_of(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_refresh_stores_stills_and_is_repeatable(tmp_path):
    source = "import lesson_lib as ll\nll.stepper(ll.divide.steps([[0, 1], [1, 0]]))"
    path = notebook_of(tmp_path / "one.ipynb", source)
    main(["refresh", str(path)])
    first = path.read_bytes()
    [cell] = nbformat.read(path, 4).cells
    assert cell.source == source and set(cell.outputs[0].data) == {"image/png", "text/plain"}
    assert "splinter" in cell.outputs[0].metadata["image/png"]["alt"]
    main(["refresh", str(path)])
    assert path.read_bytes() == first


def test_refresh_leaves_a_failing_notebook_alone(tmp_path):
    path = notebook_of(tmp_path / "one.ipynb", "print(1)", "1 / 0")
    before = path.read_bytes()
    with pytest.raises(SystemExit, match="(?s)one.ipynb was left as it was.*ZeroDivisionError"):
        main(["refresh", str(path)])
    assert path.read_bytes() == before


def test_refresh_keeps_an_edit_made_while_it_ran(tmp_path):
    path = notebook_of(tmp_path / "one.ipynb", "open('one.ipynb', 'w').write('edited')")
    with pytest.raises(SystemExit, match="edited while it ran"):
        main(["refresh", str(path)])
    assert path.read_text() == "edited"


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, lesson_lib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "matplotlib", "ipywidgets"} & set(loaded)

import tempfile
from pathlib import Path

from ..browser.lab import running_lab
from .clicking import stepper_rows

YEAST = "table = ll.datasets.load('tavazoie').table"
TOY = "table = ll.toy_bicluster()"


def rows():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        # Whichever side went first would otherwise pay for the browser's first load of widgets.
        lab.open_cells("warm", "import ipywidgets\nipywidgets.IntSlider()")
        lab.run_all()
        yield from stepper_rows(
            lab, "Single deletion, 2,884 genes", YEAST, "ll.node_deletion.steps(table, 300)"
        )
        yield from stepper_rows(
            lab, "Cheng-Church, 7 genes", TOY, "ll.cheng_church.steps(table, 0.1, 2)"
        )

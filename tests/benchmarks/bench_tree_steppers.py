import tempfile
from pathlib import Path

import psutil

from ..browser.lab import running_lab
from .clicking import stepper_rows
from .timing import Row

GENES = "import numpy as np\nD = ll.distances(np.random.default_rng(0).normal(size=(3000, 80)))"
LANDMARKS = "D = ll.distances(ll.datasets.landmark_genes())"
PRIMATES = "D = ll.datasets.load('primates14').table"


def rows():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        yield from stepper_rows(lab, "Linkage, 12 genes", LANDMARKS, "ll.agglomerate.steps(D)")
        yield from stepper_rows(
            lab, "Neighbour joining, 14 taxa", PRIMATES, "ll.neighbor_join.steps(D)"
        )
        yield from stepper_rows(lab, "DIANA, 12 genes", LANDMARKS, "ll.divide.steps(D)")
        yield from stepper_rows(lab, "Linkage, 3,000 genes", GENES, "ll.agglomerate.steps(D)")
        kernels = psutil.Process(lab.server["pid"]).children(recursive=True)
        largest = max(kernel.memory_info().rss for kernel in kernels) / 1e6
        yield Row("Largest kernel afterwards", largest, "the limit", 1000, 1, "MB")

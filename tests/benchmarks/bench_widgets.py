import tempfile
from pathlib import Path

import psutil

from ..browser.lab import running_lab
from .clicking import stepper_rows
from .timing import Row

NOISE = "import numpy as np\nT = np.random.default_rng(0).normal(size={})"
LANDMARKS = "S = ll.similarities(ll.datasets.landmark_genes())"
WEIGHTS = LANDMARKS + "\nW = ll.MateModel(0.2, 0.7, 0.2, 0, 0.2).weight(S)"
BUNDLED = "T = ll.datasets.load({!r}).table"

# Each run has more steps than the benchmark has clicks.
RUNS = {
    "Linkage, 12 genes": (LANDMARKS, "agglomerate.steps(1 - S)"),
    "Linkage, 3,000 genes": (NOISE.format((3000, 80)), "agglomerate.steps(ll.distances(T))"),
    "Neighbour joining, 14 taxa": (BUNDLED.format("primates14"), "neighbor_join.steps(T)"),
    "DIANA, 12 genes": (LANDMARKS, "divide.steps(1 - S)"),
    "k-means, 3,000 genes": (NOISE.format((3000, 80)), "kmeans.steps(T, 10, T[:10])"),
    "k-medoids, 30 genes": (
        NOISE.format((30, 2)),
        "kmedoids.steps(ll.distances(T, 'euclidean'), 9)",
    ),
    "EM, 14 genes": (NOISE.format((14, 2)), "gaussian_mixture.steps(T, 3, 'shared', T[:3])"),
    "EM for mates, 12 genes": (LANDMARKS, "fit_mate_model.steps(S)"),
    "Minimum cut, 6 genes": (WEIGHTS, "min_cut.steps(W.iloc[:6, :6].clip(lower=0))"),
    "Basic-CLICK, 12 genes": (WEIGHTS, "basic_click.steps(W)"),
    "CLICK, 24 genes": (BUNDLED.format("spellman"), "click.steps(T.sample(24, random_state=116))"),
    "SOM, 72 genes": (
        NOISE.format((72, 2)),
        "som.steps(T, (2, 3), iterations=1000, standardize=False)",
    ),
    "Deletion, 2,884 genes": (BUNDLED.format("tavazoie"), "node_deletion.steps(T, 300)"),
}


def rows():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        # Whichever side went first would otherwise pay for the browser's first load of widgets.
        lab.open_cells("warm", "import ipywidgets\nipywidgets.IntSlider()")
        lab.run_all()
        for job, (setup, steps) in RUNS.items():
            yield from stepper_rows(lab, job, setup, f"ll.{steps}")
        kernels = psutil.Process(lab.server["pid"]).children(recursive=True)
        largest = max(kernel.memory_info().rss for kernel in kernels) / 1e6
        yield Row("Largest kernel afterwards", largest, "the limit", 1000, 1, "MB")

import tempfile
from pathlib import Path

from ..browser.lab import running_lab
from .clicking import stepper_rows

# Noise, and poor starts, so that each run has more steps than the benchmark has clicks.
TABLE = "import numpy as np\nT = np.random.default_rng(0).normal(size={})"
RUNS = [
    ("k-means, 30 genes", (30, 2), "ll.kmeans.steps(T * [9, 1], 5, [[x, 0] for x in range(5)])"),
    ("k-medoids, 30 genes", (30, 2), "ll.kmedoids.steps(ll.distances(T, 'euclidean'), 9)"),
    ("EM, 14 genes", (14, 2), "ll.gaussian_mixture.steps(T, 3, 'shared', T[:3])"),
    ("k-means, 3,000 genes", (3000, 80), "ll.kmeans.steps(T, 10, T[:10])"),
    ("k-medoids, 3,000 genes", (3000, 80), "ll.kmedoids.steps(ll.distances(T), 15)"),
    (
        "EM, 3,000 genes",
        (3000, 80),
        "ll.gaussian_mixture.steps(T, 10, 'spherical', T[:10], tol=1e-4)",
    ),
]


def rows():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        for job, shape, steps in RUNS:
            yield from stepper_rows(lab, job, TABLE.format(shape), steps)

"""Cases that the three sizes of bench_algorithms.py leave out: real tables, and large ones.

Set LYMPHOMA_MATRIX to Cheng and Church's 4,026 x 96 file (not bundled) to time it too.
"""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from biclustlib.algorithms import ChengChurchAlgorithm
from sklearn.metrics import pair_confusion_matrix

import lesson_lib as ll

from .timing import Row, race

# In a process of its own, so that the peak of memory is this job's.
LARGE = """
import resource, time
import lesson_lib as ll
from tests.benchmarks.timing import expression_like
table, start = expression_like(20_000, 80), time.perf_counter()
assert ll.click(table).labels.max() == 9
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def read_lymphoma(path):
    """Whole numbers, which may touch, with 999 for a gap."""
    values = np.array(re.findall(r"-?\d+", Path(path).read_text()), float).reshape(-1, 96)
    return np.where(values == 999, np.nan, values)


def filled(values):
    """biclustlib refuses gaps, so it gets random numbers there, as in the original study."""
    noise = np.random.default_rng(0).uniform(np.nanmin(values), np.nanmax(values), values.shape)
    return np.where(np.isnan(values), noise, values)


def bicluster_rows():
    # biclustlib takes no seed, and its time varies several-fold with its masks: hence 9 rounds.
    jobs = [
        ("yeast", ll.datasets.load("tavazoie").table.to_numpy(), 300, 3, 9),
        ("alizadeh62", ll.datasets.load("alizadeh62").table.to_numpy(), 0.12, None, 3),
    ]
    if path := os.environ.get("LYMPHOMA_MATRIX"):
        jobs.append(("lymphoma", read_lymphoma(path), 1200, None, 3))
    for name, values, delta, target, rounds in jobs:
        job = f"100 biclusters of {name}, {len(values):,} x {values.shape[1]}, delta {delta:,}"
        ours = partial(ll.cheng_church, values, delta, 100)
        theirs = partial(ChengChurchAlgorithm(100, delta).run, filled(values))
        yield race(job, ours, "biclustlib", theirs, target, rounds)


def gap_rows():
    gappy = ll.datasets.load("spellman").table.dropna(thresh=59)
    for metric in "pearson", "spearman":
        job = f"{metric.capitalize()} with gaps, 756 genes of `spellman`"
        ours, theirs = partial(ll.similarities, gappy, metric), partial(gappy.T.corr, metric)
        yield race(job, ours, "pandas", theirs, 2, rounds=2)


def large_rows():
    labels = np.random.default_rng(0).integers(200, size=(2, 100_000))
    ours, theirs = partial(ll.count_pairs, *labels), partial(pair_confusion_matrix, *labels)
    yield race("Pair counts, 100,000 genes", ours, "scikit-learn", theirs, 2)

    seconds, peak = map(float, subprocess.check_output([sys.executable, "-c", LARGE]).split())
    megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
    yield Row("CLICK, 20,000 x 80", seconds, "the notes, 20,275 x 217", 32.5 * 60, unit="s")
    yield Row("CLICK, 20,000 x 80, peak memory", megabytes, "the limit", 4000, 1, "MB")


def rows():
    yield from bicluster_rows()
    yield from gap_rows()
    yield from large_rows()

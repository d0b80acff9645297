"""Set LYMPHOMA_MATRIX to Cheng and Church's 4,026 x 96 file (not bundled) to time it too."""

import os
import re
from functools import partial
from pathlib import Path

import numpy as np
from biclustlib.algorithms import ChengChurchAlgorithm

import lesson_lib as ll

from .timing import race


def read_lymphoma(path):
    """Whole numbers, which may touch, with 999 for a gap."""
    values = np.array(re.findall(r"-?\d+", Path(path).read_text()), float).reshape(-1, 96)
    return np.where(values == 999, np.nan, values)


def filled(values):
    """biclustlib refuses gaps, so it gets random numbers there, as in the original study."""
    noise = np.random.default_rng(0).uniform(np.nanmin(values), np.nanmax(values), values.shape)
    return np.where(np.isnan(values), noise, values)


def rows():
    # biclustlib takes no seed, and its time varies several-fold with its masks: hence 15 rounds.
    jobs = [
        ("yeast", ll.datasets.load("tavazoie").table.to_numpy(), 300, 3, 15),
        ("alizadeh62", ll.datasets.load("alizadeh62").table.to_numpy(), 0.12, None, 5),
    ]
    if path := os.environ.get("LYMPHOMA_MATRIX"):
        jobs.append(("lymphoma", read_lymphoma(path), 1200, None, 5))
    for name, values, delta, target, rounds in jobs:
        job = f"100 biclusters of {name}, {len(values):,} x {values.shape[1]}, delta {delta:,}"
        ours = partial(ll.cheng_church, values, delta, 100)
        theirs = partial(ChengChurchAlgorithm(100, delta).run, filled(values))
        yield race(job, ours, "biclustlib", theirs, target, rounds)

"""Tables whose true structure is known."""

import numpy as np
import pandas as pd

from ..errors import check_count
from .datasets import Dataset


def sample_groups(relevant: int = 450, noise: int = 450, seed: int = 0) -> Dataset:
    """Four groups of ten samples, after the simulation in the slides.

    A relevant gene has its own level in each group (sd 0.5) plus measurement error (sd 1).
    A noise gene ignores the groups (sd 1.6). The relevant genes come first.
    """
    check_count("relevant", relevant, 1, 100_000)
    check_count("noise", noise, 0, 100_000)
    check_count("seed", seed, 0)
    random = np.random.default_rng(seed)
    group = np.repeat(np.arange(4), 10)
    levels = random.normal(0, 0.5, (relevant, 4))
    signal = levels[:, group] + random.normal(0, 1, (relevant, 40))
    values = np.vstack([signal, random.normal(0, 1.6, (noise, 40))])
    genes = [f"relevant{i + 1}" for i in range(relevant)] + [f"noise{i + 1}" for i in range(noise)]
    table = pd.DataFrame(values, index=genes, columns=[str(i + 1) for i in range(40)])
    labels = pd.Series([f"group {g + 1}" for g in group], index=table.columns, name="label")
    about = f"Simulated: 4 groups of 10 samples, {relevant} relevant and {noise} noise genes."
    return Dataset(table, labels, about)

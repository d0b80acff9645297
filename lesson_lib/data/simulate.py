"""Tables whose true structure is known."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..errors import InputError, check_count, check_number, check_size
from .datasets import Dataset

SIGMA = 5  # of the similarities in the simulations of the notes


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


def planted_similarities(sizes: Iterable[int], t: float, seed: int = 0) -> Dataset:
    """A similarity matrix with clusters of these sizes, as for Table 4.8 of the notes.

    Each pair is an independent normal draw with sd 5, around 5t for mates and 0 for non-mates.
    The genes come in random order, so that no algorithm can profit from how it breaks ties.
    """
    counts = list(sizes) if isinstance(sizes, Iterable) else []
    if not counts:
        raise InputError(f"sizes must list the clusters' sizes, as in [50, 50]; got {sizes!r}.")
    for count in counts:
        check_count("Each of the sizes", count, 1)
    check_size("planted_similarities", sum(counts), 10_000, matrices=3)
    check_number("t", t)
    check_count("seed", seed, 0)
    random = np.random.default_rng(seed)
    cluster = random.permutation(np.repeat(np.arange(len(counts)), counts))
    values = np.triu(random.normal(0, SIGMA, (len(cluster), len(cluster))), 1)
    values = values + values.T + t * SIGMA * (cluster[:, None] == cluster)
    genes = [f"g{i + 1}" for i in range(len(cluster))]
    about = f"Simulated: similarities of {len(genes):,} genes in {len(counts)} clusters, t = {t:g}."
    return Dataset(
        pd.DataFrame(values, genes, genes), pd.Series(cluster, genes, name="label"), about
    )

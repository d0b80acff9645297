"""WADP: the weighted average of discrepant pairs (Bittner et al. 2000)."""

import numpy as np
import pandas as pd

from ..algorithms.steps import Algorithm, Run, Step
from ..data.tables import Floats, Ints, Table, as_table
from ..errors import InputError, check_count
from ..progress import progress
from .agreement import PairCounts, count_pairs, mates
from .methods import Method, labels_by, noise_level

FOLLOWED = 300  # steps carry the noisy values of at most this many genes, in two conditions


class Start(Step):
    table: pd.DataFrame
    labels: Ints


class Perturbed(Step):
    corner: Floats


class Reclustered(Step):
    labels: Ints


class Counted(Step):
    pairs: PairCounts


class Finished(Step):
    shares: Floats


@Algorithm
def wadp(
    table: Table,
    cluster: Method,
    k: int | None = None,
    *,
    noise: Table | float | None = None,
    repeats: int = 20,
    seed: int = 0,
) -> Run[float]:
    """The share of mates that noise pulls apart: 0 is stable. Each pair counts equally.

    `cluster(table)`, or `cluster(table, k)`, should do its own standardising, if any.
    """
    frame = as_table(table)
    level, shares = noise_level(frame, noise), []
    check_count("repeats", repeats, 1)
    check_count("seed", seed, 0)
    random = np.random.default_rng(seed)

    #: Cluster the table; M pairs of genes are mates
    original = labels_by(cluster, frame, k)
    if not (M := mates(original).pairs):
        raise InputError("WADP is undefined: the clustering puts no two genes together.")
    yield Start(frame, original)

    with progress("WADP", repeats) as done:
        #: Repeat:
        for _ in range(repeats):
            #: Add Gaussian noise to every cell of the original
            noisy = frame + level * random.standard_normal(frame.shape)
            yield Perturbed(noisy.to_numpy()[:FOLLOWED, :2].copy())

            #: Cluster the noisy table in the same way
            yield Reclustered(labels := labels_by(cluster, noisy, k))

            #: Count the D original mates that are now apart
            yield Counted(pairs := count_pairs(original, labels))
            shares.append(pairs.only_truth / M)
            done.update()

    #: Return the mean of D / M
    yield Finished(np.array(shares))
    return float(np.mean(shares))

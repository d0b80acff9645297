"""Steps 7 and 8: hold a study's clusters against shuffled data, and against known labels."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.prepare import shuffle
from ..errors import InputError, check_count, check_number
from ..measures.agreement import jaccard
from ..measures.distances import distances
from ..measures.homogeneity import homogeneity
from ..measures.silhouette import silhouette
from ..measures.wadp import wadp
from .study import Study

REPEATS = 3  # noisy copies for each WADP
PERMUTATIONS = 20


def against_shuffled(study: Study, shuffles: int = 5, noise: float = 0.3) -> pd.DataFrame:
    """Scores of the real clusters, then of the same method on each gene's values shuffled.

    `noise` is a share of the typical gene's spread. A score that is undefined is NaN.
    """
    check_count("shuffles", shuffles, 1)
    check_number("noise", noise)
    genes, method = study.stages[-1].table, study.method()
    level = noise * float(genes.std(axis=1, ddof=0).median())
    names = ["real", *(f"shuffle {number + 1}" for number in range(shuffles))]
    scores = pd.DataFrame(np.nan, index=names, columns=["homogeneity", "silhouette", "WADP"])
    real = study.labels  # a recipe that fails on the real table is the caller's to mend
    for seed, name in enumerate(names):
        table = study.facing(shuffle(genes, seed=seed) if seed else genes)
        with suppress(InputError):  # a method may rightly find nothing in a shuffled table
            labels = method(table) if seed else real
            with suppress(InputError):
                scores.loc[name, "homogeneity"] = homogeneity(table, labels).average
            with suppress(InputError):
                D = distances(table, study.recipe.judging_metric())
                scores.loc[name, "silhouette"] = silhouette(D, labels).mean()
            scores.loc[name, "WADP"] = wadp(table, method, noise=level, repeats=REPEATS)
    return scores


@dataclass(frozen=True, eq=False)
class Match:
    counts: pd.DataFrame  # clusters by known labels
    unlabelled: pd.Index  # clustered, but not in the known labels
    jaccard: float
    by_chance: float  # the mean Jaccard with the known labels dealt out at random


def against_labels(study: Study, known: pd.Series) -> Match:
    """Names are matched as text, in any order. Only names that both sides have are counted."""
    if not isinstance(known, pd.Series) or not known.index.is_unique or known.dropna().empty:
        raise InputError("known must be a Series with one label a name, as ll.read_labels gives.")
    found, known = study.labels.rename(index=str), known.dropna().rename(index=str)
    shared = found.index.intersection(known.index, sort=False)
    if len(shared) < 2:
        other = "samples" if study.recipe.of == "genes" else "genes"
        fits = study.table.columns.map(str).isin(known.index).any()
        raise InputError(
            f"These labels name the {other}. Cluster the {other} to compare with them."
            if fits
            else f"The labels have names like '{known.index[0]}', but the {study.recipe.of} have "
            f"names like '{found.index[0]}'. They must be spelled the same."
        )
    truth, labels, random = known.loc[shared], found.loc[shared], np.random.default_rng(0)
    dealt = [random.permutation(truth.to_numpy()) for _ in range(PERMUTATIONS)]
    return Match(
        pd.crosstab(labels, truth),
        found.index.difference(shared, sort=False),
        jaccard(truth, labels),
        float(np.mean([jaccard(order, labels.to_numpy()) for order in dealt])),
    )

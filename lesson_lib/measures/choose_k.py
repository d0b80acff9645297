"""Three opinions on the number of clusters: the silhouette, the gap statistic and BIC."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.mixture import gaussian_mixture
from ..algorithms.steps import Record
from ..data.labels import singletons_apart
from ..data.tables import Ints, Table, as_table
from ..errors import InputError, check_count
from ..progress import progress
from .distances import distances
from .methods import Method, labels_by
from .silhouette import silhouette


class Choice(Record):
    scores: pd.DataFrame  # a row for each k: silhouette, gap, gap_error and bic
    best: dict[str, int]  # the k that each of silhouette, gap and bic chooses

    def __repr__(self) -> str:
        return "k chosen by " + ", ".join(f"{measure}: {k}" for measure, k in self.best.items())


def choose_k(
    table: Table,
    cluster: Method,
    ks: Iterable[int] = range(1, 9),
    *,
    references: int = 10,
    seed: int = 0,
) -> Choice:
    """Score `cluster(table, k)` for each k. All three measures use Euclidean distance."""
    frame = as_table(table, gaps=False)
    tried = _checked(ks, len(frame.drop_duplicates()))
    check_count("references", references, 2)
    check_count("seed", seed, 0)
    D = distances(frame, "euclidean")
    found: dict[int, Ints] = {}
    log_W = np.empty((1 + references, len(tried)))
    with progress("Choosing k", log_W.size) as done:
        for row, data in enumerate([frame, *structureless(frame, references, seed)]):
            for column, k in enumerate(tried):
                given = labels_by(cluster, data, k) if k > 1 else np.zeros(len(data), int)
                labels = singletons_apart(given)
                log_W[row, column] = np.log(within_squares(data, labels))
                found.setdefault(k, labels)
                done.update()
    scores = pd.DataFrame(index=pd.Index(tried, name="k"))
    scores["silhouette"] = [
        silhouette(D, labels).mean() if labels.any() else np.nan for labels in found.values()
    ]
    scores["gap"] = log_W[1:].mean(axis=0) - log_W[0]
    scores["gap_error"] = log_W[1:].std(axis=0, ddof=1) * np.sqrt(1 + 1 / references)
    scores["bic"] = [bic(frame, labels) for labels in found.values()]
    if scores["silhouette"].isna().all():
        raise InputError("The function gave one cluster at every k, so there is nothing to choose.")
    best: dict[str, Any] = {
        "silhouette": scores["silhouette"].idxmax(),
        "gap": first_peak(scores),
        "bic": scores["bic"].idxmin(),
    }
    return Choice(scores, {measure: int(k) for measure, k in best.items()})


def within_squares(frame: pd.DataFrame, labels: Ints) -> float:
    """W: the summed squared distance of the genes from their clusters' means."""
    deviations = frame.to_numpy() - frame.groupby(labels).mean().to_numpy()[labels]
    if not deviations.any():
        raise InputError("The gap statistic is undefined: no cluster has two different genes.")
    return float((deviations**2).sum())


def structureless(frame: pd.DataFrame, count: int, seed: int) -> Iterator[pd.DataFrame]:
    """Uniform points in a box that just holds the data, lined up with its principal axes."""
    random, centre = np.random.default_rng(seed), frame.to_numpy().mean(axis=0)
    centred = frame.to_numpy() - centre
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    largest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    axes *= np.sign(largest)[:, None]  # or an axis could point either way, by machine
    turned = centred @ axes.T
    for _ in range(count):
        box = random.uniform(turned.min(axis=0), turned.max(axis=0), turned.shape)
        yield pd.DataFrame(box @ axes + centre, index=frame.index, columns=frame.columns)


def first_peak(scores: pd.DataFrame) -> int:
    """The least k whose gap is within one standard error of the next one's (Tibshirani et al.)."""
    gap, error = scores["gap"], scores["gap_error"]
    peaks = (k for k, after in pairwise(scores.index) if gap[k] >= gap[after] - error[after])
    return next(peaks, scores.index[-1])


def bic(frame: pd.DataFrame, labels: Ints) -> float:
    """Of round Gaussians with one shared variance, fitted from the means of these clusters."""
    means = frame.groupby(labels).mean()
    return gaussian_mixture(frame, len(means), "shared", start=means, tol=1e-5).bic


def _checked(ks: Iterable[int], distinct: int) -> list[int]:
    listed = list(ks) if isinstance(ks, Iterable) else []
    for k in listed:
        check_count("Each k in ks (below the number of distinct genes)", k, 1, distinct - 1)
    if len(set(listed)) < 2:
        raise InputError(
            f"ks must hold at least two numbers of clusters, as in range(1, 9); got {ks!r}."
        )
    return sorted(set(listed))

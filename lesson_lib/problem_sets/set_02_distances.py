"""The key to problem set 2, on distances and correlations."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.tables import Floats
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..measures.distances import distances, similarities
from .common import yeast

READY_MADE = ["numpy.corrcoef", "pandas.corr", "pandas.corrwith", "statistics.correlation"]


def profiles(x: Any, y: Any) -> pd.DataFrame:
    return pd.DataFrame([x, y], index=["x", "y"], columns=["t1", "t2", "t3", "t4", "t5"])


def two_profiles(random: Random) -> pd.DataFrame | None:
    """Single digits with whole means and no tied ranks."""
    x, y = (random.choice(10, 5, replace=False) for _ in range(2))
    return None if x.sum() % 5 or y.sum() % 5 or (x == y).all() else profiles(x, y)


def score(pair: Any, metric: str) -> float:
    measure = distances if metric in ("euclidean", "manhattan") else similarities
    return measure(pair, metric).to_numpy().item(0, 1)


def three(pair: pd.DataFrame, first: str = "euclidean", second: str = "pearson") -> Floats:
    return np.array([score(pair, metric) for metric in (first, second, "spearman")])


def pearson(x: Floats, y: Floats) -> float:
    return score([x, y], "pearson")


def cosine(x: Floats, y: Floats) -> float:
    return float(x @ y / np.sqrt((x @ x) * (y @ y)))


def pair_of(random: Random, size: int) -> tuple[Floats, Floats]:
    x, y = (random.choice(3 * size, size, replace=False).astype(float) for _ in range(2))
    return x, y


def pair_with_gaps(random: Random, size: int) -> tuple[Floats, Floats]:
    x, y = pair_of(random, size)
    gap_x, gap_y = random.choice(size, 2, replace=False)
    x[gap_x] = y[gap_y] = np.nan
    return x, y


def centred_too_soon(x: Floats, y: Floats) -> float:
    both = ~np.isnan(x + y)
    return cosine((x - np.nanmean(x))[both], (y - np.nanmean(y))[both])


def partners(given: dict[str, int], metric: str = "pearson", skip: int = 1) -> list[Any]:
    genes = yeast().iloc[given["first"] : given["first"] + 100]
    r = similarities(genes, metric).iloc[0, skip:]
    return [r.idxmax(), r.max(), r.idxmin(), r.min()]


def clear_partners(random: Random) -> dict[str, int] | None:
    given = {"first": int(random.integers(1, 657))}
    r = np.sort(similarities(yeast().iloc[given["first"] :][:100]).iloc[0, 1:])
    return given if min(r[1] - r[0], r[-1] - r[-2]) > 1e-6 else None


UNCENTRED = "This is the uncentered correlation. Pearson's does something to each profile first."
MIXED = "One part of the fraction divides by m and the other by m − 1."

QUESTIONS = [
    Answer(
        "three_measures",
        3,
        by_hand=True,
        practice=profiles([1, 2, 3, 5, 9], [4, 2, 5, 8, 6]),
        draw=two_profiles,
        right=three,
        steps=("the Euclidean distance", "Pearson's correlation", "Spearman's correlation"),
        mistakes=[
            Mistake("The distance is still squared.", lambda pair: three(pair) ** [2, 1, 1]),
            Mistake("That is the Manhattan distance.", lambda pair: three(pair, "manhattan")),
            Mistake(UNCENTRED, lambda pair: three(pair, second="uncentered")),
            Mistake(MIXED, lambda pair: three(pair) * [1, 0.8, 0.8]),
        ],
        hints=[
            "Both means are whole numbers. Write the centred profiles under the given ones.",
            "For Spearman, replace each profile by its ranks, 1 to 5, and repeat Pearson's sums.",
        ],
    ),
    Function(
        "pearson",
        3,
        right=pearson,
        case=pair_of,
        sizes=(3, 4, 5, 8),
        forbid=READY_MADE,
        mistakes=[
            Mistake(UNCENTRED, cosine),
            Mistake(MIXED, lambda x, y: pearson(x, y) * (len(x) - 1) / len(x)),
            Mistake(
                "The top of the fraction divides by m − 1, as `np.cov` does, and the bottom by m.",
                lambda x, y: pearson(x, y) * len(x) / (len(x) - 1),
            ),
            Mistake(
                "Doubling a profile changes your result. Look at the bottom of the fraction.",
                lambda x, y: pearson(x, y) / (len(x) * x.std() * y.std()),
            ),
            Mistake("That is the distance, not the correlation.", lambda x, y: 1 - pearson(x, y)),
        ],
        hints=[
            "Centre both profiles first.",
            "`a @ b` is the sum of the products of two arrays. You need three such sums.",
        ],
    ),
    Repair(
        "pearson_with_gaps",
        4,
        right=pearson,
        bug=centred_too_soon,
        case=pair_with_gaps,
        sizes=(5, 6, 7, 9),
        forbid=READY_MADE,
        mistakes=[
            Mistake(
                "Gaps now count as measurements of 0.",
                lambda x, y: pearson(np.nan_to_num(x), np.nan_to_num(y)),
            ),
            Mistake(
                "Gaps are now filled with the gene's mean, which pulls the correlation towards 0.",
                lambda x, y: cosine(*(np.nan_to_num(v - np.nanmean(v)) for v in (x, y))),
            ),
            Mistake(UNCENTRED, lambda x, y: cosine(*(v[~np.isnan(x + y)] for v in (x, y)))),
        ],
        hints=[
            "Try `[1, 2, 3, 100]` against `[1, 2, 3, nan]`. What should come out?",
            "Which values go into each mean, and which into the sums?",
        ],
    ),
    Example(
        "two_genes",
        4,
        shape=(2, range(4, 13)),
        needs=[
            Need(
                "A gene repeats a value, so its ranks tie.",
                lambda pair: all(len(set(row)) == len(row) for row in pair),
                [[1, 1, 2, 3], [1, 2, 3, 4]],
            ),
            Need(
                "Pearson's correlation is not above 0.9.",
                lambda pair: score(pair, "pearson") > 0.9,
                [[1, 2, 3, 4], [4, 3, 2, 1]],
            ),
            Need(
                "Spearman's correlation is not below 0.",
                lambda pair: score(pair, "spearman") < -1e-9,
                [[1, 2, 3, 99], [3, 2, 1, 99]],
            ),
        ],
        hints=[
            "One scratch on an array can carry Pearson's correlation by itself.",
            "To Spearman, that scratch is only one rank. How many conditions outvote it?",
        ],
    ),
    Answer(
        "partners",
        3,
        practice={"first": 1},
        draw=clear_partners,
        right=partners,
        steps=(
            "the most alike gene",
            "its correlation",
            "the most opposite gene",
            "its correlation",
        ),
        mistakes=[
            Mistake("Every gene is most like itself.", lambda given: partners(given, skip=0)),
            Mistake(
                "With absolute correlation, the least is an unrelated gene, not an opposite one.",
                lambda given: partners(given, "absolute"),
            ),
        ],
        hints=[
            "You need one row of `ll.similarities(genes)`, which copes with the gaps.",
            "A Series has `drop`, `max`, `idxmax`, `min` and `idxmin`.",
        ],
    ),
    Written(
        "which_measure",
        3,
        rubric={
            "Chooses a measure that keeps both kinds of target with the factor, and says why.": 1,
            "Deals with the scratches, with a reason.": 1,
            "Names something that the chosen measure cannot tell apart.": 1,
        },
        hints=["List the changes to a profile that should not matter here. Measures combine."],
    ),
]

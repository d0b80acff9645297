"""The key to problem set 3, on linkage."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.agglomerate import agglomerate
from ..algorithms.steps import Step
from ..data.tables import Floats
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..grading.values import partition
from ..measures.distances import distances
from .common import lettered, no_ties, yeast


def five_genes(random: Random) -> pd.DataFrame | None:
    """Always a pair, a second pair, a triple and the root, with no close call on the way."""
    D = lettered(random.choice(np.arange(2, 30), 10, replace=False).tolist())
    steps = agglomerate.steps(D, "average")
    ranked = [step.matrix.ranked_pairs() for step in steps[:6:2]]
    clear = all(pairs[1][0] - pairs[0][0] >= 1 for pairs in ranked)
    return D if clear and steps[-1].tree.linkage[:, 3].tolist() == [2, 2, 3, 5] else None


def heights(rule: str) -> Callable[[Any], Floats]:
    return lambda D: agglomerate(D, rule).linkage[:, 2]


def average_update(d_ir: float, d_is: float, n_r: int, n_s: int) -> float:
    return (n_r * d_ir + n_s * d_is) / (n_r + n_s)


def one_update(random: Random, size: int) -> tuple[Any, ...]:
    d_ir, d_is = random.choice(np.arange(1.0, 5 * size), 2, replace=False).tolist()
    return d_ir, d_is, *(random.choice(size, 2, replace=False) + 1).tolist()


def drive_update(update: Callable[..., float]) -> Sequence[Step]:
    def rule(d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Any) -> Floats:
        pairs = zip(d_ir.tolist(), d_is.tolist(), strict=True)
        return np.array([update(a, b, int(n_r), int(n_s)) for a, b in pairs], dtype=float)

    level = pd.DataFrame({"level": [0, 4, 9, 15, 16]}, index=list("ABCDE"))
    return agglomerate.steps(distances(level, "euclidean"), rule)


def complete_heights(D: Floats) -> Floats:
    return heights("complete")(D)


def stale_heights(D: Floats, rows: bool = True) -> list[float]:
    """Complete linkage that updates only the new cluster's row, or only its column."""
    D, alive, found = np.array(D, dtype=float), list(range(len(D))), []
    while len(alive) > 1:
        height, r, s = min((D[i, j], i, j) for i in alive for j in alive if i < j)
        found.append(height)
        (D if rows else D.T)[r] = np.maximum(D[r], D[s])
        alive.remove(s)
    return found


def untied_matrix(random: Random, size: int) -> tuple[Floats]:
    D = np.zeros((size, size))
    D[np.triu_indices(size, 1)] = random.permutation(size * (size - 1) // 2) + random.integers(1, 9)
    return (D + D.T,)


def halves(levels: Floats, rule: str) -> list[int]:
    return partition(agglomerate(distances(levels[:, None], "euclidean"), rule).cut(k=2))


def sizes(given: dict[str, int], rule: str = "complete", metric: str = "pearson") -> list[int]:
    genes = yeast().iloc[given["first"] : given["first"] + 120]
    labels = agglomerate(distances(genes, metric), rule).cut(k=given["k"])
    return labels.value_counts().tolist()


QUESTIONS = [
    Answer(
        "join_heights",
        3,
        by_hand=True,
        practice=lettered([4, 9, 20, 17, 13, 24, 18, 15, 12, 6]),
        draw=five_genes,
        right=heights("average"),
        steps="join",
        mistakes=[
            Mistake(
                "You took the plain mean of two distances. Do both clusters hold as many genes?",
                heights("weighted"),
            ),
            Mistake("You kept the smaller distance, which is single linkage.", heights("single")),
            Mistake(
                "You kept the larger distance, which is complete linkage.", heights("complete")
            ),
            Mistake(
                "These are halved. In this course a join is drawn at the distance itself.",
                lambda D: heights("average")(D) / 2,
            ),
        ],
        hints=[
            "The first height is the least entry off the diagonal.",
            "After each join, write out the smaller matrix before you look for the next pair.",
            "Any entry can be checked: it is the mean over all pairs with one gene on each side.",
        ],
    ),
    Function(
        "average_update",
        3,
        right=average_update,
        case=one_update,
        drive=drive_update,
        mistakes=[
            Mistake(
                "This is an unweighted average: a lone gene counts as much as a large cluster.",
                lambda d_ir, d_is, n_r, n_s: (d_ir + d_is) / 2,
            ),
            Mistake(
                "Each distance is weighted by the size of the other cluster.",
                lambda d_ir, d_is, n_r, n_s: average_update(d_ir, d_is, n_s, n_r),
            ),
            Mistake(
                "The weights do not add up to 1. How many genes have a vote?",
                lambda d_ir, d_is, n_r, n_s: (n_r * d_ir + n_s * d_is) / 2,
            ),
        ],
        hints=[
            "If i is one gene, `d_ir` is a mean of `n_r` distances. What is their sum?",
            "Add up the distances to all the genes of t, then divide by how many there are.",
        ],
    ),
    Repair(
        "complete_heights",
        4,
        right=complete_heights,
        bug=stale_heights,
        case=untied_matrix,
        sizes=(3, 4, 5, 7),
        steps="join",
        mistakes=[
            Mistake(
                "Now the column is kept up to date, but the row is not.",
                lambda D: stale_heights(D, rows=False),
            ),
            Mistake(
                "The maximum was right. With the minimum this is single linkage.",
                heights("single"),
            ),
        ],
        hints=[
            "Try three genes, of which the last two are closest. Print `D` after the first join.",
            "A distance matrix is symmetric. Is this one, after an update?",
        ],
    ),
    Example(
        "levels",
        4,
        shape=(4,),
        needs=[
            Need("Two of the six distances tie, or one is 0.", no_ties, fails_on=[0, 1, 2, 7]),
            Need(
                "Single and complete linkage give the same two clusters on these levels.",
                lambda levels: halves(levels, "single") != halves(levels, "complete"),
                fails_on=[0, 1, 10, 13],
            ),
        ],
        hints=[
            "On a line, single linkage cuts at the widest gap between neighbours.",
            "Let the gaps grow slowly from left to right. Where does the third gene go?",
        ],
    ),
    Answer(
        "cluster_sizes",
        3,
        practice={"first": 0, "k": 4},
        draw=lambda random: {"first": int(random.integers(1, 630)), "k": 4},
        right=sizes,
        tidy=sorted,
        steps="size (from the smallest) number",
        mistakes=[
            Mistake(
                "These come from average linkage, which is the default. Name the rule.",
                lambda given: sizes(given, "average"),
            ),
            Mistake(
                "These come from 1 − |r|, which puts opposite phases together.",
                lambda given: sizes(given, metric="absolute"),
            ),
        ],
        hints=[
            "You need `ll.distances`, `ll.agglomerate` and the tree's `cut`.",
            "`value_counts()` counts the genes that have each label.",
        ],
    ),
    Written(
        "why_chains",
        3,
        rubric={
            "Says what single linkage needs in order to join two clusters.": 1,
            "Links that to a feature of expression data, to explain both outcomes.": 1,
            "Recommends a rule, with a reason that follows from its definition.": 1,
        },
        hints=["Think of a gene whose peak falls midway between those of two groups."],
    ),
]

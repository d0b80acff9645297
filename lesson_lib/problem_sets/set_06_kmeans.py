"""The key to problem set 6, on k-means."""

import functools
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.kmeans import Assigned, kmeans, lloyd
from ..algorithms.points import Points
from ..algorithms.steps import Step
from ..data import datasets
from ..data.prepare import standardize
from ..data.tables import Floats, Ints
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written

LESSON_GENES = pd.DataFrame(
    {
        "sample 1": [1, 1, 2, 3, 3, 7, 8, 9, 10, 11, 10, 11, 13, 14],
        "sample 2": [2, 4, 1, 3, 5, 7, 6, 8, 6, 8, 2, 1, 3, 2],
    },
    index=list("ABCDEFGHIJKLMN"),
)


def squared(points: Floats, centres: Floats) -> Floats:
    """One row a gene, one column a centre."""
    return ((points[:, None] - centres) ** 2).sum(axis=2)


def grid_points(random: Random, count: int) -> Floats:
    """Distinct points whose two coordinates are digits."""
    return np.column_stack(np.divmod(random.choice(100, count, replace=False), 10)).astype(float)


def lettered(points: Any) -> pd.DataFrame:
    return pd.DataFrame(points, list("ABCDEF"), LESSON_GENES.columns).astype(int)


def six_genes(random: Random) -> pd.DataFrame | None:
    """Clusters of two and four, with means in halves. Then one gene moves. Nothing ties."""
    points = grid_points(random, 6)
    before = squared(points, points[:2])
    labels = before.argmin(axis=1)
    if labels.sum() not in (2, 4) or ((centres := move_centres(points, labels, 2)) % 0.5).any():
        return None
    after = squared(points, centres)
    clear = np.ptp([before, after], axis=2).min() >= 1
    return lettered(points) if clear and (after.argmin(axis=1) != labels).sum() == 1 else None


def own_squares(genes: pd.DataFrame) -> Floats:
    """Each gene's squared distance to its own centre, after each of three half-steps."""
    start, *steps = kmeans.steps(genes, 2, genes.iloc[:2])
    return np.array([((start.points.x - s.centres[s.labels]) ** 2).sum(axis=1) for s in steps[:3]])


def move_centres(points: Floats, labels: Ints, k: int) -> Floats:
    return middles(points, labels, k, lambda own: own.mean(axis=0))


def middles(points: Floats, labels: Ints, k: int, middle: Callable[[Floats], Any]) -> Floats:
    return np.array([middle(points[labels == j]) for j in range(k)])


def labelled_points(random: Random, size: int) -> tuple[Any, ...]:
    k = 2 if size < 7 else 3
    points = random.integers(10, size=(size, 2 if size < 9 else 3)).astype(float)
    return points, random.permutation(np.arange(size) % k), k


def drive_move(move: Callable[..., Any]) -> Sequence[Step]:
    def means(points: Points, labels: Ints) -> Floats:
        centres = np.array(move(points.x + points.origin, labels.copy(), 3), dtype=float)
        if centres.shape != (3, 2) or not np.isfinite(centres).all():
            raise ValueError("three clusters in a plane need three rows of two finite numbers.")
        return centres - points.origin

    points = Points(LESSON_GENES, 3)
    with swapped(Points, "means", means):
        return lloyd.steps(points, points.as_centres([[1, 6], [5, 3], [8, 1]], 3), 10)


def next_chances(points: Floats, centres: Floats) -> Floats:
    return in_proportion(squared(points, centres).min(axis=1))


def in_proportion(values: Floats) -> Floats:
    return values / values.sum()


def some_drawn(random: Random, size: int) -> tuple[Floats, Floats]:
    points = grid_points(random, size)
    return points, points[random.choice(size, (size + 1) // 2, replace=False)]


def never_ties(points: Floats) -> bool:
    start, *steps = kmeans.steps(points, 2, points[:2])
    choices = [squared(start.points.x, s.centres) for s in steps if isinstance(s, Assigned)]
    return not any(np.isclose(c[:, 0], c[:, 1], atol=0).any() for c in choices)


def ends_above(points: Floats, factor: float) -> bool:
    """Whether k-means ends at this many times the least cost of any two clusters, or more."""
    splits = (np.array([0, *rest]) for rest in product((0, 1), repeat=3) if any(rest))
    least = min(((points - move_centres(points, s, 2)[s]) ** 2).sum() for s in splits)
    return bool(kmeans(points, 2, points[:2]).cost >= factor * least * (1 - 1e-9))


@functools.cache
def yeast() -> pd.DataFrame:
    return datasets.load("spellman").table.filter(like="alpha").dropna()


def three_runs(given: dict[str, int], scaled: bool = True) -> list[Any]:
    genes = yeast().iloc[given["first"] : given["first"] + 150]
    genes = standardize(genes) if scaled else genes
    return [kmeans(genes, 5, genes.iloc[row : row + 5]) for row in (0, 5, 10)]


QUESTIONS = [
    Answer(
        "half_step_costs",
        3,
        by_hand=True,
        practice=lettered([[1, 1], [4, 2], [1, 3], [7, 6], [8, 4], [9, 6]]),
        draw=six_genes,
        right=lambda genes: own_squares(genes).sum(axis=1),
        steps=("the first assignment", "the move", "the second assignment"),
        mistakes=[
            Mistake(
                "You added plain distances. Look again at the definition of W.",
                lambda genes: np.sqrt(own_squares(genes)).sum(axis=1),
            ),
            Mistake(
                "These are means over the genes. The cost is a total.",
                lambda genes: own_squares(genes).mean(axis=1),
            ),
            Mistake(
                "Your second cost lets a gene change cluster. A move changes only the centres.",
                lambda genes: own_squares(genes).sum(axis=1)[[0, 2, 2]],
            ),
        ],
        hints=[
            "Make a table of each gene's squared distance to each of the two centres.",
            "A and B count as genes too, both in the means and in the cost.",
            "Make the table again for the moved centres. It gives both of the last two costs.",
        ],
    ),
    Function(
        "move_centres",
        3,
        right=move_centres,
        case=labelled_points,
        sizes=(3, 5, 7, 9),
        drive=drive_move,
        steps="row",
        mistakes=[
            Mistake(
                "Each sum is divided by the number of all the genes. How many went into it?",
                lambda points, labels, k: middles(
                    points, labels, k, lambda own: own.sum(axis=0) / len(points)
                ),
            ),
            Mistake(
                "Each centre is one number, an average over the conditions too. Name an axis.",
                lambda points, labels, k: middles(points, labels, k, np.mean),
            ),
            Mistake(
                "These are medians. Which middle makes the squared distances least?",
                lambda points, labels, k: middles(
                    points, labels, k, lambda own: np.median(own, axis=0)
                ),
            ),
            Mistake(
                "These are the clusters' sums, so a large cluster's centre flies away.",
                lambda points, labels, k: middles(points, labels, k, lambda own: own.sum(axis=0)),
            ),
        ],
        hints=[
            "`labels == j` is True for the genes of cluster j, and can pick rows of `points`.",
            "A centre has one number for each condition, so average down the columns.",
        ],
    ),
    Repair(
        "next_chances",
        4,
        right=next_chances,
        bug=lambda points, centres: next_chances(points, centres[-1:]),
        case=some_drawn,
        sizes=(3, 4, 5, 6),
        steps="gene number",
        mistakes=[
            Mistake(
                "Every centre now counts towards each gene's chance. Only one should.",
                lambda points, centres: in_proportion(squared(points, centres).sum(axis=1)),
            ),
            Mistake(
                "Each gene is now measured from its farthest centre.",
                lambda points, centres: in_proportion(squared(points, centres).max(axis=1)),
            ),
            Mistake(
                "The centres are right, but the chances now follow the unsquared distance.",
                lambda points, centres: in_proportion(np.sqrt(next_chances(points, centres))),
            ),
        ],
        hints=[
            "What chance should a gene have if it is already a centre? Try two centres.",
            "What does the loop remember from one centre to the next?",
        ],
    ),
    Example(
        "trap",
        4,
        shape=(4, 2),
        needs=[
            Need(
                "Two of the genes are at the same point.",
                lambda points: len(np.unique(points, axis=0)) == 4,
                fails_on=[[0, 0], [0, 0], [5, 0], [5, 1]],
            ),
            Need(
                "At some assignment a gene is equally near to both centres.",
                never_ties,
                fails_on=[[0, 0], [2, 0], [1, 5], [9, 9]],
            ),
            Need(
                "From this start k-means finds the best two clusters.",
                lambda points: ends_above(points, 1.000001),
                fails_on=[[0, 0], [5, 0], [0, 1], [5, 1]],
            ),
            Need(
                "That is a local optimum, but its cost is under 100 times the best. Exaggerate.",
                lambda points: ends_above(points, 100),
                fails_on=[[0, 0], [0, 1], [2, 0], [2, 1]],
            ),
        ],
        hints=[
            "Make two tight pairs, far apart, and let both centres start in the same pair.",
            "The border between the centres should cut through both pairs, before and after "
            "the move.",
        ],
    ),
    Answer(
        "three_costs",
        3,
        practice={"first": 0},
        draw=lambda random: {"first": int(random.integers(1, 464))},
        right=lambda given: [run.cost for run in three_runs(given)],
        tolerance=0.06,
        steps="run",
        mistakes=[
            Mistake(
                "These are the costs of the raw values. Standardise the genes first.",
                lambda given: [run.cost for run in three_runs(given, scaled=False)],
            ),
            Mistake(
                "These are costs for one gene on average. Give the totals.",
                lambda given: [run.cost / 150 for run in three_runs(given)],
            ),
        ],
        hints=[
            "You need `ll.standardize`, and the `cost` of what `ll.kmeans` returns.",
            "The third argument of `ll.kmeans` is the start. Take it from the standardised table.",
        ],
    ),
    Written(
        "why_not_twenty",
        3,
        rubric={
            "Says how the best cost depends on k, and why.": 1,
            "Says what getting k clusters from k-means does or does not show about the genes.": 1,
            "Proposes a better way to choose k, and says how it could fail on these genes.": 1,
        },
        hints=["What would the same search choose if k could go up to 150?"],
    ),
]

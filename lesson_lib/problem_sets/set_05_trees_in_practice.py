"""The key to problem set 5, on DIANA and the choices behind a tree."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import divide as diana
from ..algorithms.agglomerate import agglomerate
from ..algorithms.steps import Step
from ..data import datasets
from ..data.prepare import screen
from ..data.tables import Floats, Ints
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..grading.values import partition, unordered
from ..measures.distances import distances
from .common import lettered, no_ties

PRACTICE = lettered([3, 6, 14, 12, 5, 13, 10, 11, 9, 4])


def five_genes(random: Random) -> pd.DataFrame | None:
    """The seed and its one follower each win clearly, and nobody else wants to move."""
    D = lettered(random.choice(np.arange(2, 20), 10, replace=False).tolist())
    _, _, seed, follower, after, *_ = diana.divide.steps(D)
    if not (isinstance(follower, diana.Moved) and isinstance(after, diana.Split)):
        return None
    rest = [gene for gene in range(5) if gene != seed.gene]
    gains = sorted(np.subtract(*two_means(D.to_numpy(), g, rest, [seed.gene])) for g in rest)
    sums = sorted(D.sum())
    clear = sums[-1] > sums[-2] and gains[-1] > max(gains[-2], 0) + 0.1
    return D if clear and (after.best_gain or 0) < -0.1 else None


def first_split(D: pd.DataFrame, scales: tuple[float, float] = (1, 1)) -> list[Any]:
    """`scales` spoil the seed's and the follower's mean distance to the rest."""
    _, widest, seed, follower, *_ = diana.divide.steps(D)
    gain = scales[1] * follower.to_rest - follower.to_splinter
    names = D.index[[seed.gene, follower.gene]]
    return [widest.diameter, names[0], scales[0] * seed.to_rest, names[1], gain]


def two_means(D: Floats, gene: int, rest: list[int], splinter: list[int]) -> tuple[float, float]:
    return D[gene, rest].sum() / (len(rest) - 1), D[gene, splinter].mean()


def half_split(random: Random, size: int) -> tuple[Any, ...]:
    D = np.triu(random.integers(1, 10, (size, size)), 1).astype(float)
    order, moved = random.permutation(size).tolist(), int(random.integers(1, size - 1))
    return D + D.T, order[-1], sorted(order[moved:]), sorted(order[:moved])


def drive_means(means: Callable[..., Any]) -> Sequence[Step]:
    D, original = PRACTICE.to_numpy(dtype=float), diana.mean_distances

    def mean_distances(members: Ints, rest: np.ndarray, *sums: Floats) -> Any:
        found = np.array(original(members, rest, *sums))
        for i in np.flatnonzero(rest & ~rest.all()):  # the seed is chosen as before
            found[:, i] = means(D, members.item(i), members[rest].tolist(), members[~rest].tolist())
        return found

    with swapped(diana, "mean_distances", mean_distances):
        return diana.divide.steps(PRACTICE)


def top(scores: Callable[[Floats], Floats]) -> Callable[[Floats, int], Ints]:
    return lambda table, keep: np.argsort(-scores(table))[:keep]


def most_variable(table: Floats, keep: int) -> list[int]:
    return screen(pd.DataFrame(table), keep).index.tolist()


def genes_to_screen(random: Random, size: int) -> tuple[Floats, int]:
    while True:
        table = random.integers(0, 10, (size, 4)) + random.integers(0, 20, (size, 1))
        if len({0, *table.var(axis=1).round(6)}) > size:  # no tie, and nothing flat
            return table.astype(float), size // 2


def differ(levels: Floats) -> bool:
    D = distances(levels[:, None], "euclidean")
    return partition(diana.divide(D).cut(k=2)) != partition(agglomerate(D).cut(k=2))


@functools.cache
def golub() -> pd.DataFrame:
    return datasets.load("golub").table


def top_heights(given: dict[str, int], choose: Any = screen, build: Any = agglomerate) -> Floats:
    patients = golub().iloc[:, np.arange(38) != given["without"]]
    return build(distances(choose(patients, given["keep"]).T)).linkage[-3:, 2]


ITSELF = "The mean counts the gene's distance to itself, and so divides by one too many."

QUESTIONS = [
    Answer(
        "first_split",
        3,
        by_hand=True,
        practice=PRACTICE,
        draw=five_genes,
        right=first_split,
        steps=("the height", "the first gene", "its mean distance", "the second gene", "its gain"),
        mistakes=[
            Mistake(ITSELF, lambda D: first_split(D, (4 / 5, 3 / 4))),
            Mistake(
                "Those come from sums of distances, not means.", lambda D: first_split(D, (4, 3))
            ),
            Mistake(
                "The gain has the wrong sign. A gene gains when the splinter group is nearer.",
                lambda D: [*first_split(D)[:4], -first_split(D)[4]],
            ),
        ],
        hints=[
            "The gene with the greatest row sum has the greatest mean distance.",
            "Once it has left, each other gene has three companions and one rebel to compare.",
        ],
    ),
    Function(
        "two_means",
        3,
        right=two_means,
        case=half_split,
        sizes=(3, 4, 5, 7),
        drive=drive_means,
        steps=("the mean distance to the rest", "the mean distance to the splinter group"),
        mistakes=[
            Mistake(ITSELF, lambda D, g, rest, moved: (D[g, rest].mean(), D[g, moved].mean())),
            Mistake(
                "These are sums, so the larger group always seems farther away.",
                lambda D, g, rest, moved: (D[g, rest].sum(), D[g, moved].sum()),
            ),
            Mistake("The two are the wrong way round.", lambda *case: two_means(*case)[::-1]),
        ],
        hints=[
            "`D[gene, splinter]` is an array of the gene's distances to that group.",
            "The gene is itself one of `rest`. How many distances to others does that leave?",
        ],
    ),
    Repair(
        "most_variable",
        4,
        right=most_variable,
        bug=top(lambda table: (table**2).mean(axis=1)),
        case=genes_to_screen,
        sizes=(2, 3, 4, 7),
        tidy=unordered,
        mistakes=[
            Mistake("These are the genes that vary least.", top(lambda table: -table.var(axis=1))),
            Mistake(
                "Each gene is measured from the mean of the whole table, not from its own.",
                top(lambda table: ((table - table.mean()) ** 2).mean(axis=1)),
            ),
        ],
        hints=[
            "Try a housekeeping gene, `[9, 9, 9, 9]`, beside a lively one, `[0, 3, 0, 3]`.",
            "Print the shape of each of the two terms of `variance`.",
        ],
    ),
    Example(
        "levels",
        4,
        shape=(range(4, 8),),
        needs=[
            Need("Two of the distances tie, or one is 0.", no_ties, [3, 5, 8, 11]),
            Need("Both methods give the same two clusters.", differ, [0, 1, 10, 13]),
        ],
        hints=[
            "Average linkage never parts a pair that it joined early. DIANA has not met that pair.",
            "Put the closest pair in the middle of the range, with one gene far out on each side.",
        ],
    ),
    Answer(
        "top_heights",
        3,
        practice={"keep": 300, "without": 0},
        draw=lambda random: {
            "keep": int(random.integers(50, 800)),
            "without": int(random.integers(38)),
        },
        right=top_heights,
        tidy=sorted,
        tolerance=0.0011,
        steps="height (from the lowest) number",
        mistakes=[
            Mistake(
                "These come from all the genes. Screen them first.",
                lambda given: top_heights(given, lambda table, keep: table),
            ),
            Mistake(
                "These come from the first genes of the table, not the most variable.",
                lambda given: top_heights(given, pd.DataFrame.head),
            ),
            Mistake(
                "These are diameters, as in DIANA.",
                lambda given: top_heights(given, build=diana.divide),
            ),
        ],
        hints=[
            "Screen while the genes are rows. Transpose after that.",
            "The last entries of a tree's `heights` are its highest joins.",
        ],
    ),
    Written(
        "why_circular",
        3,
        rubric={
            "Explains why the tree would look like this even if the drug made no difference.": 1,
            "Proposes a control that repeats the whole recipe.": 1,
            "Gives a sound way to choose the genes.": 1,
        },
        hints=["Among 10,000 random genes, how many pass a test at the 1% level?"],
    ),
]

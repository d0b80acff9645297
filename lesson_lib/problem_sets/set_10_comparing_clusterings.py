"""The key to problem set 10, on comparing clusterings."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import hcs
from ..algorithms.agglomerate import agglomerate
from ..algorithms.steps import Step
from ..data import datasets
from ..data.prepare import impute, standardize
from ..data.tables import Floats, Ints, Mask
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..measures import agreement
from ..measures.agreement import count_pairs, jaccard, minkowski
from ..measures.distances import distances
from ..measures.homogeneity import homogeneity

TRUTH = [0, 0, 0, 1, 1, 1]


def labelled(truth: Iterable[int], found: Iterable[int]) -> pd.DataFrame:
    return pd.DataFrame([list(truth), list(found)], ["truth", "found"], list("ABCDEFGHIJKL"))


def twelve_genes(random: Random) -> pd.DataFrame | None:
    """Three clusters of two or more on each side, and two singletons among the found."""
    truth = np.sort(random.integers(3, size=12))
    found = np.where(random.random(12) < 0.5, truth, random.integers(3, size=12))
    found = random.permutation(3)[found]
    found[random.choice(12, 2, replace=False)] = -1
    least = min(np.bincount(x[x >= 0], minlength=3).min() for x in (truth, found))
    return labelled(truth, found) if least > 1 else None


def pair_scores(labels: pd.DataFrame) -> list[float]:
    counts = count_pairs(labels.iloc[0], labels.iloc[1])
    return [*counts, counts.jaccard(), counts.minkowski()]


def pair_scores_times(labels: pd.DataFrame, factor: int, power: int) -> list[float]:
    *counts, J, M = pair_scores(labels)
    return [*(factor * count for count in counts), J, M**power]


def cluster_sizes(labels: Sequence[int]) -> list[int]:
    return [size for label, size in Counter(labels).items() if label != -1]


def count_mates(labels: Sequence[int]) -> int:
    return sum(m * (m - 1) // 2 for m in cluster_sizes(labels))


def some_labels(random: Random, size: int) -> tuple[list[int]]:
    labels = random.integers(-1, 1 + size // 3, size).tolist()
    return (random.permutation([*labels, *[-1] * (size // 6 * 2)]).tolist(),)


def drive_pairs(count: Callable[..., int]) -> Sequence[Step]:
    def mates(labels: Ints) -> agreement.Mates:
        return agreement.Mates(np.bincount(labels[labels >= 0]), round(count(labels.tolist())))

    truth = pd.Series([0, 0, 0, 0, 1, 1, 1, 1], index=list("ABCDEFGH"))
    with swapped(agreement, "mates", mates):
        return count_pairs.steps(truth, [0, 0, 0, 1, 1, 1, -1, -1])


def placed(points: Any) -> pd.DataFrame:
    names = ["node P", "node Q", "first gene", "second gene", "third gene"]
    return pd.DataFrame(points, names, ["condition 1", "condition 2"])


def som_moves(points: pd.DataFrame, taus: Sequence[float]) -> tuple[Floats, list[int], float]:
    """The nodes at the end, each iteration's winner, and the narrowest win."""
    nodes, genes = np.split(points.to_numpy(float, copy=True), [2])
    winners, margins = [], []
    for gene, tau in zip(genes, taus, strict=True):
        apart = np.linalg.norm(nodes - gene, axis=1)
        winners.append(winner := int(apart.argmin()))
        margins.append(np.ptp(apart))
        nodes[winner] += tau * (gene - nodes[winner])
    return nodes, winners, min(margins)


def nodes_after(*taus: float) -> Callable[[pd.DataFrame], Floats]:
    return lambda points: som_moves(points, taus)[0]


def two_nodes(random: Random) -> pd.DataFrame | None:
    """One node wins first and last, and never narrowly."""
    points = placed([divmod(place, 11) for place in random.choice(121, 5, replace=False).tolist()])
    _, (first, second, third), margin = som_moves(points, (0.6, 0.3, 0.2))
    return points if first == third != second and margin > 2 else None


def cuts(edges: Any, largest: int) -> list[tuple[int, Mask]]:
    """Each side of up to `largest` genes, after the number of edges that leave it."""
    genes, joined = np.arange(len(edges)), np.array(edges, dtype=int)
    groups = (group for size in range(largest) for group in combinations(genes, size + 1))
    sides = np.array([[gene in group for gene in genes] for group in groups])
    return list(zip(((sides @ joined) * ~sides).sum(axis=1).tolist(), sides, strict=True))


def least_cut(edges: Any, largest: int) -> int:
    return min(size for size, _ in cuts(edges, largest))


def smallest_cut(edges: Any) -> int:
    return least_cut(edges, len(edges) // 2)


def two_groups(random: Random, size: int) -> tuple[Ints]:
    """Two complete groups with few edges between them. Each size catches another shortcut."""
    few, bridges = {4: (2, [0]), 5: (1, [1, 2, 3]), 6: (3, [0, 1]), 7: (2, [2, 4]), 8: (3, [1])}[
        size
    ]
    side = random.permutation(size) < few
    edges = (side[:, None] == side) & ~np.eye(size, dtype=bool)
    for i, j in random.permutation(np.argwhere(np.outer(side, ~side)))[: random.choice(bridges)]:
        edges[i, j] = edges[j, i] = True
    return (edges.astype(int),)


def drive_hcs(smallest: Callable[..., int]) -> Sequence[Step]:
    def fewest_edges(edges: Mask) -> tuple[int, Mask]:
        size = smallest(edges.astype(int))
        for cut in cuts(edges, len(edges) // 2):
            if cut[0] == size:
                return cut
        raise ValueError(f"no cut of these {len(edges)} genes has {size} edges.")

    graph = np.kron(np.eye(2), np.ones((4, 4)))
    graph[3, 4] = graph[4, 3] = 1
    with swapped(hcs, "fewest_edges", fewest_edges):
        return hcs.hcs.steps(pd.DataFrame(graph, list("ABCDEFGH"), list("ABCDEFGH")), 0.5)


def are_labels(rivals: Floats) -> bool:
    return bool(((rivals == rivals.round()) & (rivals >= -1)).all())


def rivals_by(score: Callable[..., float], rivals: Floats) -> float:
    """By how much the first's score exceeds the second's."""
    return round(score(TRUTH, rivals[0]) - score(TRUTH, rivals[1]), 9)


@functools.cache
def yeast() -> tuple[pd.DataFrame, pd.Series]:
    spellman = datasets.load("spellman")
    z = standardize(impute(spellman.table.dropna(thresh=59)))
    assert spellman.labels is not None
    return z, spellman.labels[z.index]


@functools.cache
def trimmed(first: int) -> tuple[pd.DataFrame, pd.Series, pd.Series, pd.Series]:
    """The genes, their phases, their clusters, and those with the 30 worst fits as singletons."""
    z, phases = yeast()
    genes, phases = z.iloc[first : first + 120], phases.iloc[first : first + 120]
    labels = agglomerate(distances(genes, "pearson"), "average").cut(k=5)
    fit = genes.corrwith(genes.groupby(labels).transform("mean"), axis=1)
    return genes, phases, labels, labels.mask(fit.rank(method="first") <= 30, -1)


def cheat_scores(given: dict[str, int], aside: int = -1, drop: bool = False) -> list[float]:
    genes, phases, before, after = trimmed(given["first"])
    kept = (after >= 0) | (not drop)
    after = after.replace(-1, aside)
    H = [homogeneity(genes, labels).average for labels in (before, after)]
    return [H[0], jaccard(phases, before), H[1], jaccard(phases[kept], after[kept])]


QUESTIONS = [
    Answer(
        "pair_scores",
        3,
        by_hand=True,
        practice=labelled([0] * 5 + [1] * 4 + [2] * 3, [1, 1, 1, 2, -1, 2, 2, 2, 0, 0, 0, -1]),
        draw=twelve_genes,
        right=pair_scores,
        steps=("n11", "n10", "n01", "Jaccard", "Minkowski"),
        mistakes=[
            Mistake(
                "You counted the singletons as mates of each other. Is −1 a cluster?",
                lambda labels: pair_scores(labels.replace(-1, 9)),
            ),
            Mistake(
                "The truth and the found clustering have changed places.",
                lambda labels: pair_scores(labels[::-1]),
            ),
            Mistake(
                "Every pair is counted twice, once from each end.",
                lambda labels: pair_scores_times(labels, 2, 1),
            ),
            Mistake(
                "Only Minkowski is wrong: it lacks the last operation in its formula.",
                lambda labels: pair_scores_times(labels, 1, 2),
            ),
        ],
        hints=[
            "Write each clustering as groups of letters. How many pairs does a group hold?",
            "Mates in both share a true label and a found label. Group the genes by the two.",
            "Take n11 from each clustering's own number of pairs.",
        ],
    ),
    Answer(
        "nodes",
        2,
        by_hand=True,
        practice=placed([[1, 2], [9, 8], [6, 2], [5, 10], [2, 4]]),
        draw=two_nodes,
        right=nodes_after(0.6, 0.3, 0.2),
        steps=("node P", "node Q"),
        mistakes=[
            Mistake("You kept τ at the rate. It shrinks as i grows.", nodes_after(0.6, 0.6, 0.6)),
            Mistake("You counted the iterations from 1, not from 0.", nodes_after(0.3, 0.2, 0.15)),
            Mistake(
                "τ is the share of the way that the node moves, not the share that is left.",
                nodes_after(0.4, 0.7, 0.8),
            ),
        ],
        hints=[
            "Work out the three values of τ first.",
            "To find the winner, compare squared distances from where the nodes are now.",
        ],
    ),
    Function(
        "count_mates",
        3,
        right=count_mates,
        case=some_labels,
        sizes=(2, 3, 4, 6, 12),
        drive=drive_pairs,
        mistakes=[
            Mistake(
                "The singletons are counted as one cluster, but a singleton is nobody's mate.",
                lambda labels: count_mates([label + 1 for label in labels]),
            ),
            Mistake(
                "Every pair is counted twice, once from each end.",
                lambda labels: 2 * count_mates(labels),
            ),
            Mistake(
                "Each gene is counted as its own mate.",
                lambda labels: count_mates(labels) + sum(cluster_sizes(labels)),
            ),
            Mistake(
                "You have m where m − 1 belongs. How many mates has one gene in a cluster of m?",
                lambda labels: sum(m * m / 2 for m in cluster_sizes(labels)),
            ),
        ],
        hints=[
            "`set(labels)` holds each label once, and `labels.count(0)` counts the zeros.",
            "Each gene is paired with all the others in its cluster. How often is a pair met?",
        ],
    ),
    Repair(
        "smallest_cut",
        3,
        right=smallest_cut,
        bug=lambda edges: least_cut(edges, len(edges) // 2 - 1),
        case=two_groups,
        sizes=(4, 5, 6, 7, 8),
        drive=drive_hcs,
        mistakes=[
            Mistake(
                "Now only single genes are cut off. A whole group can hang by fewer edges.",
                lambda edges: least_cut(edges, 1),
            ),
            Mistake("This is always 0. Does one of your cuts leave a side empty?", lambda edges: 0),
        ],
        hints=[
            "Try two triangles that are joined by one edge.",
            "Print each `size` that is tried for six genes. Which should be there?",
        ],
    ),
    Example(
        "rivals",
        3,
        shape=(2, 6),
        needs=[
            Need(
                "A label is a whole number from 0 up, or −1 for a singleton.",
                are_labels,
                fails_on=[[0.5] * 6, TRUTH],
            ),
            Need(
                "Jaccard does not prefer the first clustering. Higher is better.",
                lambda rivals: rivals_by(jaccard, rivals) > 0,
                fails_on=[[0] * 6, TRUTH],
            ),
            Need(
                "Jaccard prefers the first, but Minkowski does not prefer the second. "
                "Lower is better.",
                lambda rivals: rivals_by(minkowski, rivals) > 0,
                fails_on=[TRUTH, [0] * 6],
            ),
        ],
        hints=[
            "With the truth fixed, Minkowski depends only on the number of wrong pairs.",
            "Let one clustering be far too bold, and the other far too timid.",
        ],
    ),
    Answer(
        "cheat_scores",
        3,
        practice={"first": 0},
        draw=lambda random: {"first": int(random.integers(1, 636))},
        right=cheat_scores,
        tolerance=0.0011,
        steps=("H_ave before", "Jaccard before", "H_ave after", "Jaccard after"),
        mistakes=[
            Mistake(
                "The 30 genes have become a sixth cluster. Which label marks a singleton?",
                lambda given: cheat_scores(given, aside=5),
            ),
            Mistake(
                "You took the 30 genes out of the truth too. Their lost pairs must still count.",
                lambda given: cheat_scores(given, drop=True),
            ),
        ],
        hints=[
            '`genes.groupby(labels).transform("mean")` has each gene\'s fingerprint in its row.',
            "`genes.corrwith(other, axis=1)` correlates two tables row by row.",
            "`nsmallest(30).index` names the genes whose labels must change.",
        ],
    ),
    Written(
        "fair_contest",
        3,
        rubric={
            "Explains how the number of clusters affects the reported score.": 1,
            "Explains how the singletons affect it.": 1,
            "Proposes a fairer comparison, with a score that would expose the difference.": 1,
        },
        hints=["Which genes enter H_ave, and how much does each shape its own fingerprint?"],
    ),
]

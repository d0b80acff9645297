"""The key to problem set 11, on silhouettes and stability."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.agglomerate import agglomerate
from ..algorithms.kmeans import kmeans
from ..algorithms.steps import Step
from ..data.prepare import shuffle
from ..data.tables import Floats, Ints
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..grading.values import letters
from ..measures import wadp
from ..measures.agreement import PairCounts, count_pairs
from ..measures.distances import distances
from ..measures.silhouette import silhouette
from .set_10_comparing_clusterings import yeast

SEVEN, HALVES = [0, 0, 0, 1, 1, 2, 2], np.repeat([0, 1], 3)
SLIPS = {
    "itself": "In a, the gene's distance to itself is counted. Divide by its number of mates.",
    "pooled": "Your b averages over every gene outside the cluster, not over one other cluster.",
    "one gene": "Your b is the distance to a single gene. It should be a mean.",
    "smaller": "You divided by the smaller of a and b, which lets a score leave −1 to 1.",
    "sign": "The signs are reversed: a gene that is close to its mates should score above 0.",
}


def silhouette_parts(row: Floats, labels: Ints, i: int) -> tuple[float, float, float]:
    return slipped("", row, labels, i)


def slipped(slip: str, row: Floats, labels: Ints, i: int) -> tuple[float, float, float]:
    """a, b and s, with one of the `SLIPS` or with none."""
    own = labels == labels[i]
    a = row[own].sum() / (own.sum() - (slip != "itself"))
    b = min(row[labels == other].mean() for other in set(labels[~own]))
    b = {"pooled": row[~own].mean(), "one gene": row[~own].min()}.get(slip, b)
    s = (b - a) / (min(a, b) if slip == "smaller" else max(a, b))
    return a, b, -s if slip == "sign" else s


def on_a_line(levels: Sequence[int]) -> pd.DataFrame:
    return pd.DataFrame([levels, SEVEN], ["level", "cluster"], list("ABCDEFG"))


def three_scores(genes: pd.DataFrame, slip: str = "") -> list[float]:
    level, labels = genes.to_numpy()
    return [slipped(slip, abs(level - level[i]), labels, i)[2] for i in (2, 3, 4)]


def seven_genes(random: Random) -> pd.DataFrame | None:
    """C is always misplaced, and D and E have different second choices."""
    level = np.sort(random.choice(30, 7, replace=False))
    lean = 2 * level[3:5] - level[:3].mean() - level[5:].mean()
    genes = on_a_line(level.tolist())
    return genes if lean[0] < -1 and lean[1] > 1 and three_scores(genes)[0] < -0.1 else None


def random_tree(random: Random, level: Floats) -> str:
    """Join neighbours on a line in a random order, in which the narrow gaps tend to go first."""
    parts, gaps = list("ABCDE"), (level + random.normal(size=4)).tolist()
    while gaps:
        gaps.pop(at := int(np.argmin(gaps)))
        parts[at : at + 2] = [f"({parts[at]},{parts[at + 1]})"]
    return parts[0]


def group_counts(trees: Sequence[str]) -> Counter[str]:
    counts, opened = Counter[str](), []
    for tree in trees:
        for at, character in enumerate(tree):
            if character == "(":
                opened.append(at)
            elif character == ")":
                counts[letters(tree[opened.pop() : at])] += 1
    return counts


def groups_in(least: int, largest: int = 4) -> Callable[[Sequence[str]], list[Any]]:
    """The groups of up to `largest` leaves that at least `least` of the trees have."""
    return lambda trees: [
        (group, n)
        for group, n in group_counts(trees).items()
        if n >= least and len(group) <= largest
    ]


def six_trees(random: Random) -> list[str]:
    level, names = random.normal(size=4), "".join(random.permutation(list("ABCDE")))
    return [random_tree(random, level).translate(str.maketrans("ABCDE", names)) for _ in range(6)]


def one_gene(random: Random, size: int) -> tuple[Floats, Ints, int]:
    labels = random.permutation(np.arange(size) % min(size // 2, 3))
    row, i = (
        random.choice(np.arange(1.0, 2 * size), size, replace=False),
        int(random.integers(size)),
    )
    row[i] = 0
    return row, labels, i


def drive_silhouette(parts: Callable[..., Any]) -> Sequence[Step]:
    """The library scores all the genes at once, so the learner's numbers go into its steps."""
    D = distances(pd.DataFrame([0, 1, 5, 7, 9, 15, 17], index=list("ABCDEFG")), "euclidean")
    start, own, others, nearest, scored, finished = silhouette.steps(D, SEVEN, gene="C")
    rows = enumerate(D.to_numpy(copy=True))
    found = np.array([parts(row, np.array(SEVEN), i) for i, row in rows], dtype=float)
    a, b, s = found[start.gene].tolist()
    own, nearest, scored = replace(own, a=a), replace(nearest, b=b), replace(scored, score=s)
    return start, own, others, nearest, scored, replace(finished, scores=found[:, 2])


def parted(before: Sequence[int], after: Sequence[int]) -> int:
    pairs = combinations(range(len(before)), 2)
    return sum(before[i] == before[j] and after[i] != after[j] for i, j in pairs)


def parted_by_label(before: Sequence[int], after: Sequence[int], both: bool = False) -> int:
    """The mates of which one, or exactly one, has a new label."""
    moved = [old != new for old, new in zip(before, after, strict=True)]
    mates = [(i, j) for i, j in combinations(range(len(before)), 2) if before[i] == before[j]]
    return sum(moved[i] != moved[j] or (moved[i] and not both) for i, j in mates)


def two_runs(random: Random, size: int) -> tuple[list[int], list[int]]:
    return random.integers(2, size=size).tolist(), random.integers(3, size=size).tolist()


def drive_wadp(count: Callable[..., int]) -> Sequence[Step]:
    def counted(before: Ints, after: Ints) -> PairCounts:
        D = round(count(before.tolist(), after.tolist()))
        return count_pairs(before, after)._replace(only_truth=D)

    corners = np.repeat([[0, 0], [3, 0], [9, 2]], 4, axis=0)
    points = corners + np.tile([[0, 0], [1, 0.4], [0.2, 1.5], [1.2, 1.8]], (3, 1))
    twelve = pd.DataFrame(points, list("ABCDEFGHIJKL"), ["condition 1", "condition 2"])
    with swapped(wadp, "count_pairs", counted):
        return wadp.wadp.steps(
            twelve, functools.partial(kmeans, restarts=2), 3, noise=0.8, repeats=4
        )


def settled(levels: Floats) -> bool:
    apart = abs(levels[:, None] - levels.reshape(2, 3).mean(axis=1))
    return bool((apart[range(6), HALVES] < apart[range(6), 1 - HALVES] - 1e-9).all())


def one_is_negative(levels: Floats) -> bool:
    return silhouette(abs(levels[:, None] - levels), HALVES).min() < -1e-9


def against_control(
    given: dict[str, int], rule: str = "complete", metric: str = "euclidean", afresh: bool = True
) -> list[float]:
    genes = yeast()[0].iloc[given["first"] : given["first"] + 100]
    real, control = distances(genes, metric), distances(shuffle(genes), metric)
    trees = agglomerate(real, rule), agglomerate(control if afresh else real, rule)
    judged = zip((real, control), trees, strict=True)
    return [silhouette(D, tree.cut(k=k)).mean() for D, tree in judged for k in (3, 12)]


QUESTIONS = [
    Answer(
        "three_scores",
        3,
        by_hand=True,
        practice=on_a_line([0, 2, 10, 12, 16, 20, 24]),
        draw=seven_genes,
        right=three_scores,
        steps=("gene C", "gene D", "gene E"),
        mistakes=[
            Mistake(message, functools.partial(three_scores, slip=slip))
            for slip, message in SLIPS.items()
        ],
        hints=[
            "For each gene, find three means: to its mates, and to each of the other clusters.",
            "Two genes of one cluster need not have the same second choice.",
        ],
    ),
    Answer(
        "kept_groups",
        2,
        by_hand=True,
        practice=[
            "(((A,B),C),(D,E))",
            "((A,(B,C)),(D,E))",
            "((D,E),(C,(B,A)))",
            "((((B,C),A),D),E)",
            "((A,(C,B)),(E,D))",
            "(((A,B),(D,E)),C)",
        ],
        draw=six_trees,
        right=groups_in(4),
        tidy=lambda groups: sorted([letters(group), count] for group, count in groups),
        steps="group (in alphabetical order) number",
        mistakes=[
            Mistake("You kept a group that is in exactly half of the trees.", groups_in(3)),
            Mistake("Leave out the group of all five genes: every tree has it.", groups_in(4, 5)),
            Mistake("You counted only pairs. A larger group is a node too.", groups_in(4, 2)),
        ],
        hints=[
            "Each pair of matching brackets is a group. A tree has three, besides the whole.",
            "A group is only a set of leaves. Their order, and how they join inside it, "
            "are ignored.",
        ],
    ),
    Function(
        "silhouette_parts",
        3,
        right=silhouette_parts,
        case=one_gene,
        sizes=(4, 5, 6, 9),
        steps=("a", "b", "s"),
        drive=drive_silhouette,
        mistakes=[
            Mistake(message, functools.partial(slipped, slip)) for slip, message in SLIPS.items()
        ],
        hints=[
            "`row[labels == 2]` holds the distances to the genes of cluster 2.",
            "The gene's own cluster includes the gene, at distance 0. Is it its own mate?",
            "Take one mean for each other label, and then choose among them.",
        ],
    ),
    Repair(
        "parted",
        3,
        right=parted,
        bug=parted_by_label,
        case=two_runs,
        sizes=(2, 3, 5, 9, 14),
        drive=drive_wadp,
        mistakes=[
            Mistake(
                "Pairs that are newly together are counted too. WADP charges nothing for them.",
                lambda before, after: parted(before, after) + parted(after, before),
            ),
            Mistake(
                "This still compares labels across runs. Two mates can both move, and yet part.",
                lambda before, after: parted_by_label(before, after, both=True),
            ),
            Mistake(
                "Every pair is counted twice, once from each end.",
                lambda before, after: 2 * parted(before, after),
            ),
        ],
        hints=[
            "Write one clustering of four genes in two different ways, and pass both.",
            "Has cluster 0 of one run anything to do with cluster 0 of the next?",
        ],
    ),
    Example(
        "levels",
        3,
        shape=(6,),
        needs=[
            Need(
                "Some gene is not strictly nearer to its own cluster's mean than to the other's.",
                settled,
                fails_on=[0, 1, 10, 11, 12, 13],
            ),
            Need(
                "K-means would keep these clusters, but no silhouette is below 0.",
                one_is_negative,
                fails_on=[0, 1, 2, 10, 11, 12],
            ),
        ],
        hints=[
            "A gene helps to place its cluster's mean, but is left out of its own a.",
            "Make one cluster wide and the other tight, and look at the edge of the wide one.",
        ],
    ),
    Answer(
        "mean_silhouettes",
        3,
        practice={"first": 0},
        draw=lambda random: {"first": int(random.integers(1, 656))},
        right=against_control,
        tolerance=0.0011,
        steps=("genes, k = 3", "genes, k = 12", "control, k = 3", "control, k = 12"),
        mistakes=[
            Mistake(
                "The control is judged with the real genes' clusters. It needs a tree of its own.",
                lambda given: against_control(given, afresh=False),
            ),
            Mistake(
                "These come from the distance 1 − r, which is the default. Name the metric.",
                lambda given: against_control(given, metric="pearson"),
            ),
            Mistake(
                "These come from average linkage, which is the default. Name the rule.",
                lambda given: against_control(given, "average"),
            ),
        ],
        hints=[
            "For each table you need `ll.distances`, `ll.agglomerate` and the tree's `cut`.",
            "`ll.silhouette` takes the distances and the labels, and gives one score a gene.",
        ],
    ),
    Written(
        "is_it_real",
        3,
        rubric={
            "Judges the noise that was added against a suitable standard.": 1,
            "Says what the score should be compared with, and why.": 1,
            "Gives a way for stable clusters to mislead, and a check for it.": 1,
        },
        hints=["What would WADP be with no noise at all? And on a table with no clusters?"],
    ),
]

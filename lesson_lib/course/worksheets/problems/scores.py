"""Pair counts, silhouettes and WADP on paper."""

import numpy as np
import pandas as pd

from ....algorithms.agglomerate import agglomerate
from ....algorithms.tree import Tree
from ....measures import agreement, silhouette, wadp
from ....views.captions import Caption, Formula, fixed
from ..problem import (
    Grid,
    Problem,
    Random,
    Variant,
    added,
    clusters,
    decimals,
    lead,
    letters,
    narrated,
    of_kind,
    rounded_distances,
    spelled,
    table_of,
)


def mates_caption(sentence: str, mates: agreement.Mates) -> Caption:
    pairs = added(m * (m - 1) // 2 for m in sorted(mates.sizes, reverse=True) if m > 1)
    formula = Formula(r"\text{pairs}", r"\sum m (m - 1) / 2", pairs, str(mates.pairs))
    return Caption(sentence, formula)


def draw_pairs(random: Random) -> Variant | None:
    """Two singletons, and three different counts, so that a mix-up shows."""
    truth, found = random.integers(0, 3, (2, 14))
    found = np.where(random.random(14) < 0.6, random.permutation(3)[truth], found)
    found[random.choice(14, 2, replace=False)] = -1
    if min(np.bincount(labels[labels >= 0], minlength=3).min() for labels in (truth, found)) < 2:
        return None
    steps = agreement.count_pairs.steps(truth, found)
    counts = steps[-1].counts
    if len(set(counts)) < 3 or min(counts) < 2:
        return None
    mates = [
        [", ".join(map(str, sorted(step.sizes[step.sizes > 1], reverse=True))), step.pairs]
        for step in of_kind(steps, agreement.Mates)
    ]
    scores = counts.jaccard(), counts.minkowski(), agreement.minkowski(found, truth)
    answers = [mates, [[*counts, *(decimals(score, 3) for score in scores)]]]
    labels = pd.DataFrame([truth, found], ["Truth", "Found"], letters(14))
    root = rf"\sqrt{{({counts.only_truth} + {counts.only_found}) / {mates[0][1]}}}"
    symbols = r"\sqrt{(n_{10} + n_{01}) / (n_{11} + n_{10})}"
    minkowski = Formula(r"\text{Minkowski}", symbols, root, decimals(scores[1], 3))
    union = f"{counts.both} / ({added(counts)})"
    jaccard = Formula(
        r"\text{Jaccard}", "n_{11} / (n_{11} + n_{10} + n_{01})", union, decimals(scores[0], 3)
    )
    working = [
        *map(
            mates_caption,
            ["In the truth:", "In the found clustering:", "In both:"],
            of_kind(steps, agreement.Mates),
        ),
        Caption(
            f"Take the {counts.both} shared pairs from each count, to leave the disputed ones.",
            jaccard,
        ),
        Caption("Minkowski divides by the true mates, so the order matters.", minkowski),
    ]
    return Variant(
        [table_of("Each gene's cluster", labels, half=False)._replace(widths=[2] + [1] * 14)],
        answers,
        working,
    )


PAIRS = Problem(
    "pairs",
    "Jaccard and Minkowski",
    ["count_pairs"],
    [
        "Two genes are mates if they share a cluster. A singleton, labelled −1, is nobody's mate. "
        "A group of $m$ genes holds $m (m - 1) / 2$ pairs. An overlap is a group of genes that "
        "share a cluster in both clusterings.",
        "Let $n_{11}$ count the pairs that are mates in both, $n_{10}$ those only in the truth, "
        "and $n_{01}$ those only in the found clustering. Jaccard is "
        "$n_{11} / (n_{11} + n_{10} + n_{01})$, and Minkowski is "
        r"$\sqrt{(n_{10} + n_{01}) / (n_{11} + n_{10})}$. Last, find Minkowski with the two "
        "clusterings swapped. Keep three decimal places.",
    ],
    [
        Grid(
            "Mates",
            ["", "Sizes of the groups above 1", "Pairs"],
            ["True clusters", "Found clusters", "Overlaps"],
        ),
        Grid(
            "Scores",
            ["", "$n_{11}$", "$n_{10}$", "$n_{01}$", "Jaccard", "Minkowski", "Swapped"],
            ["Value"],
        ),
    ],
    draw_pairs,
)


def draw_silhouette(random: Random) -> Variant | None:
    """A fair clustering in which one gene is misplaced."""
    D = rounded_distances(random, 7, 20)
    labels = agglomerate(D, "complete").cut(k=3).to_numpy().copy()
    labels[random.integers(7)] = random.integers(3)
    if np.bincount(labels, minlength=3).min() < 2:
        return None
    scores = silhouette.silhouette(D, labels).to_numpy()
    if (scores < 0).sum() != 1 or np.abs(scores).min() < 0.05:
        return None
    runs, rows = [silhouette.silhouette.steps(D, labels, gene) for gene in D.index], []
    for _, own, others, nearest, scored, _ in runs:
        if lead(others.means) < 0.3:
            return None
        means = [decimals(own.a if np.isinf(mean) else mean) for mean in others.means]
        rows.append([*means, decimals(own.a), decimals(nearest.b), fixed(scored.score)])
    worst = runs[scores.argmin()]
    gene, home = worst[0].gene, worst[2].means.argmin()
    answers = [rows, [[fixed(scores.mean()), spelled([gene]), home]]]
    given = [
        table_of("Distances", D),
        table_of("Each gene's cluster", pd.DataFrame([labels], [""], D.index)),
    ]
    return Variant(given, answers, narrated(worst, worst[1:]))


SILHOUETTE = Problem(
    "silhouette",
    "Silhouettes",
    ["silhouette"],
    [
        "Find each gene's mean distance to the members of each cluster, leaving the gene itself "
        "out. Let $a$ be the mean for its own cluster, and $b$ the least of the other means.",
        r"Its silhouette is $s = (b - a) / \max(a, b)$. A gene that scores below 0 would sit "
        "better in another cluster. Keep two decimal places.",
    ],
    [
        Grid(
            "Genes", ["", *(f"To cluster {j}" for j in range(3)), "$a$", "$b$", "$s$"], letters(7)
        ),
        Grid("Result", ["", "Mean of $s$", "Misplaced gene", "Better cluster"], ["Value"]),
    ],
    draw_silhouette,
)


def single_linkage(table: pd.DataFrame) -> Tree:
    """Of the levels as they are printed, to the nearest whole number."""
    levels = table.to_numpy().round()
    return agglomerate(np.abs(levels - levels.T), "single")


def draw_wadp(random: Random) -> Variant | None:
    """The repeats differ, and the second and third widest gaps never tie."""
    genes = pd.DataFrame(np.sort(random.choice(np.arange(15, 75), 8, False)), letters(8))
    steps = wadp.wadp.steps(
        genes,
        lambda table: single_linkage(table).cut(k=3).to_numpy(),
        noise=3,
        repeats=3,
        seed=int(random.integers(2**31)),
    )
    noisy = [step.corner[:, 0].round() for step in of_kind(steps, wadp.Perturbed)]
    levels = pd.DataFrame([genes[0].to_numpy(), *noisy], RUNS, genes.index)
    gaps = np.sort(np.diff(np.sort(levels)))
    counts = [step.pairs for step in of_kind(steps, wadp.Counted)]
    if (gaps[:, -2] == gaps[:, -3]).any() or len({pairs.only_truth for pairs in counts}) < 2:
        return None
    rows = [[clusters(steps[0].labels), counts[0].both + counts[0].only_truth, "", ""]]
    shares = steps[-1].shares
    for step, pairs, share in zip(of_kind(steps, wadp.Reclustered), counts, shares, strict=True):
        rows.append([clusters(step.labels), "", pairs.only_truth, decimals(share, 3)])
    mates, apart = agreement.mates(steps[0].labels), added(pairs.only_truth for pairs in counts)
    numbers = rf"({apart}) / (3 \cdot {mates.pairs})"
    mean = Formula(r"\text{WADP}", r"\text{mean of } D / M", numbers, decimals(shares.mean(), 3))
    working = [
        mates_caption("M counts the mates in the original clusters.", mates),
        Caption("Pairs that are newly together cost nothing.", mean),
    ]
    answers = [rows, [[decimals(shares.mean(), 3)]]]
    return Variant([table_of("Levels", levels, half=False)], answers, working)


RUNS = ["Original", "Noisy 1", "Noisy 2", "Noisy 3"]
WADP = Problem(
    "wadp",
    "WADP",
    ["wadp"],
    [
        "Eight genes are measured in one condition, and noise is added three times over. Cluster "
        "each row into three by single linkage: sort the levels, and cut at the two widest gaps.",
        "Count the $M$ pairs of mates in the original clusters. For each noisy row, count the $D$ "
        "of those pairs that are now apart. WADP is the mean of $D / M$. Keep three decimal "
        "places.",
    ],
    [
        Grid(
            "Clusterings", ["", "Clusters", "$M$", "$D$", "$D / M$"], RUNS, widths=[2, 6, 2, 2, 2]
        ),
        Grid("Result", ["", "Value"], ["WADP"], half=True),
    ],
    draw_wadp,
)

"""Minimum cuts, Basic-CLICK, CLICK's refinements and HCS on paper."""

from math import sqrt

import numpy as np
from scipy.linalg import helmert
from scipy.special import expit

from ....algorithms import basic_click as basic
from ....algorithms import hcs, refinements
from ....algorithms import min_cut as wagner
from ....algorithms.click import Adopted, click
from ....algorithms.mate_model import MateModel
from ....data.tables import Floats, Ints, Mask
from ....views.captions import Caption, Formula
from ..drawings import graph
from ..problem import (
    Grid,
    Problem,
    Random,
    Variant,
    added,
    clusters,
    correlations,
    decimals,
    lead,
    letters,
    narrated,
    of_kind,
    parted,
    spelled,
    symmetric,
    table_of,
    valued,
)

RESULT = Grid("Result", ["", "Clusters", "Singletons"], ["At the end"])


def cut_weights(W: Floats) -> Floats:
    """Of every cut, to make sure that a student can find only one lightest."""
    sides = np.arange(1, 2 ** (len(W) - 1))[:, None] >> np.arange(len(W)) & 1
    return ((sides @ W) * (1 - sides)).sum(axis=1)


def cut_formula(W: Floats, side: Mask) -> Formula:
    edges = W[side][:, ~side]
    return Formula("W(C)", r"\sum w_{ij}", added(edges[edges != 0]) or "0", decimals(edges.sum()))


def halves(part: Ints, side: Mask) -> str:
    return parted([part[side], part[~side]])


def result(labels: Ints) -> list[list[str]]:
    return [[clusters(labels), ", ".join(spelled(np.flatnonzero(labels < 0))) or "none"]]


def same_group(groups: Ints) -> Mask:
    one, other = np.triu_indices(len(groups), 1)
    return groups[one] == groups[other]


def draw_min_cut(random: Random) -> Variant | None:
    """No tie in any phase, and a lightest cut that does more than shave off one vertex."""
    frame = symmetric(random.permutation([0] * 6 + random.integers(1, 10, 9).tolist()), 6)
    W = frame.to_numpy()
    cuts = cut_weights(W)
    if lead(cuts) < 1 or cuts.min() in (0, W.sum(axis=1).min()):
        return None
    steps, rows, working = wagner.min_cut.steps(frame), [], []
    for step in of_kind(steps, wagner.Began, wagner.Added, wagner.Compared):
        if isinstance(step, wagner.Began):
            group, inside = step.group, step.group == 0
            order = [spelled(np.flatnonzero(inside))]
            with_ties = order.copy()
        elif isinstance(step, wagner.Added):
            ties = np.bincount(group, W[inside].sum(axis=0))[np.unique(group[~inside])]
            if lead(-ties) < 1:
                return None
            inside = inside | (group == step.vertex)
            order.append(spelled(np.flatnonzero(group == step.vertex)))
            with_ties.append(valued(order[-1:], [step.tie]))
        else:
            merged = "".join(sorted(order[-2] + order[-1]))
            rows.append([", ".join(with_ties), order[-1], decimals(step.cut.weight), merged])
            verdict = "is" if step.cut.weight == step.best.weight else "is not"
            sentence = (
                f"Phase {len(rows)} cuts off {order[-1]}, which {verdict} the lightest so far."
            )
            working.append(Caption(sentence, cut_formula(W, step.cut.side)))
    best = steps[-1].best
    answers = [rows, [[halves(np.arange(6), best.side), decimals(best.weight)]]]

    return Variant([table_of("Weights; 0 is no edge", frame)], answers, working, graph(frame))


MIN_CUT = Problem(
    "cut",
    "The minimum cut, by Stoer and Wagner",
    ["min_cut"],
    [
        "In each phase, begin a set with the vertex that holds A. A vertex's tie is the total "
        "weight of its edges into the set. Keep adding the vertex with the tightest tie.",
        "Note the weight of cutting off the last vertex. Then merge the last two into one, adding "
        "up their edges. The lightest cut noted in any phase is the minimum cut.",
    ],
    [
        Grid(
            "Phases",
            ["Phase", "Vertices in order, each with its tie", "Cut off", "Weight", "Merged"],
            range(1, 6),
            widths=[1, 7, 2, 2, 2],
        ),
        Grid("Result", ["", "Its two sides", "Weight"], ["Minimum cut"]),
    ],
    draw_min_cut,
)


def draw_basic_click(random: Random) -> Variant | None:
    """Two splits or more, one lightest cut each time, and no false kernel."""
    mates = same_group(random.permutation([0, 0, 0, 1, 1, 2]))
    strays = random.permutation([0] * 4 + [1, 1, 1, -1, -1, -1, -1]) * random.integers(1, 6, 11)
    upper = random.integers(2, 8, 15)
    upper[~mates] = strays
    W = (frame := symmetric(upper, 6)).to_numpy()
    if not (cuts := cut_weights(np.maximum(W, 0))).min() or lead(cuts) < 1:
        return None
    steps, rows, working = basic.basic_click.steps(frame), [], []
    for step in of_kind(steps, basic.Weighed):
        part = W[np.ix_(step.part, step.part)]
        cuts, kernel = cut_weights(np.maximum(part, 0)), step.weight > 0
        if lead(cuts) < 1 or step.weight == 0 or (kernel and cut_weights(part).min() <= 0):
            return None
        cut = [halves(step.part, step.side), decimals(cuts.min()), decimals(step.weight)]
        rows.append([spelled(step.part), *cut, "kernel" if kernel else "split"])
        verdict = "is above 0, so this is a kernel" if kernel else "is not above 0, so we split"
        sentence = f"With the negative edges back, the cut {cut[0]} {verdict}."
        working.append(Caption(sentence, cut_formula(part, step.side)))
    if len(of_kind(steps, basic.Split)) < 2 or not of_kind(steps, basic.Kernel):
        return None
    given, answers = [table_of("Weights; 0 is no edge", frame)], [rows, result(steps[-1].labels)]
    return Variant(given, answers, working, graph(frame))


BASIC_CLICK = Problem(
    "kernels",
    "Basic-CLICK",
    ["basic_click"],
    [
        "Start with the whole graph as one part. Leave out the part's negative edges, which are "
        "dashed, and find its lightest cut by eye. Then put them back, to get the real weight of "
        "that cut.",
        "If the real weight is above 0, the part is a kernel. Otherwise split it along the cut, "
        "and treat each half in the same way. Finish the half with the earliest letter first. A "
        "vertex left alone is a singleton, and needs no row.",
    ],
    [
        Grid(
            "Parts",
            ["", "Part", "Lightest cut", "Its weight", "Real weight", "Kernel or split?"],
            range(1, 6),
            widths=[1, 3, 4, 3, 3, 4],
        ),
        RESULT._replace(columns=["", "Kernels", "Singletons"]),
    ],
    draw_basic_click,
)

# Its weight is 20 S - 12, and its evidence is 0 at the threshold, midway between the means.
THRESHOLD, SIGMA = 0.35, sqrt(0.7 / 20)
MODEL = MateModel(float(expit(-5)), 0.7, SIGMA, 0, SIGMA)


def draw_click(random: Random) -> Variant | None:
    """Kernels of three and two and a singleton, with an adoption or a merge to follow."""
    centres = random.normal(size=(3, 8)) + 0.8 * random.normal(size=8)
    groups = random.permutation([0, 0, 0, 1, 1, 2])
    if (S := correlations(centres[groups] + 0.6 * random.normal(size=(6, 8)))) is None:
        return None
    table = np.linalg.cholesky(S) @ helmert(7)  # profiles with exactly these correlations
    steps = click.steps(table, MODEL, screening=False, settling=False)
    cores = of_kind(steps, refinements.Cored)
    if [len(step.core) for step in cores] not in ([3, 2], [2, 3]):
        return None
    W, free, rows = steps[0].weights.round(), np.ones(6, bool), []
    left = free.copy()
    for step in of_kind(steps, refinements.Cleaned, refinements.Cored):
        degree = W @ left
        least, cleaned = degree[left].min(), isinstance(step, refinements.Cleaned)
        if least == 0 or (cleaned and lead(degree[left]) < 1):
            return None
        cells = [decimals(d) if there else "" for d, there in zip(degree, left, strict=True)]
        if cleaned:
            rows.append([*cells, f"set {spelled([step.gene])} aside"])
            left[step.gene] = False
        else:
            rows.append([*cells, f"kernel {spelled(step.core)}"])
            free[step.core] = False
            left = free.copy()
    [adoption], [merge] = of_kind(steps, Adopted), of_kind(steps, refinements.Merged)
    to_kernels, between = adoption.similarities, merge.means.iat[0, 1]
    margins = np.array([to_kernels.max(), between]) - THRESHOLD
    if min(*np.abs(margins), lead(to_kernels)) < 0.02 or margins.max() < 0:
        return None
    gene, kernels = adoption.gene, [step.core for step in cores]
    home = spelled(kernels[to_kernels.argmax()])
    means = valued(map(spelled, kernels), to_kernels, 3)
    refined = [
        [
            means,
            f"{spelled([gene])} " + (f"joins {home}" if margins[0] > 0 else "stays"),
        ],
        [decimals(between, 3), "merge" if margins[1] > 0 else "stay apart"],
    ]
    working = [
        Caption(
            f"Adoption compares {spelled([gene])} with the kernel {spelled(kernel)}.",
            Formula(
                r"\text{mean}",
                r"\sum S / n",
                f"({added(S.iloc[gene, kernel])}) / {len(kernel)}",
                decimals(mean, 3),
            ),
        )
        for kernel, mean in zip(kernels, to_kernels, strict=True)
    ]
    weights = [
        [decimals(w) if i != j else "" for j, w in enumerate(row)] for i, row in enumerate(W)
    ]
    answers = [weights, rows, refined, result(steps[-1].labels)]
    return Variant([table_of("Correlations $S$", S)], answers, working)


CLICK = Problem(
    "click",
    "Cleaning, adoption and merging",
    ["click"],
    [
        "Weigh each pair by $w = 20 S - 12$. A gene's degree is the sum of its weights to the "
        "other genes in play. Clean: while the least degree is 0 or less, set that gene aside. "
        "Here, what is left is always a kernel. Repeat on the genes set aside, until under "
        "two remain.",
        "Adopt: a singleton joins the kernel with which its mean correlation is highest, if that "
        f"is above {THRESHOLD}. Then merge two clusters if the mean correlation between their "
        f"genes is above {THRESHOLD}. Leave out screening and settling.",
    ],
    [
        Grid("Weights $w$", ["", *letters(6)], letters(6), half=True),
        Grid(
            "Degrees of the genes in play",
            ["", *letters(6), "What happens"],
            range(1, 9),
            widths=[1] * 7 + [3],
        ),
        Grid("Refinements", ["", "Mean correlations", "What happens"], ["Adopt", "Merge"]),
        RESULT,
    ],
    draw_click,
)


def draw_hcs(random: Random) -> Variant | None:
    """A connected graph with two clusters, and one lightest cut wherever it splits."""
    sizes = [(4, 4, 1), (5, 4, 0), (5, 3, 1)][random.integers(3)]
    mates = same_group(random.permutation(np.repeat(range(3), sizes)))
    edges = random.random(36) < np.where(mates, 0.92, 0.1)
    tenths = np.where(edges, random.integers(6, 10, 36), random.integers(0, 5, 36))
    W = (drawn := symmetric(edges, 9)).to_numpy()
    if not (cuts := cut_weights(W)).min() or lead(cuts) < 1:
        return None
    steps, rows = hcs.hcs.steps(S := symmetric(tenths / 10, 9, diagonal=1), 0.5), []
    for step in of_kind(steps, hcs.CutFound):
        kept = isinstance(steps[step.place.steps_before + 1], hcs.Kept)
        if not kept and lead(cut_weights(W[np.ix_(step.part, step.part)])) < 1:
            return None
        outcome = "cluster" if kept else halves(step.part, step.side)
        rows.append([spelled(step.part), step.size, decimals(len(step.part) / 2), outcome])
    if len(of_kind(steps, hcs.Kept)) < 2 or len(rows) > 6:
        return None
    working = narrated(steps, of_kind(steps, hcs.Kept, hcs.Split))
    answers, sketch = [rows, result(steps[-1].labels)], graph(drawn, weighted=False)
    return Variant([table_of("Similarities", S)], answers, working, sketch=sketch)


HCS = Problem(
    "hcs",
    "Highly connected subgraphs",
    ["hcs"],
    [
        "Draw an edge between each two genes whose similarity is above 0.5. Start with the whole "
        "graph as one part. Find, by eye, the fewest edges that must be cut to divide the part.",
        "If that is more than $n / 2$ for a part of $n$ genes, the part is a cluster. Otherwise "
        "split it along that cut, and treat each half in the same way. Finish the half with the "
        "earliest letter first. A gene left alone is a singleton, and needs no row.",
    ],
    [
        Grid(
            "Parts",
            ["", "Part", "Fewest edges", "$n / 2$", "Cluster, or its halves"],
            range(1, 7),
            widths=[1, 4, 3, 2, 5],
        ),
        RESULT,
    ],
    draw_hcs,
    sketch="Draw the graph",
)

"""Linkage, Eisen's recipe, neighbour joining and DIANA on paper."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ....algorithms import divide as diana
from ....algorithms import neighbor_join as nj
from ....algorithms.agglomerate import Closest, Updated, agglomerate
from ....algorithms.shrinking import Snapshot
from ....views.captions import Caption, Formula
from ....views.linkage_formulas import update_formula
from ..drawings import tree_drawing
from ..problem import (
    Grid,
    Problem,
    Random,
    Rows,
    Variant,
    clusters,
    correlations,
    decimals,
    lead,
    letters,
    narrated,
    of_kind,
    parted,
    rounded_distances,
    spelled,
    symmetric,
    table_of,
    valued,
)

RULES = ("single", "complete", "average")
AVERAGE = r"$D_{it} = (n_r D_{ir} + n_s D_{is}) / (n_r + n_s)$"
CUT = 0.5


def joins_grid(title: str) -> Grid:
    columns = ["Join", "$r$ and $s$", "Height", "Distance from $t$ to each other cluster"]
    return Grid(title, columns, range(1, 5), widths=[1, 3, 2, 7])


def new_distances(matrix: Snapshot, names: Sequence[str], places: int = 2) -> str:
    """From the newest node to each of the others."""
    t = max(matrix.nodes)
    row = dict(zip(matrix.nodes, matrix.values[matrix.nodes.index(t)], strict=True))
    del row[t]
    return valued((names[i] for i in row), row.values(), places)


def joins_are_clear(steps: Sequence[Any], margin: float) -> bool:
    matrices = [step.matrix for step in [steps[0], *of_kind(steps, Updated)[:-1]]]
    return all(lead(pair[0] for pair in m.ranked_pairs()) >= margin for m in matrices)


def traced_joins(steps: Sequence[Any], title: str, places: int = 2) -> tuple[Rows, list[Caption]]:
    names, rows, working = list(steps[0].names), [], []
    for pair, updated in zip(of_kind(steps, Closest), of_kind(steps, Updated), strict=True):
        r, s = names[pair.r], names[pair.s]
        names.append("".join(sorted(r + s)))
        row = new_distances(updated.matrix, names, places)
        rows.append([f"{r} and {s}", decimals(pair.height, places), row])
        if example := updated.example:
            i = names[example.i]
            formula = update_formula(steps[0].rule, example, pair.height, (len(r), len(s), len(i)))
            sentence = f"{title}: r = {r} joins s = {s}. For i = {i}:"
            working.append(Caption(sentence, formula))
    return rows, working


def draw_linkage(random: Random) -> Variant | None:
    """The rules must disagree, and the sizes must matter to the average."""
    D = rounded_distances(random, 5, 45)
    if D.to_numpy().max() < 30:  # the homework's distances stay below 30
        return None
    runs = []
    for rule in RULES:
        runs.append(agglomerate.steps(D, rule))
        if not joins_are_clear(runs[-1], 0.5):
            return None
    single, complete, average = (run[-1].tree for run in runs)
    if np.array_equal(np.sort(single.linkage[:, :2]), np.sort(complete.linkage[:, :2])):
        return None
    if np.allclose(average.linkage[:, 2], agglomerate(D, "weighted").linkage[:, 2], atol=0.1):
        return None
    traced = [traced_joins(run, rule.capitalize()) for run, rule in zip(runs, RULES, strict=True)]
    working = [line for _, lines in traced for line in lines]
    answers = [rows for rows, _ in traced]
    return Variant([table_of("Distances", D)], answers, working, sketch=tree_drawing(average))


LINKAGE = Problem(
    "linkage",
    "Single, complete and average linkage",
    ["agglomerate"],
    [
        "Start with each gene as a cluster. Join the closest pair $r$, $s$ into $t$, at a height "
        "equal to their distance. Find the distance from $t$ to every other cluster $i$, and "
        "repeat. Do this once for each rule, to two decimal places.",
        r"Single: $D_{it} = \min(D_{ir}, D_{is})$. Complete: $D_{it} = \max(D_{ir}, D_{is})$. "
        f"Average: {AVERAGE}, where $n_r$ and $n_s$ count the genes in $r$ and $s$.",
    ],
    [joins_grid(f"{rule.capitalize()} linkage") for rule in RULES],
    draw_linkage,
    sketch="Draw the average-linkage tree",
)


def draw_eisen(random: Random) -> Variant | None:
    if (S := correlations(random.normal(size=(5, 5)))) is None:
        return None
    steps = agglomerate.steps(1 - S, "average")
    tree, heights = steps[-1].tree, steps[-1].tree.linkage[:, 2]
    if not joins_are_clear(steps, 0.02) or np.abs(heights - CUT).min() < 0.02:
        return None
    if not heights[1] < CUT < heights[3]:
        return None
    rows, working = traced_joins(steps, "Average", places=3)
    D = [[decimals(value) for value in row] for row in steps[0].distances]
    answers = [D, [[clusters(tree.cut(height=CUT))]], rows]
    return Variant(
        [table_of("Correlations $S$", S)], answers, working, sketch=tree_drawing(tree, 3)
    )


EISEN = Problem(
    "eisen",
    "From correlations to clusters",
    ["agglomerate"],
    [
        "Turn the correlations into distances, $D = 1 - S$. Start with each gene as a cluster. "
        "Join the closest pair $r$, $s$ into $t$, at a height equal to their distance, and repeat.",
        f"Use average linkage: for every other cluster $i$, {AVERAGE}, where $n_r$ and $n_s$ "
        "count the genes in $r$ and $s$. Keep three decimal places. Then cut the tree.",
    ],
    [
        Grid("Distances $D$", ["", *letters(5)], letters(5), half=True),
        Grid("The cut", ["Height", "Clusters below it"], [CUT], widths=[1, 3], half=True),
        joins_grid("Joins"),
    ],
    draw_eisen,
    sketch="Draw the tree",
)

NODES = [*letters(5), "t1", "t2", "t3"]


def scored_pairs(matrix: Snapshot) -> dict[str, float]:
    Q, pairs = nj.q_matrix(np.array(matrix.values)), combinations(enumerate(matrix.nodes), 2)
    return {f"({NODES[one]},{NODES[other]})": Q[i, j] for (i, one), (j, other) in pairs}


def draw_neighbours(random: Random) -> Variant | None:
    """Additive distances whose closest pair are not neighbours."""
    leaf, (left, right) = random.integers(1, 13, 5), random.integers(1, 5, 2)
    place = random.permutation([0, 0, left, left + right, left + right])  # along the inner path
    one, other = np.triu_indices(5, 1)
    d = leaf[one] + leaf[other] + np.abs(place[one] - place[other])
    misleading = place[one[d.argmin()]] != place[other[d.argmin()]]
    if leaf.max() < 10 or lead(d) < 1 or not misleading:  # the homework's branches stay below 10
        return None
    steps = nj.neighbor_join.steps(D := symmetric(d, 5))
    matrices = [step.matrix for step in of_kind(steps, nj.Start, nj.Updated)]
    if lead(scored_pairs(matrices[0]).values()) < 1:
        return None
    picks, lengths = of_kind(steps, nj.Picked), of_kind(steps, nj.Joined)
    if any(joined.length_r == joined.length_s for joined in lengths[:2]):
        return None
    scores = [
        [
            valued((NODES[i] for i in matrix.nodes), np.sum(matrix.values, axis=1)),
            valued(Q := scored_pairs(matrix), Q.values()),
        ]
        for matrix in matrices[:2]
    ]
    joins = [
        [*branches(pick, joined), new_distances(after, NODES)]
        for pick, joined, after in zip(picks, lengths, matrices[1:], strict=True)
    ]
    by_notes = nj.neighbor_join.steps(D, rule="nearest")
    wrong = branches(of_kind(by_notes, nj.Picked)[0], of_kind(by_notes, nj.Joined)[0])
    working = narrated(steps, of_kind(steps, nj.Picked, nj.Joined, nj.Updated)[:6])
    working.append(Caption(f"The finished tree is {steps[-1].tree.newick()}"))
    return Variant([table_of("Distances", D)], [scores, joins, [[*wrong, "No"]]], working)


def branches(pick: nj.Picked, joined: nj.Joined) -> list[str]:
    pair = f"{NODES[pick.r]} and {NODES[pick.s]}"
    return [pair, decimals(joined.length_r), decimals(joined.length_s)]


NEIGHBOURS = Problem(
    "neighbours",
    "Neighbour joining",
    ["neighbor_join"],
    [
        "With $n$ nodes left, let $R_i$ be the sum of row $i$. Join the pair $r$, $s$ with the "
        "least $Q_{ij} = (n - 2) D_{ij} - R_i - R_j$ to a new node $t$. Their branches are "
        "$L_r = D_{rs} / 2 + (R_r - R_s) / (2n - 4)$ and $L_s = D_{rs} - L_r$. For every other "
        "node $i$, $D_{it} = (D_{ir} + D_{is} - D_{rs}) / 2$.",
        "List the nodes in order, with $r$ before $s$, and let $t$ take the place of $r$. With "
        "four nodes two pairs always tie, and with three all do: take the pair that comes first. "
        "The last distance is the last branch.",
    ],
    [
        Grid(
            "Scores",
            ["$n$", "Row sums $R$", "$Q$ for each pair"],
            [5, 4],
            widths=[1, 5, 10],
            tall=True,
        ),
        Grid(
            "Joins",
            ["$t$", "$r$ and $s$", "$L_r$", "$L_s$", "Distance from $t$ to each other node"],
            NODES[5:],
            widths=[1, 3, 2, 2, 8],
        ),
        Grid(
            "The notes' rule joins the closest pair instead. Make only its first join",
            ["$t$", "$r$ and $s$", "$L_r$", "$L_s$", "Are they neighbours in your tree?"],
            ["t1"],
            widths=[1, 3, 2, 2, 8],
        ),
    ],
    draw_neighbours,
)


def gains(D: np.ndarray, rest: list[int], splinter: list[int]) -> dict[int, float]:
    """A step records only the best gain, and the key shows them all."""
    to_rest = D[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
    to_splinter = D[np.ix_(rest, splinter)].sum(axis=1) / max(len(splinter), 1)
    return dict(zip(rest, to_rest - to_splinter, strict=True))


def move_caption(step: diana.Moved, rest: list[int], splinter: list[int]) -> Caption:
    gene, others = spelled([step.gene]), spelled(set(rest) - {step.gene})
    if not splinter:
        mean = decimals(step.to_rest)
        return Caption(f"{gene} is farthest from {others}, {mean} on average, so it leaves first.")
    formula = Formula(
        r"\text{gain}",
        r"\text{to the rest} - \text{to the splinter group}",
        f"{decimals(step.to_rest, 3)} - {decimals(step.to_splinter, 3)}",
        decimals(step.to_rest - step.to_splinter),
    )
    return Caption(f"{gene} leaves {others} to follow {spelled(splinter)}.", formula)


def draw_diana(random: Random) -> Variant | None:
    """Some gene follows the first rebel, and no two clusters are equally wide."""
    frame = rounded_distances(random, 6, 20)
    steps, D = diana.divide.steps(frame), frame.to_numpy()
    if np.diff(np.sort(steps[-1].tree.linkage[:, 2])).min() < 1:
        return None
    parts, working = [list(range(6))], []
    rounds: list[list[str]] = []
    splits: list[list[str]] = []
    for step in of_kind(steps, diana.Widest, diana.Moved, diana.Split):
        if isinstance(step, diana.Widest):
            whole, height = next(part for part in parts if step.ends[0] in part), step.diameter
            rest, splinter = list(whole), list[int]()
            continue
        moved = isinstance(step, diana.Moved)
        if len(whole) > 2 and len(rest) > 1:
            gain = gains(D, rest, splinter)
            if abs(max(gain.values())) < 0.2 or (moved and lead(-g for g in gain.values()) < 0.2):
                return None
            if not splits:
                cells = [decimals(gain[i]) if i in gain else "" for i in whole]
                rounds.append([*cells, spelled([step.gene]) if moved else "none"])
        if moved:
            if len(whole) > 2:
                working.append(move_caption(step, rest, splinter))
            rest.remove(step.gene)
            splinter.append(step.gene)
        else:
            parts = [rest, splinter, *(part for part in parts if part is not whole)]
            splits.append([spelled(whole), decimals(height), parted([rest, splinter])])
            if step.best_gain is not None:
                gain_left = f"The best gain left is {decimals(step.best_gain)}"
                working.append(Caption(f"{gain_left}, so the split is {splits[-1][2]}."))
    if len(rounds) < 3:
        return None
    sketch = tree_drawing(steps[-1].tree)
    return Variant([table_of("Distances", frame)], [rounds, splits], working, sketch=sketch)


DIANA = Problem(
    "diana",
    "DIANA, from the top down",
    ["divide"],
    [
        "Take the cluster with the greatest diameter, the distance between its two farthest "
        "members. That is the height of its split. The member with the greatest mean distance to "
        "the others starts a splinter group; count that mean as its gain.",
        "Each remaining member's gain is its mean distance to the rest, minus its mean distance "
        "to the splinter group. Move the one with the greatest gain, and repeat while any gain is "
        "above 0. Then split. Go on until every gene stands alone. Keep two decimal places.",
    ],
    [
        Grid("Gains in the first split", ["Round", *letters(6), "Who moves"], range(1, 6)),
        Grid("All the splits", ["Split", "Cluster", "Height", "Its two parts"], range(1, 6)),
    ],
    draw_diana,
    sketch="Draw the tree",
)
